/* What only a .bsp holds, in the explorer's tables: clip hulls, textures and lightmaps. */
#ifndef BSP_EXPLORER_QUAKE_TABLES_H
#define BSP_EXPLORER_QUAKE_TABLES_H

#include "common/game/game.h"
#include "formats/bsp/decoded.h"
#include "inspect/explorer/payload.h"

void bsp_payload_add_hulls(bsp_payload *payload, const bsp_quake_file *file, const bsp_game *game);

#endif
