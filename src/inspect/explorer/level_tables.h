/* A level's trees, faces, brushes, entities and PVS, in the tables that level.js reads. */
#ifndef BSP_EXPLORER_LEVEL_TABLES_H
#define BSP_EXPLORER_LEVEL_TABLES_H

#include "common/level/level.h"
#include "inspect/explorer/payload.h"

void bsp_payload_add_level(bsp_payload *payload, const bsp_level *level);

#endif
