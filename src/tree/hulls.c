#include "tree/hulls.h"

#include "common/geometry/box_tree.h"
#include "common/scene/shape.h"
#include "tree/csg_subtract.h"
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
        if (self->is_ignored || is_in_the_open(self, piece->polygon))
            bsp_pieces_add(&kept, piece);
    return kept;
}

/* A bit for the hash of each plane of a brush, which rules out most other planes. */
typedef struct plane_filter {
    uint8_t bytes[32];
} plane_filter;

/* The CSG of a hull is a plain union, so it needs none of the rules of the level's. */
typedef struct hull_csg {
    const bsp_job *job;
    const bsp_polygon **polygons; /* By surface; NULL for a hidden side. */
    bsp_box *boxes;
    bsp_bounds *bounds;
    plane_filter *plane_filters; /* By brush. */
    bsp_box_tree volumes;
    bsp_pieces *borders; /* By brush. */
} hull_csg;

static uint32_t bit_of(bsp_plane_ref plane)
{
    return plane * UINT32_C(0x9e3779b1) >> 24;
}

/* An expanded brush has all six axial sides, so its box needs no polygons. */
static void prepare_brush(void *context, uint32_t brush, const bsp_worker *worker)
{
    const hull_csg *const self = context;
    const bsp_scene *const expanded = self->job->scene;
    const bsp_range sides = expanded->brushes.items[brush].sides;
    self->boxes[brush] = bsp_brush_polygons_with(
        worker->keep, expanded, brush, BSP_SURFACE_COLLIDES, self->polygons + sides.first);
    self->bounds[brush] = bsp_bounds_around(&self->boxes[brush]);
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++) {
        const uint32_t bit = bit_of(expanded->surfaces.items[i].plane);
        self->plane_filters[brush].bytes[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
}

static bool has_side_in(const hull_csg *self, uint32_t brush, bsp_plane_ref plane)
{
    const bsp_scene *const expanded = self->job->scene;
    if (!(self->plane_filters[brush].bytes[bit_of(plane) / 8] >> bit_of(plane) % 8 & 1))
        return false;
    const bsp_range sides = expanded->brushes.items[brush].sides;
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++)
        if (expanded->surfaces.items[i].plane == plane)
            return true;
    return false;
}

/* Where two sides are flush, the later brush's stays. */
static void clip_side(const hull_csg *self, const bsp_worker *worker, uint32_t brush, uint32_t side)
{
    const bsp_brush *const brushes = self->job->scene->brushes.items;
    const bsp_polygon *const polygon = self->polygons[side];
    const bsp_box box = bsp_polygon_outer_box(polygon);
    bsp_indices near = {0};
    bsp_box_tree_find(worker->scratch, &self->volumes, &box, &near);
    bsp_subtrahend *const others = BSP_NEW(worker->scratch, bsp_subtrahend, near.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const uint32_t other = near.items[i];
        others[count] = (bsp_subtrahend){other, BSP_NONE};
        count += brushes[other].object == brushes[brush].object &&
                 (!has_side_in(self, other, polygon->plane) || other > brush);
    }
    const bsp_tagged_polygons parts = bsp_subtract_brushes(
        &(bsp_subtractor){self->job, self->boxes, worker->scratch}, polygon, others, count);
    const bsp_piece border = {.surface = side,
                              .roles = BSP_ROLE_BORDER,
                              .contents = {BSP_CONTENTS_EMPTY, BSP_CONTENTS_SOLID}};
    for (uint32_t i = 0; i < parts.count; i++)
        bsp_pieces_add_like(worker->keep, &self->borders[brush], &border,
                            bsp_polygon_copy(worker->keep, parts.items[i].polygon));
}

static void clip_brush(void *context, uint32_t brush, const bsp_worker *worker)
{
    const hull_csg *const self = context;
    const bsp_range sides = self->job->scene->brushes.items[brush].sides;
    const bsp_arena_mark mark = bsp_arena_here(worker->scratch);
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++) {
        if (self->polygons[i])
            clip_side(self, worker, brush, i);
        bsp_arena_rewind(worker->scratch, mark);
    }
}

/* By model. It also fills in the box of each brush. */
static bsp_pieces *find_borders(const bsp_job *job, bsp_arena *arena, bsp_box *boxes)
{
    const bsp_scene *const expanded = job->scene;
    const uint32_t count = expanded->brushes.count;
    bsp_arena *const scratch = bsp_arena_child(arena);
    hull_csg self = {.job = job,
                     .polygons = BSP_NEW(scratch, const bsp_polygon *, expanded->surfaces.count),
                     .boxes = boxes,
                     .bounds = BSP_NEW(scratch, bsp_bounds, count),
                     .plane_filters = BSP_NEW_ZEROED(scratch, plane_filter, count),
                     .borders = BSP_NEW_ZEROED(scratch, bsp_pieces, count)};
    bsp_parallel_for(scratch, job->workers, count, prepare_brush, &self);
    self.volumes = bsp_box_tree_build(scratch, self.bounds, count);
    bsp_parallel_for(arena, job->workers, count, clip_brush, &self);

    bsp_pieces *const by_model = BSP_NEW_ZEROED(arena, bsp_pieces, expanded->model_count);
    for (uint32_t i = 0; i < count; i++)
        bsp_pieces_join(&by_model[expanded->objects.items[expanded->brushes.items[i].object].model],
                        self.borders[i]);
    bsp_arena_free(scratch);
    return by_model;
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

bsp_hulls bsp_build_hulls(bsp_arena *arena, bsp_scene *expanded, const bsp_level *level,
                          const bool *ignores_level, uint32_t workers)
{
    bsp_job job = {.scene = expanded,
                   .planes = expanded->planes.list.items,
                   .workers = bsp_worker_count(workers)};
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_box *const boxes = BSP_NEW(scratch, bsp_box, expanded->brushes.count);
    const bsp_pieces *const borders = find_borders(&job, scratch, boxes);
    job.free_cuts = bsp_add_free_cuts(scratch, expanded, boxes);
    job.planes = expanded->planes.list.items;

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
