/* The clip hulls of a .bsp, in the tables that shapes.js reads. */
#ifndef BSP_EXPLORER_HULL_TABLES_H
#define BSP_EXPLORER_HULL_TABLES_H

#include "common/game/game.h"
#include "formats/bsp/decoded.h"
#include "inspect/explorer/payload.h"

void bsp_payload_add_hulls(bsp_payload *payload, const bsp_quake_file *file, const bsp_game *game);

#endif
