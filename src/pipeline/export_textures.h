/* Extracts the textures of a .bsp into a WAD. */
#ifndef BSP_PIPELINE_EXPORT_TEXTURES_H
#define BSP_PIPELINE_EXPORT_TEXTURES_H

#include "pipeline/transaction.h"

/* Adds the WAD to the transaction. The gate lets one texture WAD replace another, so this also
 * refuses to replace one that has a texture which the new one lacks. */
bsp_status bsp_add_texture_wad(bsp_transaction *transaction, const bsp_output *output,
                               bsp_bytes bsp, const bsp_warnings *warnings, bsp_error *err);

#endif
