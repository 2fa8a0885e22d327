/* The cost model of the auto splitter rule.
 *
 * It estimates in floats, which can make a tree worse but never wrong. */
#ifndef BSP_TREE_SPLITTER_COST_H
#define BSP_TREE_SPLITTER_COST_H

#include "tree/splitter.h"

typedef struct bsp_plane_group_set {
    const bsp_plane *planes;
    const bsp_free_cuts *free_cuts;
    const bsp_policy *policy;
    bsp_plane_group *groups;
    uint32_t count;
    bool has_hints; /* Then only those may split. */
} bsp_plane_group_set;

/* Whether the kind of tree allows the group's plane as a splitter. */
bool bsp_plane_group_may_split(const bsp_plane_group_set *set, bsp_plane_group *group);

/* Returns BSP_NONE if none of the planes that it tried may split. */
bsp_plane_ref bsp_choose_by_cost(const bsp_plane_group_set *set, bsp_arena *scratch);

#endif
