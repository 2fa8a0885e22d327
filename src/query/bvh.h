/* A bounding volume hierarchy (BVH) over a model's faces.
 *
 * A tree with few splits is deep, and its planes run on through open space. This is shallow, since
 * the boxes of a node are tested side by side, and it keeps close to the faces. */
#ifndef BSP_QUERY_BVH_H
#define BSP_QUERY_BVH_H

#include "query/bvh_sah.h"

enum { BSP_BVH_WIDTH = 16 };

/* A slot that is not in use has a box with min > max. */
typedef struct bsp_bvh_node {
    float sides[3][2][BSP_BVH_WIDTH];  /* By axis: the boxes' minima, then their maxima. */
    bsp_child children[BSP_BVH_WIDTH]; /* A leaf is a face. */
} bsp_bvh_node;

typedef struct bsp_bvh {
    const bsp_bvh_node *nodes; /* The root first. No path has over BSP_BVH_MOST_DEPTH. */
    float extent;              /* No coordinate is farther from zero. It is positive. */
} bsp_bvh;

/* `bounds` is indexed by face. */
bsp_bvh bsp_bvh_of(bsp_arena *arena, const bsp_bounds *bounds, bsp_indices faces);

#endif
