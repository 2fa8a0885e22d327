/* Choosing the line that divides a set of segs. */
#ifndef BSP_TARGETS_DOOM_SPLITTER_H
#define BSP_TARGETS_DOOM_SPLITTER_H

#include "targets/doom/tree.h"

/* A seg yet to be placed. The two sides of a line stay one until a splitter runs along them. */
typedef struct bsp_pending_seg {
    bsp_seg seg;
    uint32_t sides; /* 1, or 2 if the line's other side goes with it. */
} bsp_pending_seg;

typedef struct bsp_doom_splitter_search {
    const bsp_doom_tree *tree;
    const bsp_build_options *options;
    bool whole_units;
    const uint32_t *polyobject_sectors; /* See bsp_doom_find_polyobject_sectors. */
} bsp_doom_splitter_search;

/* Returns the seg whose line to divide by, or NULL if the set is convex. */
const bsp_pending_seg *bsp_doom_choose_splitter(const bsp_doom_splitter_search *search,
                                                bsp_arena *scratch, const bsp_pending_seg *items,
                                                uint32_t count);

#endif
