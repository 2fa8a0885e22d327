/* A grid's cells in finer parts, 4 x 4 x 4 to a cell, each marked if it is all solid or all open.
 * Most of a sealed level is solid, so a few probes of these show most long rays to be blocked. */
#ifndef BSP_QUERY_VOXELS_H
#define BSP_QUERY_VOXELS_H

#include "query/grid.h"

enum { BSP_CELL_SLABS = 4, BSP_SLAB_VOXELS = 16 };

typedef struct bsp_voxels {
    bsp_vec3 origin;
    float scale[4];       /* Voxels per unit, along each axis; then 0. */
    float limit[4];       /* Just short of how many there are; then 0. */
    int y_shift, z_shift; /* From a cell's y or z to its number. */

    /* By cell and then by z. Bit x + 4y is for solid, and BSP_SLAB_VOXELS higher for open. */
    const uint32_t *slabs;
} bsp_voxels;

bsp_voxels bsp_voxels_of(bsp_arena *arena, const bsp_grid *grid, const bsp_halfspace *planes);

/* Takes the marks off all voxels near the box. */
void bsp_voxels_unmark(const bsp_grid *grid, const bsp_box *box, uint32_t *slabs);

#endif
