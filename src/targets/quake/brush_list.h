/* The BSPX lump BRUSHLIST, with which an engine can collide boxes of any size. */
#ifndef BSP_TARGETS_QUAKE_BRUSH_LIST_H
#define BSP_TARGETS_QUAKE_BRUSH_LIST_H

#include "targets/quake/tables.h"

void bsp_quake_add_brush_list(bsp_quake_tables *tables);

#endif
