/* A level's trees, faces, brushes, entities and PVS, in the tables that level.js reads. */
#ifndef BSP_EXPLORER_LEVEL_TABLES_H
#define BSP_EXPLORER_LEVEL_TABLES_H

#include "inspect/explorer/payload.h"
#include "inspect/open.h"

void bsp_payload_add_level(bsp_payload *payload, const bsp_inspected *file);

#endif
