#include "common/game/tool_textures.h"

#include "common/base/text.h"

typedef struct tool {
    const char *name; /* NULL ends a list. */
    bsp_texture_meaning meaning;
} tool;

#define ASKS(how, what) .role = BSP_TEXTURE_##how, .type = BSP_BRUSH_TYPE_##what
#define CLIP(whom) ASKS(CONTENTS, CLIP), .clips = (whom)
#define CLIP_IN_HULL(hull)                                                                         \
    CLIP(BSP_CLIP_WALKERS), .omitted_hulls = BSP_ALL_CLIP_HULLS & ~(1u << (hull))

/* Quake's. They count in every game, in any folder or in none. */
static const tool everywhere[] = {
    {"antiregion", {ASKS(UNSUPPORTED, NOTHING)}},
    {"bevel", {ASKS(CONTENTS, SOLID), .no_expand = true}},
    {"caulk", {ASKS(FILLER, SOLID)}},
    {"clip", {CLIP(BSP_CLIP_WALKERS)}},
    {"hint", {ASKS(HINT, HINT)}},
    {"hintskip", {ASKS(OVERRIDE, NOTHING)}},
    {"nodraw", {ASKS(FILLER, SOLID)}},
    {"null", {ASKS(CONTENTS, SOLID)}},
    {"origin", {ASKS(ORIGIN, NOTHING)}},
    {"region", {ASKS(UNSUPPORTED, NOTHING)}},
    {"skip", {ASKS(CONTENTS, SOLID)}},
    {"*lavaskip", {ASKS(CONTENTS, LAVA)}},
    {"*slimeskip", {ASKS(CONTENTS, SLIME)}},
    {"*waterskip", {ASKS(CONTENTS, WATER)}},
    {0},
};

/* The later games keep their textures in folders. These count in every game, but only in one. */
static const tool in_folders[] = {
    {"antiportal", {ASKS(FILLER, NOTHING)}},
    {"areaportal", {ASKS(CONTENTS, NOTHING)}},
    {"botclip", {CLIP(BSP_CLIP_BOTS), .omitted_hulls = BSP_ALL_CLIP_HULLS}},
    {"clip_mon", {CLIP(BSP_CLIP_MONSTERS)}},
    {"clip_player", {CLIP(BSP_CLIP_PLAYERS)}},
    {"clusterportal", {ASKS(CONTENTS, NOTHING)}},
    {"cushion", {CLIP(BSP_CLIP_WALKERS | BSP_CLIP_PROJECTILES)}},
    {"donotenter", {ASKS(CONTENTS, NOTHING)}},
    {"full_clip", {CLIP(BSP_CLIP_WALKERS)}},
    {"fullclip", {CLIP(BSP_CLIP_WALKERS)}},
    {"ladderclip", {CLIP(BSP_CLIP_PLAYERS)}},
    {"lightgrid", {ASKS(CONTENTS, NOTHING)}},
    {"missileclip", {CLIP(BSP_CLIP_PROJECTILES)}},
    {"monster_clip", {CLIP(BSP_CLIP_MONSTERS)}},
    {"monsterclip", {CLIP(BSP_CLIP_MONSTERS)}},
    {"nodrawnonsolid", {ASKS(FILLER, NOTHING)}},
    {"nodrop", {ASKS(CONTENTS, NOTHING)}},
    {"player_clip", {CLIP(BSP_CLIP_PLAYERS)}},
    {"playerclip", {CLIP(BSP_CLIP_PLAYERS)}},
    {"slick", {CLIP(BSP_CLIP_WALKERS | BSP_CLIP_PROJECTILES)}},
    {"trigger", {ASKS(TRIGGER, NOTHING)}},
    {"visportal", {ASKS(CONTENTS, NOTHING)}},
    {"weapclip", {CLIP(BSP_CLIP_WALKERS | BSP_CLIP_PROJECTILES)}},
    {0},
};

/* As VHLT has them. */
static const tool half_life[] = {
    {"aaatrigger", {ASKS(CONTENTS, SOLID)}},
    {"bevel", {ASKS(FILLER, SOLID), .no_expand = true}},
    {"bevelhint", {ASKS(FILLER, SOLID), .no_expand = true}},
    {"boundingbox", {ASKS(UNSUPPORTED, NOTHING)}},
    {"clipbevel", {CLIP(BSP_CLIP_WALKERS), .no_expand = true}},
    {"clipbevelbrush", {CLIP(BSP_CLIP_WALKERS), .no_expand = true}},
    {"cliphull1", {CLIP_IN_HULL(1)}},
    {"cliphull2", {CLIP_IN_HULL(2)}},
    {"cliphull3", {CLIP_IN_HULL(3)}},
    {"contentempty", {ASKS(OVERRIDE, ILLUSIONARY)}},
    {"contentsky", {ASKS(OVERRIDE, SKY)}},
    {"contentsolid", {ASKS(OVERRIDE, SOLID)}},
    {"contentwater", {ASKS(OVERRIDE, WATER)}},
    {"noclip", {ASKS(FILLER, SOLID), .omitted_hulls = BSP_ALL_CLIP_HULLS}},
    {"null", {ASKS(FILLER, SOLID)}},
    {"skip", {ASKS(OVERRIDE, ILLUSIONARY)}},
    {"solidhint", {ASKS(FILLER, SOLID)}},
    {"splitface", {ASKS(OVERRIDE, NOTHING)}},
    {"!lavaskip", {ASKS(CONTENTS, LAVA)}},
    {"!slimeskip", {ASKS(CONTENTS, SLIME)}},
    {"!waterskip", {ASKS(CONTENTS, WATER)}},
    {0},
};

/* A flag marks the skip that stands for nothing. Without it, skip is like caulk. */
static const tool quake2[] = {
    {"hintskip", {ASKS(FILLER, NOTHING)}},
    {"skip", {ASKS(FILLER, SOLID)}},
    {0},
};

/* As the game's common.shader has them. */
static const tool quake3[] = {
    {"hintskip", {ASKS(FILLER, NOTHING)}},
    {"nodraw", {ASKS(FILLER, NOTHING), .translucent = true}},
    {"nodrawnonsolid", {ASKS(FILLER, NOTHING), .translucent = true}},
    {"skip", {ASKS(FILLER, NOTHING)}},
    {0},
};

static const bsp_texture_meaning *find(const tool *list, const char *name)
{
    for (; list && list->name; list++)
        if (bsp_text_equal(name, list->name))
            return &list->meaning;
    return NULL;
}

const bsp_texture_meaning *bsp_tool_texture(bsp_game_id game, const char *name)
{
    static const tool *const by_game[BSP_GAME_COUNT] = {
        [BSP_GAME_HALF_LIFE] = half_life, [BSP_GAME_QUAKE2] = quake2, [BSP_GAME_QUAKE3] = quake3};
    const char *const leaf = bsp_texture_base_name(name);
    const bsp_texture_meaning *found = find(by_game[game], leaf);
    if (!found && leaf != name)
        found = find(in_folders, leaf);
    return found ? found : find(everywhere, leaf);
}
