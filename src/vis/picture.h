/* A PVS as a picture. */
#ifndef BSP_VIS_PICTURE_H
#define BSP_VIS_PICTURE_H

#include "common/base/arena.h"

/* A binary PBM in which row a, column b is black if cluster a may see cluster b. */
bsp_bytes bsp_vis_picture(bsp_arena *arena, const uint8_t *rows, uint32_t cluster_count);

#endif
