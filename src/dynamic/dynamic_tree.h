/* The dynamic tree: mobile objects, grafted below the leaves of a tree built without them.
 *
 * It keeps a copy of the static level and appends to it. After each change that copy answers
 * queries as it stands, but it is out of order and holds dead records until it is renumbered. */
#ifndef BSP_DYNAMIC_DYNAMIC_TREE_H
#define BSP_DYNAMIC_DYNAMIC_TREE_H

#include "dynamic/emit.h"
#include "dynamic/source_objects.h"
#include "tree/build.h"

typedef struct bsp_dynamic_tree {
    bsp_level level; /* Its arena is the dynamic tree's. */
    bsp_static_tree static_tree;
    const struct bsp_policy *policy;
    BSP_ARRAY(bsp_instance) instances; /* By object. */
    bsp_host_leaf **hosts;             /* By static leaf; NULL until an object comes near. */
    bool *is_ancestor_queued;          /* By static node, during a change. */
} bsp_dynamic_tree;

/* An object that comes, goes or changes. */
typedef struct bsp_move {
    uint32_t object;
    uint32_t mobility;
    bsp_scene *isolated; /* Its geometry, from bsp_isolated_scene_of; NULL if it goes. */
} bsp_move;

/* What a change did, besides adding records. */
typedef struct bsp_delta {
    bsp_change_counts counts;
    bsp_rewritten rewritten;
    bsp_indices faces_gone;
    bsp_indices faces_back; /* Still faces that had gone. */
    const bsp_box *boxes;   /* Around where each moved object now is, in steps. */
    uint32_t box_count;
} bsp_delta;

/* Borrows the static level. */
bsp_dynamic_tree *bsp_dynamic_tree_new(bsp_arena *arena, const bsp_level *static_level,
                                       const bsp_build_options *options);

/* Grafts all the sources' mobile objects, which must fit the grid. The delta lives in the arena. */
bsp_delta bsp_dynamic_tree_add_objects(bsp_dynamic_tree *dynamic, bsp_arena *arena,
                                       const bsp_source_objects *sources);

/* Each object has at most one move. */
bsp_delta bsp_dynamic_tree_change(bsp_dynamic_tree *dynamic, bsp_arena *arena,
                                  const bsp_source_objects *sources, const bsp_move *moves,
                                  uint32_t count);

/* The level as a file holds it. It borrows from the static level and the sources. Returns false
 * only if the static level is damaged. */
bool bsp_dynamic_tree_level(bsp_arena *arena, const bsp_dynamic_tree *dynamic, uint32_t workers,
                            bsp_level *level);

#endif
