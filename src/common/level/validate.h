/* Validation: what must hold before any code may walk a level that came from a file. */
#ifndef BSP_LEVEL_VALIDATE_H
#define BSP_LEVEL_VALIDATE_H

#include "common/level/level.h"

/* Checks indices, flags, numbers and the shape of the trees, but no geometry. */
bsp_status bsp_level_validate(const bsp_level *level, bsp_error *err);

#endif
