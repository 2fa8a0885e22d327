/* Giving a .bsp a PVS from the portal file beside it. */
#ifndef BSP_TOOLS_QUAKE_REVIS_H
#define BSP_TOOLS_QUAKE_REVIS_H

#include "tools/vis/run.h"

/* Adds the new .bsp to the transaction. `muted` holds bsp_quake_ambients. The output may be the
 * input, and the options must have a driver. */
bsp_status tool_revis(bsp_transaction *transaction, const char *input, const bsp_output *output,
                      const bsp_pvs_options *options, unsigned muted, tool_vis_result *result,
                      bsp_error *err);

#endif
