/* Lighting a .bsp, and writing it with the side files that hold its colours and directions. */
#ifndef BSP_PIPELINE_LIGHT_H
#define BSP_PIPELINE_LIGHT_H

#include "light/light.h"
#include "pipeline/transaction.h"

/* Lights the .bsp and adds it, with its .lit and .lux. Those that it now lacks are removed.
 * `texinfo_flags` is as for bsp_light. */
bsp_status bsp_add_lit_file(bsp_transaction *transaction, const bsp_output *output, bsp_bytes bsp,
                            bsp_bytes texinfo_flags, const bsp_light_options *options,
                            const bsp_warnings *warnings, bsp_light_result *result, bsp_error *err);

/* The same for the file that is at the output, with the .texinfo.json and .content.json beside it.
 */
bsp_status bsp_relight_file(bsp_transaction *transaction, const bsp_output *output,
                            const bsp_light_options *options, const bsp_warnings *warnings,
                            bsp_light_result *result, bsp_error *err);

#endif
