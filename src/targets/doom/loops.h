/* Subsectors as closed loops, which GL nodes and REJECT need. */
#ifndef BSP_TARGETS_DOOM_LOOPS_H
#define BSP_TARGETS_DOOM_LOOPS_H

#include "targets/doom/tree.h"

/* Replaces each subsector's segs by its whole outline, clockwise, with minisegs where it has no
 * wall. Segs are cut wherever a neighbour's are. Returns for each the seg on its other side, or
 * BSP_NONE. */
const uint32_t *bsp_doom_close_loops(bsp_arena *arena, bsp_doom_tree *tree);

#endif
