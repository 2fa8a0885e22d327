/* A tree under construction: linked branches that threads can extend independently, and a numbered
 * view of them for walking. */
#ifndef BSP_TREE_WORK_TREE_H
#define BSP_TREE_WORK_TREE_H

#include "common/level/walk.h"
#include "tree/piece.h"

typedef struct bsp_branch bsp_branch;

struct bsp_branch {
    bsp_branch *children; /* Two, or NULL for a leaf. */
    bsp_pieces pieces;    /* In a node's plane; or a leaf's walls; or those yet to be divided. */
    bsp_plane_ref plane;
    uint32_t cluster; /* Whose root this is, or BSP_NONE. */
    bsp_child number; /* In the latest bsp_work_tree. */
    uint8_t contents; /* Of a leaf, from bsp_work_tree_find_contents. */
};

static inline bsp_branch bsp_branch_holding(bsp_pieces pieces)
{
    return (bsp_branch){.pieces = pieces, .cluster = BSP_NONE};
}

/* Numbered as in a level: each tree in turn, front child first. */
typedef struct bsp_work_tree {
    bsp_tree_view view;
    BSP_ARRAY(bsp_node) nodes;
    BSP_ARRAY(bsp_branch *) node_branches;
    BSP_ARRAY(bsp_branch *) leaves;
} bsp_work_tree;

bsp_work_tree bsp_work_tree_of(const bsp_job *job, bsp_arena *arena, bsp_branch *roots,
                               uint32_t count);

static inline bsp_branch *bsp_work_tree_branch(const bsp_work_tree *tree, bsp_child child)
{
    return bsp_is_leaf(child) ? tree->leaves.items[bsp_leaf_index(child)]
                              : tree->node_branches.items[child];
}

/* The leaves below a child, which are consecutive. */
bsp_range bsp_work_tree_leaves_below(const bsp_work_tree *tree, bsp_child child);

/* Sets every leaf's contents from the pieces that play `border_role`, which must be the whole
 * boundary between contents. A tree with none of them has `otherwise` throughout. */
void bsp_work_tree_find_contents(const bsp_work_tree *tree, bsp_arena *scratch,
                                 unsigned border_role, bsp_contents otherwise);

/* Cuts the pieces by the first tree's nodes and adds the parts to the branches that they reach. In
 * a solid tree a part stays at a node whose plane it lies in. */
void bsp_work_tree_insert(const bsp_job *job, bsp_arena *arena, const bsp_work_tree *tree,
                          bsp_tree_kind kind, bsp_pieces pieces);

static inline bsp_child bsp_work_tree_root(const bsp_work_tree *tree)
{
    return tree->view.leaf_parents[0] == BSP_NONE ? BSP_LEAF_BIT : 0;
}

#endif
