/* Maps each leaf of a plan to its source object, which in Doom is its sector. That is the object
 * of the first line that faces into the leaf. */
#ifndef BSP_QUERY_REGIONS_H
#define BSP_QUERY_REGIONS_H

#include "common/level/level.h"

/* By leaf: an object, or BSP_NONE. NULL if the level is no plan. */
const uint32_t *bsp_plan_regions(bsp_arena *arena, const bsp_level *level);

#endif
