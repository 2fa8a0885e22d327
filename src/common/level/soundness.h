/* What must hold before any code may walk a level that came from a file. */
#ifndef BSP_SOUNDNESS_H
#define BSP_SOUNDNESS_H

#include "common/level/level.h"

/* Checks indices, flags, numbers and the shape of the trees, but no geometry. */
bsp_status bsp_level_check_soundness(const bsp_level *level, bsp_error *err);

#endif
