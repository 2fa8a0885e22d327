/* Packs the faces' lightmaps into the .bsp, its BSPX lumps, and the .lit and .lux files. */
#ifndef BSP_LIGHT_STORE_H
#define BSP_LIGHT_STORE_H

#include "light/finish.h"

/* Both arrays go by face. */
bsp_status light_store(const light_job *job, const light_luxel_grid *grids,
                       const light_lightmaps *lightmaps, bsp_light_result *result, bsp_error *err);

#endif
