/* Guesses which game a .map file is for. */
#ifndef BSP_FORMATS_MAP_GUESS_H
#define BSP_FORMATS_MAP_GUESS_H

#include "formats/map/document.h"

/* The game that a texture definition points to; Quake if it could be any game's. Of the games that
 * a file's definitions point to, the one that comes last in bsp_game_id is the guess. */
bsp_game_id bsp_map_game_of_texdef(const bsp_map_texdef *texdef);

#endif
