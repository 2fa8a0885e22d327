/* Which nodes and leaves of a level a .bsp has, and their numbers there. A portal file must agree.
 *
 * Solid leaves are all leaf 0, except those that faces look into, as they do within a fence. A
 * node with nothing but leaf 0 below it is leaf 0 too. */
#ifndef BSP_TARGETS_QUAKE_NUMBERING_H
#define BSP_TARGETS_QUAKE_NUMBERING_H

#include "common/level/level.h"

typedef struct bsp_quake_numbering {
    int32_t *nodes;     /* By node of the level: its number, or -1 for leaf 0. */
    uint32_t *leaves;   /* By leaf of the level. */
    int32_t *headnodes; /* By model. One whose root is a leaf gets a node of its own. */
    uint32_t node_count, leaf_count;
    /* For the world's leaves from leaf 1 on: the level's cluster, or BSP_NONE within sky. */
    bsp_indices clusters;
} bsp_quake_numbering;

/* For a level with a solid tree. */
bsp_quake_numbering bsp_quake_number(bsp_arena *arena, const bsp_level *level);

/* As a node of the .bsp has it. */
static inline int32_t bsp_quake_number_of(const bsp_quake_numbering *numbering, bsp_child child)
{
    return bsp_is_leaf(child) ? -1 - (int32_t)numbering->leaves[bsp_leaf_index(child)]
                              : numbering->nodes[child];
}

#endif
