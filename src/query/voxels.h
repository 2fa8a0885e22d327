/* A grid's cells in finer parts, 4 x 4 x 4 to a word, each a bit that is set if it is all solid.
 * Most of a sealed level is, so a few looks at these bits show most long rays to be blocked. */
#ifndef BSP_VOXELS_H
#define BSP_VOXELS_H

#include "query/grid.h"

/* By cell, for a grid whose trees are planted. */
const uint64_t *bsp_voxels_of(bsp_arena *arena, const bsp_grid *grid, const bsp_halfspace *planes);

/* True if the segment is found to pass through solid. False proves nothing. */
bool bsp_voxels_block(const bsp_grid *grid, const bsp_vec3 *from, const bsp_vec3 *move);

#endif
