/* Flocks: rooms gathered by place and size, and those gatherings in turn. */
#ifndef BSP_VIS_CLUSTER_TREE_H
#define BSP_VIS_CLUSTER_TREE_H

#include "vis/graph.h"

typedef struct bsp_cluster_group {
    bsp_box box;
    bsp_bounds bounds;   /* The same in floats. */
    const winding *hull; /* Points, in no order, around all its members' doors. */
    uint32_t hull_count;
    bsp_range members; /* In the order. */
    uint32_t halves;   /* The first of two consecutive flocks; 0 for a single room. */
    double weight;     /* The sum of its members'. */
} bsp_cluster_group;

typedef struct bsp_cluster_tree {
    BSP_ARRAY(bsp_cluster_group) list; /* The first has all. Halves come after their whole. */
    bsp_indices order;                 /* Rooms. */
} bsp_cluster_tree;

/* Of the rooms that have a weight and a door that is open to sight `going` that way; only such
 * doors count. If there are none, there is no flock. The first halves are the rooms that are
 * lighter than `light`, and the others. */
bsp_cluster_tree bsp_cluster_tree_of(bsp_arena *arena, const bsp_vis_layout *maze, heading going,
                                     const double *weights, double light);

/* The sum of its sides. */
static inline double bsp_box_girth(const bsp_box *box)
{
    const bsp_vec3 size = bsp_vec3_sub(box->max, box->min);
    return size.x + size.y + size.z;
}

static inline bsp_vec3 bsp_box_middle(const bsp_box *box)
{
    return bsp_vec3_lerp(box->min, box->max, 0.5);
}

#endif
