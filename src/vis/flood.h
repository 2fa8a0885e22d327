/* Whether a flood gets from one flock to another within the shaft that joins them. Part of the
 * kernel. */
#ifndef BSP_VIS_FLOOD_H
#define BSP_VIS_FLOOD_H

#include "vis/beam.h"
#include "vis/kernel.h"

/* Eight planes around all the lines between two flocks. */
typedef struct shaft {
    planes walls;
    plane along; /* Its normal points from the source to the target. */
} shaft;

KERNEL_INLINE lanes farthest_along(const planes *walls, const bsp_cluster_group *flock)
{
    lanes high = lanes_of(-FLT_MAX);
    for (uint32_t i = 0; i < flock->hull_count; i++)
        high = lanes_max(high, extent_along(walls, &flock->hull[i], LANES).high);
    return high;
}

/* Any planes are safe that have both hulls behind them. These nearly touch both, all around. */
static void dig_shaft(shaft *made, const bsp_cluster_group *source, const bsp_cluster_group *target)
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

    planes *const walls = &made->walls;
    made->along = (plane){(float)along.x, (float)along.y, (float)along.z, 0};
    walls->x = cosines * (float)side.x + sines * (float)up.x;
    walls->y = cosines * (float)side.y + sines * (float)up.y;
    walls->z = cosines * (float)side.z + sines * (float)up.z;
    const lanes flare = (farthest_along(walls, target) - farthest_along(walls, source)) /
                        (float)fmax(bsp_vec3_length(span), (double)MAZE_ROUNDING);
    walls->x -= flare * made->along.x;
    walls->y -= flare * made->along.y;
    walls->z -= flare * made->along.z;
    walls->offset = lanes_max(farthest_along(walls, source), farthest_along(walls, target)) -
                    MAZE_LENIENT * 2 * (1 + lanes_abs(flare));
}

/* A bit for each open door with some of the source behind it, and some of the target in front. */
KERNEL_INLINE uint32_t doors_between(const door_block *block, const bsp_cluster_group *source,
                                     const bsp_cluster_group *target)
{
    const planes *const walls = &block->planes;
    const bsp_bounds *const from = &source->bounds;
    const bsp_bounds *const to = &target->bounds;
    const lanes behind = lanes_min(walls->x * from->min[0], walls->x * from->max[0]) +
                         lanes_min(walls->y * from->min[1], walls->y * from->max[1]) +
                         lanes_min(walls->z * from->min[2], walls->z * from->max[2]);
    const lanes ahead = lanes_max(walls->x * to->min[0], walls->x * to->max[0]) +
                        lanes_max(walls->y * to->min[1], walls->y * to->max[1]) +
                        lanes_max(walls->z * to->min[2], walls->z * to->max[2]);
    return block->open[OUTWARD] & lanes_above(walls->offset - 2 * MAZE_LENIENT, behind) &
           lanes_above(ahead, walls->offset + 2 * MAZE_LENIENT);
}

/* Queues the rooms next to one, the farthest along the shaft last, so that success comes quickly.
 * Returns true if one of them is in the target. */
KERNEL_INLINE bool spill_from(flood_job *job, const shaft *within, const room *here)
{
    float farthest = -FLT_MAX;
    job->effort += here->doors.count;
    for (uint32_t i = here->blocks.first; i < bsp_range_end(here->blocks); i++) {
        const door_block *const block = &job->maze->blocks[i];
        for (uint32_t open = doors_between(block, job->source, job->target); open;
             open &= open - 1) {
            const uint32_t number = block->first_door + (uint32_t)__builtin_ctz(open);
            const door *const way = &job->maze->doors[number];
            const uint32_t next = job->beyond[number];
            if (job->visits[next] == job->floods ||
                lanes_above(extent_along(&within->walls, &way->shape, way->corner_count).low,
                            within->walls.offset))
                continue;
            if (job->target_places[next] - job->target->members.first < job->target->members.count)
                return true;
            job->visits[next] = job->floods;
            const float progress = lanes_sum(heights_over(&way->shape, within->along));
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
    dig_shaft(&within, job->source, job->target);
    job->floods++;
    job->pending_count = 0;
    const bsp_range seeds = job->source->members;
    for (uint32_t seed = seeds.first; job->pending_count > 0 || seed < bsp_range_end(seeds);) {
        const uint32_t next =
            job->pending_count > 0 ? job->pending[--job->pending_count] : job->sources[seed++];
        if (spill_from(job, &within, &job->maze->rooms[next]))
            return true;
    }
    return false;
}

#endif
