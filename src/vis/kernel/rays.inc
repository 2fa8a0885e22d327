/* Rays aimed at the frontier of what is known.
 *
 * Each cluster on a ray sees all that follow it. Rays find most pairs for a fraction of what
 * searches would cost; they can prove nothing hidden, so the result does not depend on their luck.
 */
#ifndef BSP_VIS_KERNEL_RAYS_INC
#define BSP_VIS_KERNEL_RAYS_INC

#include "common/base/hash.h"
#include "common/base/random.h"
#include "vis/kernel.h"
#include "vis/kernel/separators.inc"

enum {
    LONGEST_WALK = 128, /* Clusters each way. A ray's pairs grow with the square of this. */
    TARGETS_PER_RAY = 8,
    MOST_RAYS_PER_PORTAL = 8
};

typedef struct point {
    float x, y, z;
} point;

/* Two planes that meet in the ray. Heights over them are a view along it. */
typedef struct ray {
    vis_plane across, up;
} ray;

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
    return (ray){across, plane_through(from, along.y * across.z - along.z * across.y,
                                       along.z * across.x - along.x * across.z,
                                       along.x * across.y - along.y * across.x)};
}

/* The ray goes out by a portal whose every edge turns counter-clockwise about it. */
KERNEL_INLINE bool ray_leaves_by(const ray *line, const vis_portal *portal)
{
    const lanes x = heights_over(&portal->shape, line->across);
    const lanes y = heights_over(&portal->shape, line->up);
    const lane_ints next = next_corners(portal->corner_count);
    return lanes_above(x * lanes_pick(y, next), y * lanes_pick(x, next)) == (1u << LANES) - 1;
}

/* Lists the clusters from `start` on, and returns how many there are. */
KERNEL_INLINE uint32_t walk(const vis_graph *graph, const ray *line, vis_direction direction,
                            uint32_t start, uint32_t clusters[LONGEST_WALK])
{
    uint32_t count = 0;
    for (uint32_t at = start; at != BSP_NONE && count < LONGEST_WALK;) {
        const vis_cluster *const cluster = &graph->clusters[clusters[count++] = at];
        uint32_t exit = BSP_NONE;
        for (uint32_t i = cluster->portals.first; i < bsp_range_end(cluster->portals); i++) {
            if (ray_leaves_by(line, &graph->portals[i])) {
                exit = i;
                break;
            }
        }
        const bool passes =
            exit != BSP_NONE && (graph->two_way || vis_is_open(graph, cluster, exit, direction));
        at = passes ? graph->portals[exit].to : BSP_NONE;
    }
    return count;
}

static void cast_ray(row_job *job, const vis_portal *out, point from, point to)
{
    const vis_graph *const graph = &job->state->graph;
    const ray onward = ray_through(from, to);
    const ray back = {onward.up, onward.across};
    if (!ray_leaves_by(&onward, out))
        return;
    job->rays++;
    uint32_t ahead[LONGEST_WALK];
    uint32_t behind[LONGEST_WALK];
    const uint32_t ahead_count = walk(graph, &onward, OUTWARD, out->to, ahead);
    const uint32_t behind_count = walk(graph, &back, INWARD, job->row, behind);
    uint32_t clusters[2 * LONGEST_WALK];
    uint32_t count = 0;
    for (uint32_t i = behind_count; i > 0; i--)
        clusters[count++] = behind[i - 1];
    for (uint32_t i = 0; i < ahead_count; i++)
        clusters[count++] = ahead[i];

    for (uint32_t i = 0; i + 2 < count; i++) {
        const uint64_t *const seen = vis_matrix_row(&job->state->known, clusters[i]);
        BSP_RESERVE(job->scratch, job->found, count);
        vis_pair *found = job->found.items + job->found.count;
        for (uint32_t j = i + 2; j < count; j++) {
            *found = (vis_pair){clusters[i], clusters[j]};
            found += !vis_row_has(seen, clusters[j]);
        }
        job->found.count = (uint32_t)(found - job->found.items);
    }
}

/* Casts a ray from a portal to one that leads into the target from a cluster in sight. */
static void aim_at(row_job *job, const vis_portal *out, uint32_t target, bsp_random *random)
{
    const vis_graph *const graph = &job->state->graph;
    const uint64_t *const seen = vis_matrix_row(&job->state->known, job->row);
    const bsp_range blocks = graph->clusters[target].blocks;
    const vis_portal_block *const block =
        &graph->blocks[blocks.first + bsp_random_below(random, blocks.count)];
    uint32_t choices[LANES];
    uint32_t count = 0;
    uint32_t facing =
        block->open[INWARD] & portals_facing(block, &out->shape, out->corner_count, out->margin);
    for (; facing; facing &= facing - 1) {
        choices[count] = block->first_portal + (uint32_t)__builtin_ctz(facing);
        const vis_portal *const in = &graph->portals[choices[count]];
        const bool is_ahead = reaches_over(&in->shape, out->plane, out->margin);
        count += vis_row_has(seen, in->to) && is_ahead;
    }
    if (count == 0)
        return;
    const vis_portal *const in = &graph->portals[choices[bsp_random_below(random, count)]];
    const point from = point_in(out, random);
    cast_ray(job, out, from, point_in(in, random));
}

KERNEL_INLINE uint32_t nth_bit(uint64_t bits, uint32_t n)
{
    for (; n > 0; n--)
        bits &= bits - 1;
    return (uint32_t)__builtin_ctzll(bits);
}

/* Aims at a sample of the clusters that the neighbour beyond a portal sees and this cluster does
 * not. */
static void cast_through(row_job *job, const vis_portal *out, bsp_random *random)
{
    const vis_matrix *const known = &job->state->known;
    const uint64_t *const own = vis_matrix_row(known, job->row);
    const uint64_t *const theirs = vis_matrix_row(known, out->to);
    const bsp_range span = known->spans[out->to];
    uint32_t total = 0;
    for (uint32_t word = span.first; word < bsp_range_end(span); word++)
        total += (uint32_t)__builtin_popcountll(theirs[word] & ~own[word]);

    const uint32_t stride = BSP_MAX(total / MOST_RAYS_PER_PORTAL, (uint32_t)TARGETS_PER_RAY);
    uint32_t next = bsp_random_below(random, stride);
    for (uint32_t word = span.first, passed = 0; next < total; word++) {
        const uint64_t bits = theirs[word] & ~own[word];
        const uint32_t count = (uint32_t)__builtin_popcountll(bits);
        for (; next < passed + count; next += stride)
            aim_at(job, out, word * WORD_BITS + nth_bit(bits, next - passed), random);
        passed += count;
    }
}

static void cast_rays(row_job *job)
{
    const vis_graph *const graph = &job->state->graph;
    const vis_cluster *const cluster = &graph->clusters[job->row];
    bsp_random random = {bsp_hash_mix(bsp_hash_mix(0, job->state->round), job->row)};
    for (uint32_t i = cluster->portals.first; i < bsp_range_end(cluster->portals); i++)
        if (vis_is_open(graph, cluster, i, OUTWARD))
            cast_through(job, &graph->portals[i], &random);
}

#endif
