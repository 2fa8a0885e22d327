/* The .pts file that shows a leak in an editor or an engine. */
#ifndef BSP_TOOLS_COMPILE_POINTFILE_H
#define BSP_TOOLS_COMPILE_POINTFILE_H

#include "common/level/level.h"

/* Writes the level's leak beside the output. If it has none, removes the file of an earlier one. */
bsp_status tool_update_pointfile(bsp_arena *scratch, const char *output, const bsp_level *level,
                                 bsp_error *err);

#endif
