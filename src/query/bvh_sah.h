/* A binary hierarchy of boxes around faces, from which a wide one is made. */
#ifndef BSP_QUERY_BVH_SAH_H
#define BSP_QUERY_BVH_SAH_H

#include "common/level/level.h"

/* No part has more ancestors. */
enum { BSP_MOST_BISECTIONS = 64 };

typedef struct bsp_part {
    bsp_bounds bounds;
    uint32_t count; /* Of its faces. */
    uint32_t first; /* Its only face, or else the first of its two halves. */
} bsp_part;

/* The 2 * faces.count - 1 parts of one face or more, each before its halves. `bounds` goes by the
 * level's faces. */
const bsp_part *bsp_bisect(bsp_arena *arena, const bsp_bounds *bounds, bsp_indices faces);

/* Half its surface, which is in proportion to the rays that meet it. */
static inline double bsp_bounds_half_area(const bsp_bounds *bounds)
{
    const double x = (double)(bounds->max[0] - bounds->min[0]);
    const double y = (double)(bounds->max[1] - bounds->min[1]);
    const double z = (double)(bounds->max[2] - bounds->min[2]);
    return x * y + z * (x + y);
}

#endif
