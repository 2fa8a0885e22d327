/* A bounding volume hierarchy over clusters, split by position and size. */
#ifndef BSP_VIS_CLUSTER_TREE_H
#define BSP_VIS_CLUSTER_TREE_H

#include "vis/graph.h"

typedef struct bsp_cluster_group {
    bsp_box box;
    bsp_bounds bounds;       /* The same in floats. */
    const vis_winding *hull; /* Points, in no order, around all its members' portals. */
    uint32_t hull_count;
    bsp_range members; /* In the tree's order. */
    uint32_t halves;   /* The first of two consecutive groups; 0 for a single cluster. */
    double weight;     /* The sum of its members'. */
} bsp_cluster_group;

typedef struct bsp_cluster_tree {
    BSP_ARRAY(bsp_cluster_group) list; /* The root first; parents before children. */
    bsp_indices order;                 /* Clusters. */
} bsp_cluster_tree;

/* Holds the clusters that have a weight and a portal open in `direction`; only such portals count.
 * The tree is empty if there are none. The root separates the clusters lighter than `light_weight`
 * from the others. */
bsp_cluster_tree bsp_cluster_tree_of(bsp_arena *arena, const vis_graph *graph,
                                     vis_direction direction, const double *weights,
                                     double light_weight);

/* Width plus depth plus height. */
static inline double bsp_box_side_sum(const bsp_box *box)
{
    const bsp_vec3 size = bsp_vec3_sub(box->max, box->min);
    return size.x + size.y + size.z;
}

static inline bsp_vec3 bsp_box_middle(const bsp_box *box)
{
    return bsp_vec3_lerp(box->min, box->max, 0.5);
}

#endif
