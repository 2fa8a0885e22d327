/* Choosing the line that divides a set of segs. */
#ifndef BSP_DOOM_CHOOSER_H
#define BSP_DOOM_CHOOSER_H

#include "doom/tree.h"

/* A seg yet to be placed. The two sides of a line stay one until a splitter runs along them. */
typedef struct bsp_span {
    bsp_seg seg;
    uint32_t sides; /* 1, or 2 if the line's other side goes with it. */
} bsp_span;

typedef struct bsp_chooser {
    const bsp_doom_tree *tree;
    const bsp_build_options *options;
    bool whole_units;
    const uint32_t *line_berths; /* See bsp_doom_find_berths. */
} bsp_chooser;

/* Returns the span whose line to divide by, or NULL if the spans are convex. */
const bsp_span *bsp_choose_line(const bsp_chooser *chooser, bsp_arena *scratch,
                                const bsp_span *spans, uint32_t count);

#endif
