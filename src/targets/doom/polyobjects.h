/* The sectors in which polyobjects start. Engines draw a polyobject as part of one subsector, so a
 * partition line through its sector would cut off some of it. */
#ifndef BSP_TARGETS_DOOM_POLYOBJECTS_H
#define BSP_TARGETS_DOOM_POLYOBJECTS_H

#include "formats/doom/level.h"

/* For each line, the polyobject sector that it bounds, or BSP_NONE. NULL if there are none. */
const uint32_t *bsp_doom_find_polyobject_sectors(bsp_arena *arena, const bsp_doom_level *level);

#endif
