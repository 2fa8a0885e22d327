/* A log of the candidate planes at each split, for the tree explorer. */
#ifndef BSP_TREE_SPLIT_LOG_H
#define BSP_TREE_SPLIT_LOG_H

#include "common/geometry/plane.h"

typedef struct bsp_split_candidate {
    bsp_plane plane;
    uint32_t front, back, across; /* Pieces for the weights rule; plane groups for the auto rule. */
    double score;                 /* NaN if the rule did not weigh it. */
} bsp_split_candidate;

/* Nodes have no numbers yet while they are made, so the addresses of their branches link them. */
typedef struct bsp_split_step {
    uintptr_t branch, children[2];
    bsp_plane splitter;
    bsp_range candidates;
} bsp_split_step;

/* Only for a build with one worker. The first step is at the world's root, if that is a node. */
typedef struct bsp_split_log {
    bsp_arena *arena;
    BSP_ARRAY(bsp_split_step) steps;
    BSP_ARRAY(bsp_split_candidate) candidates;
} bsp_split_log;

#endif
