#include "dynamic/instance.h"

#include "dynamic/source_objects.h"
#include "tree/csg.h"
#include "tree/mesh_shells.h"
#include "tree/partition.h"

/* Copies from an isolated scene into the world's. */
typedef struct scene_copy {
    const bsp_scene *isolated;
    bsp_scene *world;
    bsp_plane_ref *planes; /* By the isolated scene's plane; BSP_NONE until it is needed. */
} scene_copy;

static bsp_plane_ref plane_in_world(const scene_copy *self, bsp_plane_ref ref)
{
    bsp_plane_ref *const known = &self->planes[bsp_plane_index(ref)];
    if (*known == BSP_NONE) {
        const bsp_plane *const plane = &self->isolated->planes.list.items[bsp_plane_index(ref)];
        const int64_t *const normal = plane->normal;
        *known = bsp_plane_add(self->world->arena, &self->world->planes,
                               (bsp_equation){{normal[0], normal[1], normal[2]}, plane->distance});
    }
    return *known + bsp_plane_is_flipped(ref);
}

static bsp_range add_surfaces(const scene_copy *self, uint32_t object)
{
    bsp_scene *const world = self->world;
    const bsp_range added = {world->surfaces.count, self->isolated->surfaces.count};
    const uint32_t first_edge = world->edges.count;
    for (uint32_t i = 0; i < added.count; i++) {
        bsp_copy_surface(world, self->isolated, i, object);
        BSP_LAST(world->surfaces).plane = plane_in_world(self, BSP_LAST(world->surfaces).plane);
    }
    for (uint32_t i = first_edge; i < world->edges.count; i++)
        world->edges.items[i] = plane_in_world(self, world->edges.items[i]);
    return added;
}

static void add_piece(const scene_copy *self, bsp_arena *arena, const bsp_piece *piece,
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

static void keep_tree(const scene_copy *self, const bsp_work_tree *working, bsp_instance *instance)
{
    bsp_arena *const keep = self->world->arena;
    bsp_node *const nodes =
        bsp_alloc_copy(keep, working->nodes.items, working->nodes.count, sizeof *nodes);
    for (uint32_t i = 0; i < working->nodes.count; i++)
        nodes[i].plane = plane_in_world(self, nodes[i].plane);
    uint8_t *const contents = BSP_NEW(keep, uint8_t, working->leaves.count);
    for (uint32_t i = 0; i < working->leaves.count; i++)
        contents[i] = working->leaves.items[i]->contents;
    instance->root = bsp_work_tree_root(working);
    instance->nodes = nodes;
    instance->contents = contents;
}

bsp_instance bsp_instance_of(bsp_arena *arena, bsp_scene *isolated, bsp_scene *world,
                             uint32_t object, bsp_pieces *pieces)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_scene_polygons shapes =
        bsp_scene_polygons_of(scratch, isolated, 1, &(bsp_warnings){0});
    bsp_instance instance = {.box = bsp_box_grown(shapes.model_boxes[0], 1)};
    const bsp_box around =
        bsp_box_is_empty(&instance.box) ? bsp_box_grown((bsp_box){0}, 1) : instance.box;
    const bsp_frame frame = bsp_frame_around(isolated->arena, &isolated->planes, &around);

    const bsp_job job = {.scene = isolated, .planes = isolated->planes.list.items, .workers = 1};
    bsp_pieces carved = bsp_csg_scene(&job, scratch, &shapes)[0];
    if (isolated->brushes.count == 0)
        carved = bsp_resolve_shells(&job, scratch, carved, &frame, BSP_CONTENTS_EMPTY);
    const bsp_work_tree tree = bsp_temp_tree(&job, scratch, carved, is_border);
    bsp_work_tree_find_contents(&tree, scratch, BSP_ROLE_BORDER, BSP_CONTENTS_EMPTY);

    const scene_copy copy = {isolated, world,
                             bsp_alloc_nones(scratch, isolated->planes.list.count)};
    instance.surfaces = add_surfaces(&copy, object);
    keep_tree(&copy, &tree, &instance);
    for (bsp_piece *piece; (piece = bsp_pieces_take(&carved));) {
        piece->roles &= BSP_ROLES_OF_SECOND_ROUND;
        if (piece->roles || piece->leads)
            add_piece(&copy, arena, piece, instance.surfaces.first, pieces);
    }
    bsp_arena_free(scratch);
    return instance;
}

bsp_contents bsp_instance_contents(bsp_arena *scratch, const bsp_plane *planes,
                                   const bsp_instance *instance, const bsp_polygon *polygon,
                                   uint32_t side)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const bsp_tree_view tree = {.planes = planes, .nodes = instance->nodes};
    bsp_tree_filter filter = bsp_tree_filter_start(scratch, &tree, instance->root, polygon, side);
    bsp_filtered_polygon part;
    bsp_tree_filter_next(&filter, &part);
    bsp_arena_rewind(scratch, mark);
    return instance->contents[bsp_leaf_index(part.child)];
}
