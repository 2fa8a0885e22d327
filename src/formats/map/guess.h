/* Guesses which game a .map file is for. */
#ifndef BSP_FORMATS_MAP_GUESS_H
#define BSP_FORMATS_MAP_GUESS_H

#include "formats/map/document.h"

/* The document's texdefs, patches and worldspawn are the evidence. Without any, it is Quake. */
bsp_game_id bsp_map_guess_game(const bsp_map_document *document);

#endif
