/* Rays, followed both ways from cluster to cluster. Each cluster on a ray sees all that follow. */
#ifndef BSP_VIS_KERNEL_RAYS_INC
#define BSP_VIS_KERNEL_RAYS_INC

#include "vis/cluster_mask.h"
#include "vis/kernel/separators.inc"

/* Clusters each way. It also ends a walk that rounding sends in circles. */
enum { LONGEST_WALK = 4096 };

typedef struct point {
    float x, y, z;
} point;

/* Two planes that meet in the ray. Heights over them are a view along it. */
typedef struct ray {
    vis_plane across, up;
    point along;
} ray;

/* A line as the slab test takes it: a point, and the reciprocals of its direction. */
typedef struct slab_line {
    float from[3], per_unit[3];
} slab_line;

typedef struct ray_caster {
    row_job *job;
    cluster_mask mask;
    uint32_t line[2 * LONGEST_WALK];
} ray_caster;

static void start_casting(ray_caster *self, row_job *job)
{
    self->job = job;
    self->mask = cluster_mask_new(job->scratch, &job->state->known);
}

/* Mostly near an edge or a corner, which is where the lines that see farthest pass. */
KERNEL_INLINE point point_in(const vis_portal *portal, uint32_t random)
{
    const uint32_t count = portal->corner_count;
    const uint32_t corner = (random >> 16) * count >> 16;
    const uint32_t neighbours[2] = {bsp_ring_previous(corner, count), bsp_ring_next(corner, count)};
    const vis_winding *const shape = &portal->shape;
    const point start = {shape->x[corner], shape->y[corner], shape->z[corner]};
    point chosen = start;
    UNROLLED
    for (int side = 0; side < 2; side++) {
        const float even = (float)(random >> 8 * side & UINT8_MAX) / UINT8_MAX;
        const float share = 0.02f + 0.46f * even * even;
        chosen.x += (shape->x[neighbours[side]] - start.x) * share;
        chosen.y += (shape->y[neighbours[side]] - start.y) * share;
        chosen.z += (shape->z[neighbours[side]] - start.z) * share;
    }
    return chosen;
}

KERNEL_INLINE vis_plane plane_through(point on, float x, float y, float z)
{
    return (vis_plane){x, y, z, x * on.x + y * on.y + z * on.z};
}

KERNEL_INLINE ray ray_through(point from, point to)
{
    const point along = {to.x - from.x, to.y - from.y, to.z - from.z};
    const vis_plane across = fabsf(along.x) > fabsf(along.z)
                                 ? plane_through(from, -along.y, along.x, 0)
                                 : plane_through(from, 0, -along.z, along.y);
    return (ray){across,
                 plane_through(from, along.y * across.z - along.z * across.y,
                               along.z * across.x - along.x * across.z,
                               along.x * across.y - along.y * across.x),
                 along};
}

/* The ray goes out by a portal whose every edge turns counter-clockwise about it. */
KERNEL_INLINE bool ray_leaves_by(const ray *line, const vis_portal *portal)
{
    const lanes x = heights_over(&portal->shape, line->across);
    const lanes y = heights_over(&portal->shape, line->up);
    const lane_ints next = next_corners(portal->corner_count);
    return lanes_above(x * lanes_pick(y, next), y * lanes_pick(x, next)) == ALL_LANES;
}

/* A bit for each portal of the block whose box the line meets. */
KERNEL_INLINE uint32_t boxes_on_line(const vis_portal_block *block, const slab_line *line)
{
    lanes enters[3];
    lanes leaves[3];
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const lanes at_min = (block->min[axis] - line->from[axis]) * line->per_unit[axis];
        const lanes at_max = (block->max[axis] - line->from[axis]) * line->per_unit[axis];
        enters[axis] = lanes_min(at_min, at_max);
        leaves[axis] = lanes_max(at_min, at_max);
    }
    return ~lanes_above(lanes_max(lanes_max(enters[0], enters[1]), enters[2]),
                        lanes_min(lanes_min(leaves[0], leaves[1]), leaves[2]));
}

/* The cluster that the ray enters next, or BSP_NONE. */
KERNEL_INLINE uint32_t next_cluster(const vis_graph *graph, const ray *line, const slab_line *slabs,
                                    vis_direction direction, uint32_t cluster)
{
    const bsp_range blocks = graph->clusters[cluster].blocks;
    for (uint32_t i = blocks.first; i < bsp_range_end(blocks); i++) {
        const vis_portal_block *const block = &graph->blocks[i];
        const lanes facing = block->planes.x * line->along.x + block->planes.y * line->along.y +
                             block->planes.z * line->along.z;
        uint32_t exits = block->open[direction] & lanes_above(facing, lanes_of(0));
        for (exits &= boxes_on_line(block, slabs); exits; exits &= exits - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(exits);
            if (ray_leaves_by(line, &graph->portals[block->first_portal + lane]))
                return block->to[lane];
        }
    }
    return BSP_NONE;
}

/* Records the clusters of a line, but for those at its start that already see all the rest. */
static void record_line(ray_caster *self, const uint32_t *first, uint32_t length)
{
    row_job *const job = self->job;
    const vis_matrix known = job->state->known;
    cluster_mask mask = self->mask;
    const uint32_t *const end = first + length;
    const uint32_t *earliest = end;
    for (const uint32_t *at = end; at-- > first;) {
        earliest = cluster_mask_exceeds(&mask, vis_matrix_row(&known, *at)) ? at : earliest;
        cluster_mask_add(&mask, *at);
    }
    cluster_mask_clear(&mask);
    if (earliest < end)
        vis_append_counted(job->scratch, &job->lines, earliest, (uint32_t)(end - earliest));
}

/* `from` is a point of the portal. A ray that shows its own cluster nothing new is seldom worth
 * following backward and recording, and is dropped. */
static void cast_ray(ray_caster *self, const vis_portal *out, point from, point to)
{
    const vis_graph *const graph = &self->job->state->graph;
    const ray onward = ray_through(from, to);
    const point along = onward.along;
    if (!(along.x * out->plane.x + along.y * out->plane.y + along.z * out->plane.z > 0))
        return;
    self->job->work++;
    const slab_line slabs = {{from.x, from.y, from.z}, {1 / along.x, 1 / along.y, 1 / along.z}};
    const uint32_t own = vis_cluster_behind(graph, out);
    const uint64_t *const seen = vis_matrix_row(&self->job->state->known, own);
    uint32_t *first = self->line + LONGEST_WALK;
    uint32_t *end = first;
    bool is_all_known = true;
    for (uint32_t at = out->to; at != BSP_NONE && end < self->line + 2 * (size_t)LONGEST_WALK;
         at = next_cluster(graph, &onward, &slabs, OUTWARD, at)) {
        *end++ = at;
        is_all_known &= vis_row_has(seen, at);
    }
    if (is_all_known)
        return;
    const ray back = {onward.up, onward.across, {-along.x, -along.y, -along.z}};
    for (uint32_t at = own; at != BSP_NONE && first > self->line;
         at = next_cluster(graph, &back, &slabs, INWARD, at))
        *--first = at;
    record_line(self, first, (uint32_t)(end - first));
}

#endif
