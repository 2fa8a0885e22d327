/* The world's tree down to its clusters, in glTF's axes, and the clusters in front of a triangle.
 *
 * The triangles are the source's, not the compiled faces: CSG has cut and merged those, and has
 * never seen what was excluded. So they are filtered down the tree afresh, in doubles. */
#ifndef BSP_TARGETS_MESH_CULLING_CLUSTER_TREE_H
#define BSP_TARGETS_MESH_CULLING_CLUSTER_TREE_H

#include "query/halfspace.h"
#include "targets/mesh/culling/cluster_sets.h"

/* A leaf's index is its cluster. */
typedef struct cull_node {
    bsp_halfspace plane;
    bsp_child children[2];
} cull_node;

typedef struct cull_tree {
    BSP_ARRAY(cull_node) nodes; /* Children come before their parents. */
    bsp_child root;
    /* The level's count of clusters, which stands for all other space. An eye there sees
     * everything, and a triangle beyond the frame is seen from everywhere. */
    uint32_t no_cluster;
    bsp_box frame;
    double tolerance; /* More than snapping and single precision move a point. */
} cull_tree;

cull_tree cull_tree_of(bsp_arena *arena, const bsp_level *level);

uint32_t cull_tree_locate(const cull_tree *tree, bsp_vec3 point);

/* Adds the clusters just in front of a counter-clockwise triangle to the set being gathered. */
void cull_tree_gather(bsp_arena *scratch, const cull_tree *tree, const bsp_vec3 triangle[3],
                      cull_sets *sets);

#endif
