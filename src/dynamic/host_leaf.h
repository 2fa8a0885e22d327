/* Plots: the open leaves of the still tree, as places for twigs to grow. */
#ifndef BSP_DYNAMIC_HOST_LEAF_H
#define BSP_DYNAMIC_HOST_LEAF_H

#include "common/level/walk.h"
#include "dynamic/subtree.h"

/* A part of what a leaf lists. In a solid tree the number is a face's. In a sector tree, whose
 * faces are made in the leaves, it is a surface's. */
typedef struct bsp_patch {
    const bsp_polygon *polygon;
    uint32_t number;
} bsp_patch;

typedef BSP_ARRAY(bsp_patch) bsp_patches;

typedef struct bsp_host_leaf {
    uint32_t leaf;
    bsp_dyn_node root;     /* In a sector it starts as a chain of the walls. */
    bsp_indices residents; /* The objects whose boxes reach it. */
    bsp_child shown;       /* What stands in the leaf's place: itself, or the root's record. */
    bool in_change;

    bool has_patches;
    bsp_patches patches; /* The still faces that look into it, within its cell. */
} bsp_host_leaf;

/* The still level, with its planes where they now are. */
typedef struct bsp_static_tree {
    const bsp_level *level;
    bsp_tree_view tree;
} bsp_static_tree;

bsp_host_leaf *bsp_host_leaf_new(bsp_update_context *season, const bsp_static_tree *ground,
                                 uint32_t leaf);

/* Spreads `altered` to what lies below, and sets the contents of the leaves that were reached. */
void bsp_host_leaf_survey(bsp_update_context *season, const bsp_static_tree *ground,
                          bsp_host_leaf *plot);

/* Whether no mobile object makes any difference to it. */
bool bsp_host_leaf_is_bare(const bsp_host_leaf *plot);

bsp_patches bsp_host_leaf_patches(bsp_update_context *season, const bsp_static_tree *ground,
                                  bsp_host_leaf *plot);

#endif
