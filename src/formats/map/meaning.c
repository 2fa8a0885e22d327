#include "formats/map/meaning.h"

#include "common/base/text.h"

enum quake2_contents {
    Q2_SOLID = 0x1,
    Q2_WINDOW = 0x2,
    Q2_AUX = 0x4,
    Q2_LAVA = 0x8,
    Q2_SLIME = 0x10,
    Q2_WATER = 0x20,
    Q2_MIST = 0x40,
    Q2_PROJECTILE_CLIP = 0x4000,
    Q2_AREA_PORTAL = 0x8000,
    Q2_PLAYER_CLIP = 0x10000,
    Q2_MONSTER_CLIP = 0x20000,
    Q2_ORIGIN = 0x1000000,
    Q2_TRANSLUCENT = 0x10000000
};

enum quake2_surface_flags {
    Q2_SKY = 0x4,
    Q2_BLENDED = 0x10 | 0x20,
    Q2_NO_DRAW = 0x80,
    Q2_HINT = 0x100,
    Q2_SKIP = 0x200,
    Q2_ALPHA_TESTED = 0x2000000
};

static bool mentions(const char *name, const char *word)
{
    for (; *name; name++)
        if (bsp_text_starts_with(name, word))
            return true;
    return false;
}

static bsp_brush_type type_by_name(const char *name, bsp_game_id game)
{
    const char *const leaf = bsp_texture_base_name(name);
    const bool in_folder = leaf != name;
    const bool is_half_life = game == BSP_GAME_HALF_LIFE;
    if (*leaf == '*' || (*leaf == '!' && is_half_life)) {
        if (bsp_text_starts_with(leaf + 1, "lava"))
            return BSP_BRUSH_TYPE_LAVA;
        return bsp_text_starts_with(leaf + 1, "slime") ? BSP_BRUSH_TYPE_SLIME
                                                       : BSP_BRUSH_TYPE_WATER;
    }
    if (in_folder && mentions(name, "liquids/")) {
        if (mentions(leaf, "lava"))
            return BSP_BRUSH_TYPE_LAVA;
        return mentions(leaf, "slime") ? BSP_BRUSH_TYPE_SLIME : BSP_BRUSH_TYPE_WATER;
    }
    if (bsp_text_starts_with(leaf, "sky") ||
        (is_half_life && bsp_text_starts_with(leaf, "env_sky")) ||
        (in_folder && (mentions(name, "skies/") || mentions(name, "sky/"))))
        return BSP_BRUSH_TYPE_SKY;
    return BSP_BRUSH_TYPE_SOLID;
}

static bsp_texture_meaning meaning_by_name(const char *name, bsp_game_id game)
{
    const bsp_texture_meaning *const tool = bsp_tool_texture(game, name);
    if (tool)
        return *tool;
    /* Shaders are not read, so Quake 3's glass is known by its folder, as its skies are. */
    return (bsp_texture_meaning){.type = type_by_name(name, game),
                                 .translucent = game == BSP_GAME_QUAKE3 && mentions(name, "glass/"),
                                 .drawn = true};
}

/* BSP_BRUSH_TYPE_COUNT if the numbers leave it to the name. */
static bsp_brush_type type_by_numbers(uint32_t contents, uint32_t flags)
{
    static const struct {
        uint32_t bits;
        bsp_brush_type type;
    } strongest_first[] = {
        {Q2_WINDOW, BSP_BRUSH_TYPE_FENCE},
        {Q2_LAVA, BSP_BRUSH_TYPE_LAVA},
        {Q2_SLIME, BSP_BRUSH_TYPE_SLIME},
        {Q2_WATER, BSP_BRUSH_TYPE_WATER},
        {Q2_MIST | Q2_AUX, BSP_BRUSH_TYPE_ILLUSIONARY},
        {Q2_PLAYER_CLIP | Q2_MONSTER_CLIP | Q2_PROJECTILE_CLIP, BSP_BRUSH_TYPE_CLIP},
        {Q2_AREA_PORTAL, BSP_BRUSH_TYPE_NOTHING},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(strongest_first) && !(contents & Q2_SOLID); i++)
        if (contents & strongest_first[i].bits)
            return strongest_first[i].type;
    return flags & Q2_SKY ? BSP_BRUSH_TYPE_SKY : BSP_BRUSH_TYPE_COUNT;
}

static uint32_t clips_by_numbers(uint32_t contents)
{
    return (contents & Q2_PLAYER_CLIP ? BSP_CLIP_PLAYERS : 0u) |
           (contents & Q2_MONSTER_CLIP ? BSP_CLIP_MONSTERS : 0u) |
           (contents & Q2_PROJECTILE_CLIP ? BSP_CLIP_PROJECTILES : 0u);
}

bsp_texture_meaning bsp_map_meaning_of(const bsp_map_texdef *texdef, bsp_game_id game)
{
    const uint32_t contents = texdef->numbers.contents & bsp_game_of(game)->contents_bits;
    const uint32_t flags = bsp_game_of(game)->reads_surface_flags ? texdef->numbers.flags : 0;
    if (contents & Q2_ORIGIN)
        return (bsp_texture_meaning){.role = BSP_TEXTURE_ORIGIN, .type = BSP_BRUSH_TYPE_NOTHING};
    if (flags & Q2_HINT)
        return (bsp_texture_meaning){.role = BSP_TEXTURE_HINT, .type = BSP_BRUSH_TYPE_HINT};
    if (flags & Q2_SKIP)
        return (bsp_texture_meaning){.role = BSP_TEXTURE_FILLER, .type = BSP_BRUSH_TYPE_NOTHING};

    bsp_texture_meaning meaning = meaning_by_name(texdef->name, game);
    const bsp_brush_type stated = type_by_numbers(contents, flags);
    if (stated != BSP_BRUSH_TYPE_COUNT) {
        meaning.role = BSP_TEXTURE_CONTENTS;
        meaning.type = stated;
        meaning.clips = clips_by_numbers(contents);
        meaning.two_sided = contents & Q2_MIST;
    }
    meaning.translucent |= (flags & (Q2_BLENDED | Q2_ALPHA_TESTED)) != 0;
    /* Quake 2 flags its sky as undrawn, and draws it all the same. */
    if ((flags & Q2_NO_DRAW) && meaning.type != BSP_BRUSH_TYPE_SKY)
        meaning.drawn = false;
    return meaning;
}

bool bsp_map_asks_for_detail(const bsp_map_texdef *texdef, bsp_game_id game)
{
    return texdef->numbers.contents & bsp_game_of(game)->contents_bits &
           (BSP_CONTENTS_BIT_DETAIL | Q2_TRANSLUCENT);
}
