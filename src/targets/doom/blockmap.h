/* The BLOCKMAP lump: the lines that touch each square of a grid, for collisions. */
#ifndef BSP_TARGETS_DOOM_BLOCKMAP_H
#define BSP_TARGETS_DOOM_BLOCKMAP_H

#include "formats/doom/tables.h"

/* For a binary level with at least one line. Empty if 16-bit offsets cannot reach all its lists. */
bsp_bytes bsp_doom_build_blockmap(bsp_arena *arena, const bsp_doom_level *level);

#endif
