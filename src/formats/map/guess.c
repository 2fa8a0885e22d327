#include "formats/map/guess.h"

#include <string.h>

#include "common/base/text.h"

enum clue {
    SHADERS = 1 << 0,
    FOLDERS = 1 << 1,
    QUAKE2_NUMBERS = 1 << 2,
    HALF_LIFE_NAME = 1 << 3,
    HEXEN2_NUMBER = 1 << 4
};

static bool is_half_life_name(const bsp_map_texdef *texdef)
{
    static const char *const prefixes[] = {"aaatrigger",   "bevelhint",    "boundingbox",
                                           "clipbevel",    "cliphull",     "contentempty",
                                           "contentsolid", "contentwater", "solidhint"};
    for (size_t i = 0; i < BSP_COUNT_OF(prefixes); i++)
        if (bsp_text_starts_with(texdef->name, prefixes[i]))
            return true;
    return texdef->name[0] == '!' && texdef->projection == BSP_MAP_AXES;
}

static unsigned clues_in(const bsp_map_texdef *texdef)
{
    unsigned clues = texdef->number_count == 1 ? HEXEN2_NUMBER : 0;
    if (texdef->numbers.contents != 0 || texdef->numbers.flags != 0)
        clues |= QUAKE2_NUMBERS;
    if (!strchr(texdef->name, '/'))
        return is_half_life_name(texdef) ? clues | HALF_LIFE_NAME : clues;
    const bool is_shader = bsp_text_starts_with(texdef->name, "common/") ||
                           bsp_text_starts_with(texdef->name, "textures/common/");
    return clues | FOLDERS | (is_shader ? SHADERS : 0);
}

bsp_game_id bsp_map_guess_game(const bsp_map_document *document)
{
    unsigned clues = document->patches.count > 0 ? SHADERS : 0;
    for (uint32_t i = 0; i < document->texdefs.count; i++)
        clues |= clues_in(document->texdefs.items[i]);
    if (clues & SHADERS)
        return BSP_GAME_QUAKE3;

    /* Quake 2 has no WADs, so a map that names one needs both of its clues. */
    const char *const wads = bsp_map_value(document, document->entities.items, "wad");
    const unsigned quake2 = clues & (FOLDERS | QUAKE2_NUMBERS);
    if (wads && *wads ? quake2 == (FOLDERS | QUAKE2_NUMBERS) : quake2 != 0)
        return BSP_GAME_QUAKE2;
    if (clues & HALF_LIFE_NAME)
        return BSP_GAME_HALF_LIFE;
    return clues & HEXEN2_NUMBER ? BSP_GAME_HEXEN2 : BSP_GAME_QUAKE;
}
