/* Flocks: clusters gathered by place and size, and those gatherings in turn. */
#ifndef BSP_VIS_FLOCKS_H
#define BSP_VIS_FLOCKS_H

#include "common/base/array.h"
#include "common/geometry/vec3.h"

typedef struct bsp_flock {
    bsp_box box;
    bsp_range members; /* In the order. */
    uint32_t halves;   /* The first of two consecutive flocks; 0 for a single cluster. */
} bsp_flock;

typedef struct bsp_flocks {
    BSP_ARRAY(bsp_flock) list; /* The first has all. Halves come after their whole. */
    bsp_indices order;         /* Clusters. */
} bsp_flocks;

/* Of the clusters whose boxes are not empty. If there are none, there is no flock. */
bsp_flocks bsp_flocks_of(bsp_arena *arena, const bsp_box *boxes, uint32_t count);

/* The sum of its sides. */
static inline double bsp_box_girth(const bsp_box *box)
{
    const bsp_vec3 size = bsp_vec3_sub(box->max, box->min);
    return size.x + size.y + size.z;
}

#endif
