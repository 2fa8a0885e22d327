#include "dynamic/instance.h"

#include "dynamic/source_objects.h"
#include "tree/csg.h"
#include "tree/mesh/shells.h"
#include "tree/partition.h"

/* The way from a lone scene into the world's. */
typedef struct passage {
    const bsp_scene *lone;
    bsp_scene *world;
    bsp_plane_ref *planes; /* By the lone scene's plane; BSP_NONE until it is needed. */
} passage;

static bsp_plane_ref plane_in_world(const passage *self, bsp_plane_ref ref)
{
    bsp_plane_ref *const known = &self->planes[bsp_plane_index(ref)];
    if (*known == BSP_NONE) {
        const bsp_plane *const plane = &self->lone->planes.list.items[bsp_plane_index(ref)];
        const int64_t *const normal = plane->normal;
        *known = bsp_plane_add(self->world->arena, &self->world->planes,
                               (bsp_equation){{normal[0], normal[1], normal[2]}, plane->distance});
    }
    return *known + bsp_plane_is_flipped(ref);
}

static bsp_range add_surfaces(const passage *self, uint32_t object)
{
    bsp_scene *const world = self->world;
    const bsp_range added = {world->surfaces.count, self->lone->surfaces.count};
    const uint32_t first_edge = world->edges.count;
    for (uint32_t i = 0; i < added.count; i++) {
        bsp_copy_surface(world, self->lone, i, object);
        BSP_LAST(world->surfaces).plane = plane_in_world(self, BSP_LAST(world->surfaces).plane);
    }
    for (uint32_t i = first_edge; i < world->edges.count; i++)
        world->edges.items[i] = plane_in_world(self, world->edges.items[i]);
    return added;
}

static void add_piece(const passage *self, bsp_arena *arena, const bsp_piece *piece,
                      uint32_t first_surface, bsp_pieces *pieces)
{
    const bsp_polygon *const given = piece->polygon;
    bsp_polygon *const polygon =
        bsp_polygon_new(arena, plane_in_world(self, given->plane), given->count);
    for (uint32_t i = 0; i < given->count; i++) {
        polygon->corners[i] = given->corners[i];
        polygon->corners[i].edge = plane_in_world(self, given->corners[i].edge);
    }
    bsp_pieces_add_like(arena, pieces, piece, polygon)->surface += first_surface;
}

static bool is_border(const bsp_scene *scene, const bsp_piece *piece)
{
    (void)scene;
    return piece->roles & BSP_ROLE_BORDER;
}

static void keep_tree(const passage *self, const bsp_work_tree *draft, bsp_instance *prop)
{
    bsp_arena *const keep = self->world->arena;
    bsp_node *const nodes =
        bsp_alloc_copy(keep, draft->nodes.items, draft->nodes.count, sizeof *nodes);
    for (uint32_t i = 0; i < draft->nodes.count; i++)
        nodes[i].plane = plane_in_world(self, nodes[i].plane);
    uint8_t *const contents = BSP_NEW(keep, uint8_t, draft->leaves.count);
    for (uint32_t i = 0; i < draft->leaves.count; i++)
        contents[i] = draft->leaves.items[i]->contents;
    prop->root = bsp_work_tree_root(draft);
    prop->nodes = nodes;
    prop->contents = contents;
}

bsp_instance bsp_instance_of(bsp_arena *arena, bsp_scene *lone, bsp_scene *world, uint32_t object,
                             bsp_pieces *pieces)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_scene_polygons shapes = bsp_scene_polygons_of(scratch, lone, 1, &(bsp_warnings){0});
    bsp_instance prop = {.box = bsp_box_grown(shapes.model_boxes[0], 1)};
    const bsp_box around = bsp_box_is_empty(&prop.box) ? bsp_box_grown((bsp_box){0}, 1) : prop.box;
    const bsp_frame frame = bsp_frame_around(lone->arena, &lone->planes, &around);

    const bsp_job job = {.scene = lone, .planes = lone->planes.list.items, .workers = 1};
    bsp_pieces carved = bsp_csg_scene(&job, scratch, &shapes)[0];
    if (lone->brushes.count == 0)
        carved = bsp_resolve_shells(&job, scratch, carved, &frame, BSP_CONTENTS_EMPTY);
    const bsp_work_tree tree = bsp_temp_tree(&job, scratch, carved, is_border);
    bsp_work_tree_find_contents(&tree, scratch, BSP_ROLE_BORDER, BSP_CONTENTS_EMPTY);

    const passage way = {lone, world, bsp_alloc_nones(scratch, lone->planes.list.count)};
    prop.surfaces = add_surfaces(&way, object);
    keep_tree(&way, &tree, &prop);
    for (bsp_piece *piece; (piece = bsp_pieces_take(&carved));) {
        piece->roles &= BSP_ROLES_OF_SECOND_ROUND;
        if (piece->roles || piece->leads)
            add_piece(&way, arena, piece, prop.surfaces.first, pieces);
    }
    bsp_arena_free(scratch);
    return prop;
}

bsp_contents bsp_instance_contents(bsp_arena *scratch, const bsp_plane *planes,
                                   const bsp_instance *prop, const bsp_polygon *polygon,
                                   uint32_t side)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const bsp_tree_view tree = {.planes = planes, .nodes = prop->nodes};
    bsp_tree_filter sieve = bsp_tree_filter_start(scratch, &tree, prop->root, polygon, side);
    bsp_filtered_polygon part;
    bsp_tree_filter_next(&sieve, &part);
    bsp_arena_rewind(scratch, mark);
    return prop->contents[bsp_leaf_index(part.child)];
}
