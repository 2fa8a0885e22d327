/* Giving a .bsp a PVS from the portal file beside it. */
#ifndef BSP_TOOLS_QUAKE_REVIS_H
#define BSP_TOOLS_QUAKE_REVIS_H

#include "tools/vis/run.h"

typedef struct tool_revised {
    uint32_t clusters, portals;
    bsp_buffer rows;
} tool_revised;

/* `muted` holds bsp_quake_ambients. The output may be the input. */
bsp_status tool_revis(bsp_arena *arena, const char *input, const char *output,
                      const tool_vis_options *options, unsigned muted, tool_revised *result,
                      bsp_error *err);

#endif
