#include "formats/plan/gaps.h"

#include <inttypes.h>

/* The search is quadratic in the loose ends, and a plan with more is not meant to be closed. */
enum { MOST_GAPS = 4096 };

typedef struct joint {
    bsp_vec3 at;
    int64_t surplus;  /* How many more walls end here than start. */
    uint32_t segment; /* The first that meets it. */
} joint;

typedef BSP_ARRAY(joint) joints;

static joint *joint_at(bsp_arena *arena, joints *all, bsp_hash_index *index, joint wanted)
{
    wanted.at = bsp_vec3_add(wanted.at, bsp_vec3_of(0, 0, 0)); /* So that -0 hashes as 0. */
    const uint64_t hash = bsp_hash_bytes(&wanted.at, sizeof wanted.at);
    bsp_hash_probe probe = bsp_hash_find(index, hash);
    for (uint32_t i; (i = bsp_hash_next(&probe)) < all->count;)
        if (all->items[i].at.x == wanted.at.x && all->items[i].at.y == wanted.at.y)
            return &all->items[i];
    bsp_hash_add(arena, index, hash, all->count);
    BSP_PUSH(arena, *all, wanted);
    return &BSP_LAST(*all);
}

/* Lists each point once for each wall that it lacks: loose[0] the starts, and loose[1] the ends. */
static void find_loose_ends(bsp_arena *arena, const bsp_segments *segments, joints loose[2])
{
    joints all = {0};
    bsp_hash_index index = {0};
    for (uint32_t i = 0; i < segments->count; i++) {
        const bsp_segment *const wall = &segments->items[i];
        for (int end = 0; end < 2 && !(wall->flags & BSP_SURFACE_HELPER); end++)
            joint_at(arena, &all, &index, (joint){wall->ends[end], 0, i})->surplus += end ? 1 : -1;
    }
    for (uint32_t i = 0; i < all.count; i++)
        for (int64_t n = imaxabs(all.items[i].surplus); n > 0; n--)
            BSP_PUSH(arena, loose[all.items[i].surplus > 0], all.items[i]);
}

static bsp_vec3 take_nearest(joints *starts, bsp_vec3 point)
{
    uint32_t nearest = 0;
    double least = (double)INFINITY;
    for (uint32_t i = 0; i < starts->count; i++) {
        const double distance = bsp_vec3_length(bsp_vec3_sub(starts->items[i].at, point));
        nearest = distance < least ? i : nearest;
        least = fmin(least, distance);
    }
    const bsp_vec3 found = starts->items[nearest].at;
    starts->items[nearest] = BSP_POP(*starts);
    return found;
}

void bsp_close_gaps(const bsp_reading *reading, bsp_segments *segments)
{
    joints loose[2] = {{0}, {0}};
    find_loose_ends(reading->scratch, segments, loose);
    if (loose[1].count > MOST_GAPS) {
        bsp_warn(reading->warnings, BSP_NOWHERE, "leaving %u gaps between walls open",
                 loose[1].count);
        return;
    }
    for (uint32_t i = 0; i < loose[1].count && loose[0].count > 0; i++) {
        bsp_segment wall = segments->items[loose[1].items[i].segment];
        wall.ends[0] = loose[1].items[i].at;
        wall.ends[1] = take_nearest(&loose[0], wall.ends[0]);
        wall.flags &= ~(uint32_t)BSP_SURFACE_DRAWN;
        BSP_PUSH(reading->scratch, *segments, wall);
        bsp_warn(reading->warnings, BSP_NOWHERE,
                 "closed a gap in the walls from (%g %g) to (%g %g)", wall.ends[0].x,
                 wall.ends[0].y, wall.ends[1].x, wall.ends[1].y);
    }
}
