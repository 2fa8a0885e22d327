/* Part of the kernel: rays that prove pairs visible cheaply, leaving fewer for portal flow.
 *
 * Each cluster on a ray sees all that follow it. Rays find most pairs for a fraction of what
 * searches would cost; they prove nothing hidden, so bad luck only leaves more to the searches.
 */
#ifndef BSP_VIS_KERNEL_RAYS_INC
#define BSP_VIS_KERNEL_RAYS_INC

#include "common/base/hash.h"
#include "common/base/random.h"
#include "vis/cluster_mask.h"
#include "vis/kernel/separators.inc"

enum {
    LONGEST_WALK =
        4096, /* Clusters each way. It also ends a walk that rounding sends in circles. */
    TARGETS_PER_RAY = 8,
    MOST_RAYS_PER_PORTAL = 8
};

typedef struct point {
    float x, y, z;
} point;

/* Two planes that meet in the ray. Heights over them are a view along it. */
typedef struct ray {
    vis_plane across, up;
    point along;
} ray;

/* A ray to be cast from a portal: first toward a cluster, and then toward one of its portals. */
typedef struct aim {
    const vis_portal *out;
    const vis_portal_block *block;
    const vis_portal *in;
} aim;

typedef struct ray_caster {
    row_job *job;
    bsp_random random;
    cluster_mask mask;
    BSP_ARRAY(aim) aims;
    uint32_t line[2 * LONGEST_WALK];
} ray_caster;

static void start_casting(ray_caster *self, row_job *job)
{
    self->job = job;
    self->random = (bsp_random){bsp_hash_mix(bsp_hash_mix(0, job->state->round), job->row)};
    self->mask = cluster_mask_new(job->scratch, &job->state->known);
    BSP_FORGET(self->aims);
}

/* Mostly near an edge or a corner, which is where the lines that see farthest pass. */
KERNEL_INLINE point point_in(const vis_portal *portal, bsp_random *random)
{
    const uint64_t bits = bsp_random_bits(random);
    const int32_t low = (int32_t)(bits & INT32_MAX);
    const int32_t high = (int32_t)(bits >> 33);
    const lane_ints bytes = (lane_ints){low, low, low, low, high, high, high, high} >>
                            (lane_ints){0, 7, 14, 21, 0, 7, 14, 21};
    const lane_ints used = LANE_NUMBERS < (int32_t)portal->corner_count;
    lanes weights = __builtin_convertvector(((bytes & 127) + 8) & used, lanes);
    weights *= weights;
    weights *= weights;
    const float scale = 1 / lanes_sum(weights);
    return (point){lanes_sum(portal->shape.x * weights) * scale,
                   lanes_sum(portal->shape.y * weights) * scale,
                   lanes_sum(portal->shape.z * weights) * scale};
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

/* The cluster that the ray enters next, or BSP_NONE. */
KERNEL_INLINE uint32_t next_cluster(const vis_graph *graph, const ray *line,
                                    vis_direction direction, uint32_t cluster)
{
    const bsp_range blocks = graph->clusters[cluster].blocks;
    for (uint32_t i = blocks.first; i < bsp_range_end(blocks); i++) {
        const vis_portal_block *const block = &graph->blocks[i];
        const lanes facing = block->planes.x * line->along.x + block->planes.y * line->along.y +
                             block->planes.z * line->along.z;
        for (uint32_t exits = block->open[direction] & lanes_above(facing, lanes_of(0)); exits;
             exits &= exits - 1) {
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
    const uint32_t *const end = first + length;
    const uint32_t *earliest = end;
    for (const uint32_t *at = end; at-- > first;) {
        const uint64_t *const seen = vis_matrix_row(&job->state->known, *at);
        uint64_t unknown = 0;
        for (uint32_t i = 0; i < self->mask.count; i++)
            unknown |= self->mask.words[self->mask.used[i]] & ~seen[self->mask.used[i]];
        earliest = unknown ? at : earliest;
        cluster_mask_add(&self->mask, *at);
    }
    cluster_mask_clear(&self->mask);
    const uint32_t count = (uint32_t)(end - earliest);
    if (count > 0) {
        BSP_PUSH(job->scratch, job->lines, count);
        memcpy(BSP_EXTEND(job->scratch, job->lines, count), earliest, count * sizeof *earliest);
    }
}

static void cast_ray(ray_caster *self, const vis_portal *out, point from, point to)
{
    const vis_graph *const graph = &self->job->state->graph;
    const ray onward = ray_through(from, to);
    const ray back = {
        onward.up, onward.across, {-onward.along.x, -onward.along.y, -onward.along.z}};
    if (!ray_leaves_by(&onward, out))
        return;
    self->job->work++;
    uint32_t *first = self->line + LONGEST_WALK;
    uint32_t *end = first;
    for (uint32_t at = out->to; at != BSP_NONE && end < self->line + 2 * (size_t)LONGEST_WALK;
         at = next_cluster(graph, &onward, OUTWARD, at))
        *end++ = at;
    for (uint32_t at = self->job->row; at != BSP_NONE && first > self->line;
         at = next_cluster(graph, &back, INWARD, at))
        *--first = at;
    record_line(self, first, (uint32_t)(end - first));
}

KERNEL_INLINE void aim_at(ray_caster *self, const vis_portal *out, uint32_t target)
{
    const vis_graph *const graph = &self->job->state->graph;
    const bsp_range blocks = graph->clusters[target].blocks;
    const vis_portal_block *const block =
        &graph->blocks[blocks.first + bsp_random_below(&self->random, blocks.count)];
    prefetch(block, sizeof *block);
    BSP_PUSH(self->job->scratch, self->aims, (aim){out, block, NULL});
}

/* Picks a portal that leads into the target from a cluster in sight. Returns false if none does. */
KERNEL_INLINE bool choose_entrance(ray_caster *self, aim *own)
{
    const round_state *const state = self->job->state;
    const uint64_t *const seen = vis_matrix_row(&state->known, self->job->row);
    const vis_portal_block *const block = own->block;
    const uint32_t facing =
        block->open[INWARD] &
        portals_facing(block, &own->out->shape, own->out->corner_count, own->out->margin);
    uint32_t choices[LANES] = {0};
    uint32_t count = 0;
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane++) {
        choices[count] = lane;
        count += facing >> lane & vis_row_has(seen, block->to[lane]);
    }
    own->in = &state->graph
                   .portals[block->first_portal + choices[bsp_random_below(&self->random, count)]];
    prefetch(own->in, sizeof *own->in);
    return count > 0;
}

static void cast_at_aims(ray_caster *self)
{
    aim *const aims = self->aims.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->aims.count; i++) {
        aims[count] = aims[i];
        count += choose_entrance(self, &aims[count]);
    }
    uint32_t ahead = 0;
    for (uint32_t i = 0; i < count; i++) {
        const aim own = aims[ahead] = aims[i];
        ahead += reaches_over(&own.in->shape, own.out->plane, own.out->margin);
    }
    for (uint32_t i = 0; i < ahead; i++) {
        const point from = point_in(aims[i].out, &self->random);
        cast_ray(self, aims[i].out, from, point_in(aims[i].in, &self->random));
    }
}

KERNEL_INLINE uint32_t nth_bit(uint64_t bits, uint32_t n)
{
    for (; n > 0; n--)
        bits &= bits - 1;
    return (uint32_t)__builtin_ctzll(bits);
}

/* Aims at a sample of the clusters that the neighbour beyond a portal sees and this cluster does
 * not. */
static void aim_through(ray_caster *self, const vis_portal *out)
{
    const row_job *const job = self->job;
    const vis_matrix *const known = &job->state->known;
    const uint64_t *const own = vis_matrix_row(known, job->row);
    const uint64_t *const theirs = vis_matrix_row(known, out->to);
    const bsp_range span = known->spans[out->to];
    uint32_t total = 0;
    for (uint32_t word = span.first; word < bsp_range_end(span); word++)
        total += (uint32_t)__builtin_popcountll(theirs[word] & ~own[word]);

    const uint32_t stride = BSP_MAX(total / MOST_RAYS_PER_PORTAL, (uint32_t)TARGETS_PER_RAY);
    uint32_t next = bsp_random_below(&self->random, stride);
    for (uint32_t word = span.first, passed = 0; next < total; word++) {
        const uint64_t bits = theirs[word] & ~own[word];
        const uint32_t count = (uint32_t)__builtin_popcountll(bits);
        for (; next < passed + count; next += stride)
            aim_at(self, out, word * WORD_BITS + nth_bit(bits, next - passed));
        passed += count;
    }
}

static void cast_rays(row_job *job)
{
    const vis_graph *const graph = &job->state->graph;
    const vis_cluster *const cluster = &graph->clusters[job->row];
    ray_caster self;
    start_casting(&self, job);
    for (uint32_t i = cluster->portals.first; i < bsp_range_end(cluster->portals); i++)
        if (vis_is_open(graph, cluster, i, OUTWARD))
            aim_through(&self, &graph->portals[i]);
    cast_at_aims(&self);
}

#endif
