/* Host leaves: the open leaves of the static tree, each of which may hold a dynamic subtree. */
#ifndef BSP_DYNAMIC_HOST_LEAF_H
#define BSP_DYNAMIC_HOST_LEAF_H

#include "common/level/walk.h"
#include "dynamic/subtree.h"

/* The part of a face that lies in one leaf. In a solid tree the number is a face's. In a sector
 * tree, whose faces are made in the leaves, it is a surface's. */
typedef struct bsp_face_part {
    const bsp_polygon *polygon;
    uint32_t number;
} bsp_face_part;

typedef BSP_ARRAY(bsp_face_part) bsp_face_parts;

typedef struct bsp_host_leaf {
    uint32_t leaf;
    bsp_dyn_node root;   /* In a sector it starts as a chain of the walls. */
    bsp_indices objects; /* The objects whose boxes reach it. */
    bsp_child stand_in;  /* What stands in the leaf's place: itself, or the root's record. */
    bool in_change;

    bool has_face_parts;
    bsp_face_parts face_parts; /* The static faces that look into it, within its cell. */
} bsp_host_leaf;

/* The static level. The view's planes follow the dynamic level's array as that grows. */
typedef struct bsp_static_tree {
    const bsp_level *level;
    bsp_tree_view tree;
} bsp_static_tree;

bsp_host_leaf *bsp_host_leaf_new(bsp_update_context *update, const bsp_static_tree *static_tree,
                                 uint32_t leaf);

/* Spreads `altered` to what lies below, and sets the contents of the leaves that were reached. */
void bsp_host_leaf_update_contents(bsp_update_context *update, const bsp_static_tree *static_tree,
                                   bsp_host_leaf *host);

/* Whether no mobile object makes any difference to it. */
bool bsp_host_leaf_is_unaffected(const bsp_host_leaf *host);

bsp_face_parts bsp_host_leaf_face_parts(bsp_update_context *update,
                                        const bsp_static_tree *static_tree, bsp_host_leaf *host);

#endif
