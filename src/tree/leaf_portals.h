/* Leaf portals: the convex areas over which two leaves of a work tree touch. */
#ifndef BSP_TREE_LEAF_PORTALS_H
#define BSP_TREE_LEAF_PORTALS_H

#include "tree/work_tree.h"

typedef struct bsp_leaf_portal {
    const bsp_polygon *polygon;
    uint32_t leaves[2]; /* In front of it, and behind. */
    uint32_t node;      /* In whose plane it lies. */
} bsp_leaf_portal;

typedef BSP_ARRAY(bsp_leaf_portal) bsp_leaf_portals;

/* Between the open leaves of a tree of the structure, within the frame, ordered by node. In a
 * sector tree they end at the leaves' borders. */
bsp_leaf_portals bsp_find_leaf_portals(const bsp_job *job, bsp_arena *arena,
                                       const bsp_work_tree *tree, const bsp_frame *frame);

/* For each node of a solid tree, a part of one portal, between leaves of any contents. These are
 * just enough to join every leaf to every other. */
bsp_leaf_portals bsp_find_spanning_portals(const bsp_job *job, bsp_arena *arena,
                                           const bsp_work_tree *tree, const bsp_frame *frame);

/* The portals of each leaf. */
typedef struct bsp_leaf_graph {
    const bsp_leaf_portal *portals;
    uint32_t *starts; /* Leaf i's links run from starts[i] to starts[i + 1]. */
    uint32_t *links;  /* Twice the portal's number, plus the side that the leaf is on. */
} bsp_leaf_graph;

bsp_leaf_graph bsp_leaf_graph_of(bsp_arena *arena, const bsp_leaf_portals *portals,
                                 uint32_t leaf_count);

static inline uint32_t bsp_leaf_across(const bsp_leaf_graph *graph, uint32_t link)
{
    return graph->portals[link / 2].leaves[link % 2 ^ 1];
}

#endif
