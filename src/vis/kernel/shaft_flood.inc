/* A flood from one cluster group to another, within the shaft that joins them. */
#ifndef BSP_VIS_KERNEL_SHAFT_FLOOD_INC
#define BSP_VIS_KERNEL_SHAFT_FLOOD_INC

#include "vis/kernel.h"
#include "vis/kernel/separators.inc"

/* Eight planes around all the lines between two groups. */
typedef struct shaft {
    vis_planes planes;
    vis_plane along; /* Its normal points from the source to the target. */
} shaft;

KERNEL_INLINE lanes farthest_along(const vis_planes *planes, const bsp_cluster_group *group)
{
    lanes high = lanes_of(-FLT_MAX);
    for (uint32_t i = 0; i < group->hull_count; i++)
        high = lanes_max(high, extent_along(planes, &group->hull[i], LANES).high);
    return high;
}

/* Any planes are safe that have both hulls behind them. These nearly touch both, all around. */
static void build_shaft(shaft *made, const bsp_cluster_group *source,
                        const bsp_cluster_group *target)
{
    const lanes cosines = {1, 0.7f, 0, -0.7f, -1, -0.7f, 0, 0.7f};
    const lanes sines = {0, 0.7f, 1, 0.7f, 0, -0.7f, -1, -0.7f};
    const bsp_vec3 span = bsp_vec3_sub(bsp_box_middle(&target->box), bsp_box_middle(&source->box));
    const bsp_vec3 along = bsp_vec3_unit(span);
    /* Walls and floors mostly lie along the axes, so one side of the shaft does too. */
    const int thin = fabs(span.y) < fabs(span.x);
    bsp_vec3 axis = {0};
    axis.v[fabs(span.z) < fabs(span.v[thin]) ? 2 : thin] = 1;
    const bsp_vec3 side = bsp_vec3_unit(bsp_vec3_cross(along, axis));
    const bsp_vec3 up = bsp_vec3_cross(side, along);

    vis_planes *const planes = &made->planes;
    made->along = (vis_plane){(float)along.x, (float)along.y, (float)along.z, 0};
    planes->x = cosines * (float)side.x + sines * (float)up.x;
    planes->y = cosines * (float)side.y + sines * (float)up.y;
    planes->z = cosines * (float)side.z + sines * (float)up.z;
    const lanes widening = (farthest_along(planes, target) - farthest_along(planes, source)) /
                           (float)fmax(bsp_vec3_length(span), (double)VIS_ROUNDING);
    planes->x -= widening * made->along.x;
    planes->y -= widening * made->along.y;
    planes->z -= widening * made->along.z;
    planes->offset = lanes_max(farthest_along(planes, source), farthest_along(planes, target)) -
                     VIS_LENIENT * 2 * (1 + lanes_abs(widening));
}

/* A bit for each open portal with some of the source behind it, and some of the target in front. */
KERNEL_INLINE uint32_t portals_between(const vis_portal_block *block,
                                       const bsp_cluster_group *source,
                                       const bsp_cluster_group *target)
{
    const vis_planes *const planes = &block->planes;
    const bsp_bounds *const to = &target->bounds;
    const lanes behind = least_along(planes, &source->bounds);
    const lanes ahead = lanes_max(planes->x * to->min[0], planes->x * to->max[0]) +
                        lanes_max(planes->y * to->min[1], planes->y * to->max[1]) +
                        lanes_max(planes->z * to->min[2], planes->z * to->max[2]);
    return block->open[OUTWARD] & lanes_above(planes->offset - 2 * VIS_LENIENT, behind) &
           lanes_above(ahead, planes->offset + 2 * VIS_LENIENT);
}

/* Queues the clusters next to one, the farthest along the shaft last, so that success comes
 * quickly. Returns true if one of them is in the target. */
KERNEL_INLINE bool flood_cluster(flood_job *job, const shaft *within, const vis_cluster *cluster)
{
    float farthest = -FLT_MAX;
    job->effort += cluster->portals.count;
    for (uint32_t i = cluster->blocks.first; i < bsp_range_end(cluster->blocks); i++) {
        const vis_portal_block *const block = &job->graph->blocks[i];
        for (uint32_t open = portals_between(block, job->source, job->target); open;
             open &= open - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(open);
            const vis_portal *const portal = &job->graph->portals[block->first_portal + lane];
            const uint32_t next = block->to[lane];
            if (job->visits[next] == job->floods ||
                lanes_above(extent_along(&within->planes, &portal->shape, portal->corner_count).low,
                            within->planes.offset))
                continue;
            if (job->target_places[next] - job->target->members.first < job->target->members.count)
                return true;
            job->visits[next] = job->floods;
            const float progress = lanes_sum(heights_over(&portal->shape, within->along));
            const uint32_t place = job->pending_count - (progress <= farthest);
            job->pending[job->pending_count++] = job->pending[place];
            job->pending[place] = next;
            farthest = BSP_MAX(farthest, progress);
        }
    }
    return false;
}

static bool floods_through(flood_job *job)
{
    shaft within;
    build_shaft(&within, job->source, job->target);
    job->floods++;
    job->pending_count = 0;
    const bsp_range seeds = job->source->members;
    for (uint32_t seed = seeds.first; job->pending_count > 0 || seed < bsp_range_end(seeds);) {
        const uint32_t next =
            job->pending_count > 0 ? job->pending[--job->pending_count] : job->sources[seed++];
        if (flood_cluster(job, &within, &job->graph->clusters[next]))
            return true;
    }
    return false;
}

#endif
