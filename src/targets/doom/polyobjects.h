/* Berths: the sectors in which polyobjects start. Engines draw a polyobject as part of one
 * subsector, so a line through its berth would cut off some of it. */
#ifndef BSP_TARGETS_DOOM_POLYOBJECTS_H
#define BSP_TARGETS_DOOM_POLYOBJECTS_H

#include "formats/doom/level.h"

/* For each line, the berth that it bounds, or BSP_NONE. Returns NULL if the level has none. */
const uint32_t *bsp_doom_find_polyobject_sectors(bsp_arena *arena, const bsp_doom_level *level);

#endif
