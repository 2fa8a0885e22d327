/* A bounding volume hierarchy of boxes, to find which of many items lie near a place. */
#ifndef BSP_GEOMETRY_BOX_TREE_H
#define BSP_GEOMETRY_BOX_TREE_H

#include "common/base/array.h"
#include "common/geometry/vec3.h"

typedef struct bsp_box_branch bsp_box_branch;

typedef struct bsp_box_tree {
    const bsp_box_branch *branches;
    uint32_t count;
} bsp_box_tree;

/* Item i has bounds[i]; one whose bounds are empty is left out. */
bsp_box_tree bsp_box_tree_build(bsp_arena *arena, const bsp_bounds *bounds, uint32_t count);

/* Appends the items whose bounds touch the box. Their order depends only on the tree. */
void bsp_box_tree_find(bsp_arena *arena, const bsp_box_tree *tree, const bsp_box *box,
                       bsp_indices *found);

/* Appends the items whose bounds a segment passes within `margin` of, along every axis. */
void bsp_box_tree_find_along(bsp_arena *arena, const bsp_box_tree *tree, bsp_vec3 from, bsp_vec3 to,
                             double margin, bsp_indices *found);

#endif
