/* A binary BVH over faces, built by the surface area heuristic (SAH),
 * from which a wide one is made. */
#ifndef BSP_QUERY_BVH_SAH_H
#define BSP_QUERY_BVH_SAH_H

#include "common/level/level.h"

/* No part has more ancestors. */
enum { BSP_BVH_MOST_DEPTH = 64 };

typedef struct bsp_bvh_part {
    bsp_bounds bounds;
    uint32_t count; /* Of its faces. */
    uint32_t first; /* Its only face, or else the first of its two halves. */
} bsp_bvh_part;

/* The 2 * faces.count - 1 parts of one face or more, each before its halves. `bounds` is indexed
 * by face. */
const bsp_bvh_part *bsp_bvh_sah_build(bsp_arena *arena, const bsp_bounds *bounds,
                                      bsp_indices faces);

/* Half its surface, which is in proportion to the rays that meet it. */
static inline double bsp_bounds_half_area(const bsp_bounds *bounds)
{
    const double x = (double)(bounds->max[0] - bounds->min[0]);
    const double y = (double)(bounds->max[1] - bounds->min[1]);
    const double z = (double)(bounds->max[2] - bounds->min[2]);
    return x * y + z * (x + y);
}

#endif
