/* The boxes around the faces below each node of a level, by which queries cull. */
#ifndef BSP_LEVEL_BOUNDS_H
#define BSP_LEVEL_BOUNDS_H

#include "common/level/level.h"

/* Around the faces held by a child and below it. A node's children have their bounds already. */
bsp_bounds bsp_bounds_below(const bsp_level *level, bsp_child child);

/* Adds the bounds of all the nodes, and sets those of the models. */
void bsp_add_bounds(bsp_level *level);

#endif
