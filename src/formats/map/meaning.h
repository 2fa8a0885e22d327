/* Interprets a brush side's texture name, and its contents and surface flags. */
#ifndef BSP_FORMATS_MAP_MEANING_H
#define BSP_FORMATS_MAP_MEANING_H

#include "formats/map/document.h"

bsp_texture_meaning bsp_map_meaning_of(const bsp_map_texdef *texdef, bsp_game_id game);

/* Whether its numbers make its brush detail. */
bool bsp_map_asks_for_detail(const bsp_map_texdef *texdef, bsp_game_id game);

#endif
