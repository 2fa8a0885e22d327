/* The REJECT table: which sectors surely cannot see which. */
#ifndef BSP_TARGETS_DOOM_REJECT_H
#define BSP_TARGETS_DOOM_REJECT_H

#include "formats/doom/tables.h"
#include "targets/doom/tree.h"

/* For a tree of closed loops, with at most BSP_MOST_VIS_CLUSTERS of them. Only one-sided lines
 * block sight, since any floor or ceiling may move. */
bsp_bytes bsp_doom_build_reject(bsp_arena *arena, const bsp_doom_tree *tree,
                                const uint32_t *partners, uint32_t workers);

#endif
