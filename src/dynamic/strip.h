/* Taking the mobile objects out of a stored level. */
#ifndef BSP_DYNAMIC_STRIP_H
#define BSP_DYNAMIC_STRIP_H

#include "common/level/level.h"

/* Puts back the leaves that the grafts replaced, with nothing rebuilt. The result borrows from the
 * level. Returns false if that is damaged. */
bool bsp_strip(bsp_arena *arena, const bsp_level *level, uint32_t workers, bsp_level *static_level);

#endif
