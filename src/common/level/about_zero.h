/* Moves a level that is far from the origin to 0 0 0, for formats that store floats. */
#ifndef BSP_LEVEL_ABOUT_ZERO_H
#define BSP_LEVEL_ABOUT_ZERO_H

#include "common/level/level.h"

/* The level as it would be with its grid's origin at 0 0 0: the level itself, if it is there. The
 * result borrows from the level. */
const bsp_level *bsp_level_about_zero(bsp_arena *arena, const bsp_level *level);

#endif
