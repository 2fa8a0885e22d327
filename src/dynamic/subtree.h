/* The dynamic subtrees that hold mobile objects below a leaf of the static tree. They are solid
 * trees whatever the level's kind, so every piece lies on a node. */
#ifndef BSP_DYNAMIC_SUBTREE_H
#define BSP_DYNAMIC_SUBTREE_H

#include "dynamic/instance.h"

/* Pieces of lower rank become splitters first. The order is by mobility, then helper planes before
 * other pieces, then by the object's latest edit. */
typedef uint64_t bsp_rank;

typedef struct bsp_dyn_node bsp_dyn_node;

struct bsp_dyn_node {
    bsp_dyn_node *children; /* Two, or NULL for a leaf. */
    bsp_pieces pieces;      /* In a node's plane. */
    bsp_pieces waiting;     /* Only during a change: those yet to be divided. */
    bsp_rank rank;          /* The least of its pieces'. */
    bsp_plane_ref plane;
    bool fixed;              /* A wall of a static sector. Its one piece is its whole section. */
    uint8_t static_contents; /* The contents of the static scene in its cell. */
    uint8_t contents;        /* Of a leaf. */

    /* Only during a change. */
    bool reached; /* Something may be different at it or below. */
    bool altered; /* Its pieces or its cell changed, which affects all the leaves below. */

    /* Its records in the level. */
    bsp_child record;                   /* Or BSP_NONE. */
    bsp_range faces;                    /* That it holds. */
    const bsp_polygon *const *outlines; /* Of those faces. */
};

typedef BSP_ARRAY(bsp_dyn_node *) bsp_dyn_nodes;

/* What a change did to the tree. */
typedef struct bsp_change_counts {
    uint32_t nodes_rebuilt;      /* Made anew. */
    uint32_t nodes_kept;         /* That lost pieces and stayed. */
    uint32_t nodes_spliced;      /* Taken out with no rebuilding. */
    uint32_t fragments_rejoined; /* Pairs. */
} bsp_change_counts;

/* What one change works with. */
typedef struct bsp_update_context {
    bsp_job job;
    const struct bsp_policy *policy;
    const bsp_instance *instances; /* By object. */
    bsp_arena *keep;               /* For nodes and their pieces. */
    bsp_worker worker;             /* Its `keep` arena lasts for the change. */
    bsp_change_counts counts;
    bsp_indices faces_gone;
} bsp_update_context;

static inline bsp_dyn_node bsp_dyn_node_leaf(uint8_t static_contents)
{
    return (bsp_dyn_node){
        .static_contents = static_contents, .reached = true, .altered = true, .record = BSP_NONE};
}

/* The node and those below it, or only those that were reached, each before its children. */
bsp_dyn_nodes bsp_subtree_nodes(bsp_arena *arena, bsp_dyn_node *root, bool only_reached);

/* Notes that the faces that it holds are no longer in the tree. */
void bsp_dyn_node_drop_faces(bsp_update_context *update, bsp_dyn_node *node);

/* A change takes these steps, in this order. */

/* Marks the nodes whose cells may meet the box. */
void bsp_subtree_mark(bsp_update_context *update, bsp_dyn_node *root, const bsp_box *box);

/* Removes from the marked nodes the pieces of objects that have moved or gone. */
void bsp_subtree_remove_stale(bsp_update_context *update, bsp_dyn_node *root);

/* Sends a piece down until it lies in a node's plane, or must wait at a leaf or at a node that it
 * outranks. Takes the piece over. */
void bsp_subtree_insert(bsp_update_context *update, bsp_dyn_node *root, bsp_piece *piece);

/* Rebuilds the highest nodes that have pieces waiting or have lost all their own. */
void bsp_subtree_rebuild(bsp_update_context *update, bsp_dyn_node *root);

static inline bool bsp_side_has(bsp_side side, uint32_t half)
{
    return side & (half == BSP_FRONT ? BSP_SIDE_FRONT : BSP_SIDE_BACK);
}

#endif
