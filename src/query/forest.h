/* The trees of a grid's cells. Each halving of the cells prunes a tree from the one before. */
#ifndef BSP_FOREST_H
#define BSP_FOREST_H

#include "query/grid.h"

/* Halves the cells along their longest axis, and returns that axis. */
int bsp_grid_halve(bsp_grid *grid);

/* Halves a grid of one cell until it has `cells` or its trees take too much memory, and sets the
 * trees and the contents. */
void bsp_grid_plant(bsp_arena *arena, bsp_grid *grid, const bsp_level *level, uint32_t model,
                    const bsp_halfspace *planes, uint32_t cells);

#endif
