#include "inspect/costs.h"

#include "common/base/sort.h"
#include "inspect/descent.h"
#include "inspect/describe.h"

/* The level is at most this many areas across: on a Quake map, an area is about half a room. */
enum { AREAS_ACROSS = 16 };

typedef BSP_ARRAY(const bsp_face *) face_list;

/* One face for each node that has any. Faces are found through the leaves, which list them in both
 * kinds of tree. */
static face_list charge_nodes(bsp_arena *arena, const bsp_level *level)
{
    const bsp_range *const below = bsp_leaves_below(arena, level);
    /* By plane: the latest node in it, until charged. A path from the root meets a plane once. */
    uint32_t *const uncharged = bsp_alloc_nones(arena, level->scene.planes.list.count);
    face_list charges = {0};
    bsp_descent descent = bsp_descent_start(arena, level, level->models.items->root, BSP_ANY_DEPTH);
    for (bsp_visit visit; bsp_descent_next(&descent, &visit);) {
        if (!bsp_is_leaf(visit.child)) {
            uncharged[bsp_plane_index(level->nodes.items[visit.child].plane)] = visit.child;
            continue;
        }
        const uint32_t leaf = bsp_leaf_index(visit.child);
        const bsp_range faces = level->leaves.items[leaf].faces;
        for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
            const bsp_face *const face = &level->faces.items[level->leaf_faces.items[i]];
            uint32_t *const node = &uncharged[bsp_plane_index(face->plane)];
            if (*node != BSP_NONE && leaf < bsp_range_end(below[*node]) &&
                face->surface != BSP_NONE) {
                BSP_PUSH(arena, charges, face);
                *node = BSP_NONE;
            }
        }
    }
    return charges;
}

/* The items with the highest tallies, leaving out those with none. */
static bsp_indices highest(bsp_arena *arena, const uint32_t *tallies, uint32_t count, uint32_t most)
{
    BSP_ARRAY(bsp_keyed) order = {0};
    for (uint32_t i = 0; i < count; i++)
        if (tallies[i] > 0)
            BSP_PUSH(arena, order, (bsp_keyed){~tallies[i], i});
    bsp_sort(arena, order.items, order.count);
    bsp_indices items = {0};
    for (uint32_t i = 0; i < order.count && i < most; i++)
        BSP_PUSH(arena, items, order.items[i].item);
    return items;
}

static bsp_source_cost describe_source(bsp_arena *arena, const bsp_scene *scene,
                                       const bsp_surface *surface, uint32_t nodes)
{
    if (surface->brush != BSP_NONE) {
        const uint32_t line = scene->brushes.items[surface->brush].line;
        return (bsp_source_cost){nodes, bsp_scene_describe_brush(arena, scene, surface->brush),
                                 bsp_scene_place(scene, surface->object, line)};
    }
    const char *const name = bsp_scene_string(scene, scene->objects.items[surface->object].name);
    return (bsp_source_cost){nodes,
                             *name ? bsp_alloc_printf(arena, "polygons of %s", name) : "polygons",
                             bsp_scene_place(scene, surface->object, surface->line)};
}

/* Numbers the brushes, and then the objects. */
static uint32_t source_of(const bsp_scene *scene, uint32_t index)
{
    const bsp_surface *const surface = &scene->surfaces.items[index];
    return surface->brush != BSP_NONE ? surface->brush : scene->brushes.count + surface->object;
}

const uint32_t *bsp_nodes_charged(bsp_arena *arena, const bsp_level *level)
{
    const bsp_scene *const scene = &level->scene;
    const face_list charges = charge_nodes(arena, level);
    uint32_t *const tallies =
        BSP_NEW_ZEROED(arena, uint32_t, scene->brushes.count + scene->objects.count);
    for (uint32_t i = 0; i < charges.count; i++)
        tallies[source_of(scene, charges.items[i]->surface)]++;
    uint32_t *const charged = BSP_NEW(arena, uint32_t, scene->surfaces.count);
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        charged[i] = tallies[source_of(scene, i)];
    return charged;
}

static void rank_sources(bsp_arena *arena, const bsp_scene *scene, const face_list *charges,
                         uint32_t most, bsp_costs *costs)
{
    const uint32_t count = scene->brushes.count + scene->objects.count;
    uint32_t *const tallies = BSP_NEW_ZEROED(arena, uint32_t, count);
    uint32_t *const first_surfaces = bsp_alloc_nones(arena, count);
    for (uint32_t i = 0; i < charges->count; i++) {
        const uint32_t index = charges->items[i]->surface;
        const uint32_t source = source_of(scene, index);
        tallies[source]++;
        first_surfaces[source] = BSP_MIN(first_surfaces[source], index);
    }
    const bsp_indices top = highest(arena, tallies, count, most);
    for (uint32_t i = 0; i < top.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[first_surfaces[top.items[i]]];
        BSP_PUSH(arena, costs->sources,
                 describe_source(arena, scene, surface, tallies[top.items[i]]));
    }
}

/* Cubes whose side is a power of two, so that their corners are round numbers in an editor. */
typedef struct lattice {
    bsp_vec3 origin;
    double side;
} lattice;

enum { LATTICE_ROW = AREAS_ACROSS + 1 }; /* The origin lies up to one cube short of the level. */

static lattice lattice_over(const bsp_box *box, double least_side)
{
    const bsp_vec3 size = bsp_vec3_sub(box->max, box->min);
    lattice cubes = {.side = least_side};
    while (cubes.side * AREAS_ACROSS < size.v[bsp_vec3_major_axis(size)])
        cubes.side *= 2;
    for (int axis = 0; axis < 3; axis++)
        cubes.origin.v[axis] = floor(box->min.v[axis] / cubes.side) * cubes.side;
    return cubes;
}

static uint32_t cube_at(const lattice *cubes, bsp_vec3 point)
{
    uint32_t cube = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double place = (point.v[axis] - cubes->origin.v[axis]) / cubes->side;
        cube = cube * LATTICE_ROW + (uint32_t)fmax(0, fmin(place, AREAS_ACROSS));
    }
    return cube;
}

static bsp_box box_of_cube(const lattice *cubes, uint32_t cube)
{
    bsp_box box;
    for (int axis = 2; axis >= 0; axis--, cube /= LATTICE_ROW) {
        box.min.v[axis] = cubes->origin.v[axis] + (cube % LATTICE_ROW) * cubes->side;
        box.max.v[axis] = box.min.v[axis] + cubes->side;
    }
    return box;
}

static void rank_areas(bsp_arena *arena, const bsp_level *level, const face_list *charges,
                       uint32_t most, bsp_costs *costs)
{
    const bsp_box all = bsp_world_box(level);
    const lattice cubes = lattice_over(&all, level->scene.precision.step);

    const uint32_t count = LATTICE_ROW * LATTICE_ROW * LATTICE_ROW;
    uint32_t *const tallies = BSP_NEW_ZEROED(arena, uint32_t, count);
    for (uint32_t i = 0; i < charges->count; i++)
        tallies[cube_at(&cubes, bsp_face_centre(level, charges->items[i]))]++;
    const bsp_indices top = highest(arena, tallies, count, most);
    for (uint32_t i = 0; i < top.count; i++)
        BSP_PUSH(arena, costs->areas,
                 (bsp_area_cost){tallies[top.items[i]], box_of_cube(&cubes, top.items[i])});
}

bsp_costs bsp_costs_find(bsp_arena *arena, const bsp_level *level, uint32_t most)
{
    bsp_costs costs = {0};
    const face_list charges = charge_nodes(arena, level);
    if (charges.count > 0) {
        rank_sources(arena, &level->scene, &charges, most, &costs);
        rank_areas(arena, level, &charges, most, &costs);
    }
    return costs;
}
