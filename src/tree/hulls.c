#include "tree/hulls.h"

#include "tree/csg.h"
#include "tree/partition.h"

typedef struct point_hull {
    const bsp_level *level;
    bsp_child root;
    bool is_ignored;
    const bsp_plane *expanded_planes;
    double scale; /* From the expanded scene's steps to the level's. */
} point_hull;

/* No piece crosses the level's surface, so testing one point in doubles is enough. It is taken a
 * little in front, since a side that was not expanded lies on that surface. */
static bool is_in_the_open(const point_hull *self, const bsp_polygon *polygon)
{
    const bsp_level *const level = self->level;
    const bsp_vec3 normal = bsp_plane_normal(self->expanded_planes, polygon->plane);
    const bsp_vec3 point =
        bsp_vec3_scale(bsp_vec3_add(bsp_polygon_centre(polygon), normal), self->scale);
    const bsp_tree_view view = {.planes = bsp_level_planes(level), .nodes = level->nodes.items};
    return bsp_contents_is_open(
        level->leaves.items[bsp_tree_leaf_near(&view, self->root, point)].contents);
}

static bsp_pieces keep_in_the_open(const point_hull *self, bsp_pieces pieces)
{
    bsp_pieces kept = {0};
    for (bsp_piece *piece; (piece = bsp_pieces_take(&pieces));)
        if ((piece->roles & BSP_ROLE_BORDER) &&
            (self->is_ignored || is_in_the_open(self, piece->polygon)))
            bsp_pieces_add(&kept, piece);
    return kept;
}

static bsp_pieces *find_borders(const bsp_job *job, bsp_arena *arena)
{
    const bsp_scene *const expanded = job->scene;
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_scene_polygons source =
        bsp_scene_polygons_of(scratch, expanded, job->workers, &(bsp_warnings){0});
    for (uint32_t i = 0; i < expanded->surfaces.count; i++)
        if (!(expanded->surfaces.items[i].flags & BSP_SURFACE_COLLIDES))
            source.polygons[i] = NULL;
    bsp_pieces *const borders = bsp_csg_scene(job, arena, &source);
    bsp_arena_free(scratch);
    return borders;
}

static bsp_hulls copy_out(bsp_arena *arena, const bsp_work_tree *tree, const bsp_branch *roots,
                          uint32_t model_count)
{
    bool *const solid = BSP_NEW(arena, bool, tree->leaves.count);
    for (uint32_t i = 0; i < tree->leaves.count; i++)
        solid[i] = !bsp_contents_is_open(tree->leaves.items[i]->contents);
    bsp_child *const numbers = BSP_NEW(arena, bsp_child, model_count);
    for (uint32_t i = 0; i < model_count; i++)
        numbers[i] = roots[i].number;
    const uint32_t count = tree->nodes.count;
    bsp_node *const nodes = bsp_alloc_copy(arena, tree->nodes.items, count, sizeof *nodes);
    return (bsp_hulls){{nodes, count, count},
                       solid,
                       numbers,
                       bsp_tree_view_of(arena, tree->view.planes, nodes, count, tree->leaves.count),
                       BSP_NEW(arena, const bsp_polygon *, count)};
}

static void find_section(void *context, uint32_t node, const bsp_worker *worker)
{
    const bsp_hulls *const hulls = context;
    const bsp_polygon *const section = bsp_tree_section(
        worker->scratch, &hulls->view, node, hulls->nodes.items[node].plane, &BSP_GRID_FRAME);
    hulls->sections[node] = section ? bsp_polygon_copy(worker->keep, section) : NULL;
}

bsp_hulls bsp_build_hulls(bsp_arena *arena, const bsp_scene *expanded, const bsp_level *level,
                          const bool *ignores_level, uint32_t workers)
{
    const bsp_job job = {expanded, expanded->planes.list.items, bsp_worker_count(workers)};
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_pieces *const borders = find_borders(&job, scratch);

    const uint32_t count = expanded->model_count;
    bsp_branch *const roots = BSP_NEW(scratch, bsp_branch, count);
    bsp_branch **const undivided = BSP_NEW(scratch, bsp_branch *, count);
    for (uint32_t i = 0; i < count; i++) {
        const point_hull points = {level, level->models.items[i].root, ignores_level[i], job.planes,
                                   expanded->precision.step / level->scene.precision.step};
        roots[i] = bsp_branch_holding(keep_in_the_open(&points, borders[i]));
        undivided[i] = &roots[i];
    }
    const bsp_build_options options = bsp_build_defaults();
    const bsp_policy policy = bsp_policy_for_output(&options);
    bsp_partition(&job, scratch, &policy, undivided, count);

    const bsp_work_tree tree = bsp_work_tree_of(&job, scratch, roots, count);
    bsp_work_tree_find_contents(&tree, scratch, BSP_ROLE_BORDER, BSP_CONTENTS_EMPTY);
    /* A closed world may have no room at all. */
    if (!roots[0].children && !ignores_level[0] &&
        ((level->models.items[0].flags & BSP_MODEL_FILLED) ||
         level->scene.outside == BSP_CONTENTS_SOLID))
        roots[0].contents = BSP_CONTENTS_SOLID;

    bsp_hulls hulls = copy_out(arena, &tree, roots, count);
    bsp_arena_free(scratch);
    bsp_parallel_for(arena, job.workers, hulls.nodes.count, find_section, &hulls);
    return hulls;
}
