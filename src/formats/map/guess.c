#include "formats/map/guess.h"

#include <string.h>

#include "common/base/text.h"

bsp_game_id bsp_map_game_of_texdef(const bsp_map_texdef *texdef)
{
    if (bsp_text_starts_with(texdef->name, "common/"))
        return BSP_GAME_QUAKE3;
    if (texdef->number_count >= 2 || strchr(texdef->name, '/'))
        return BSP_GAME_QUAKE2;
    if (texdef->name[0] == '!' && texdef->projection == BSP_MAP_AXES)
        return BSP_GAME_HALF_LIFE;
    return texdef->number_count == 1 ? BSP_GAME_HEXEN2 : BSP_GAME_QUAKE;
}
