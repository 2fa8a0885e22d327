/* The regions of a plan. A leaf's region is the object of the first line that faces into it,
 * which in a Doom level has the number of the sector. */
#ifndef BSP_QUERY_REGIONS_H
#define BSP_QUERY_REGIONS_H

#include "common/level/level.h"

/* By leaf: an object, or BSP_NONE. NULL if the level is no plan. */
const uint32_t *bsp_plan_regions(bsp_arena *arena, const bsp_level *level);

#endif
