#include "formats/map/contents.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/text.h"

enum quake2_contents {
    Q2_SOLID = 0x1,
    Q2_WINDOW = 0x2,
    Q2_AUX = 0x4,
    Q2_LAVA = 0x8,
    Q2_SLIME = 0x10,
    Q2_WATER = 0x20,
    Q2_MIST = 0x40,
    Q2_AREA_PORTAL = 0x8000,
    Q2_PLAYER_CLIP = 0x10000,
    Q2_MONSTER_CLIP = 0x20000,
    Q2_ORIGIN = 0x1000000,
    Q2_DETAIL = 0x8000000
};

enum quake2_surface_flags {
    Q2_SKY = 0x4,
    Q2_TRANSLUCENT = 0x10 | 0x20,
    Q2_NO_DRAW = 0x80,
    Q2_HINT = 0x100,
    Q2_SKIP = 0x200
};

/* A hint brush with no hint faces has no effect at all. */
#define NOTHING BSP_BRUSH_TYPE_HINT

typedef struct tool {
    const char *name;
    bsp_map_role role;
    bsp_brush_type type;
} tool;

/* Textures that are never drawn. These count in any folder, or in none. */
static const tool tools[] = {
    {"bevel", BSP_MAP_ROLE_SKIP, BSP_BRUSH_TYPE_SOLID},
    {"caulk", BSP_MAP_ROLE_FILLER, BSP_BRUSH_TYPE_SOLID},
    {"clip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"hint", BSP_MAP_ROLE_HINT, BSP_BRUSH_TYPE_HINT},
    {"hintskip", BSP_MAP_ROLE_FILLER, NOTHING},
    {"nodraw", BSP_MAP_ROLE_FILLER, BSP_BRUSH_TYPE_SOLID},
    {"null", BSP_MAP_ROLE_SKIP, BSP_BRUSH_TYPE_SOLID},
    {"origin", BSP_MAP_ROLE_ORIGIN, NOTHING},
    {"skip", BSP_MAP_ROLE_SKIP, BSP_BRUSH_TYPE_SOLID},
    {"*lavaskip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_LAVA},
    {"*slimeskip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_SLIME},
    {"*waterskip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_WATER},
};

/* These count only in a folder, as the later games have them, and come first there. */
static const tool tools_in_folders[] = {
    {"antiportal", BSP_MAP_ROLE_FILLER, NOTHING},
    {"areaportal", BSP_MAP_ROLE_CONTENTS, NOTHING},
    {"botclip", BSP_MAP_ROLE_CONTENTS, NOTHING},
    {"clusterportal", BSP_MAP_ROLE_CONTENTS, NOTHING},
    {"cushion", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"donotenter", BSP_MAP_ROLE_CONTENTS, NOTHING},
    {"full_clip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"fullclip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"ladderclip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"lightgrid", BSP_MAP_ROLE_CONTENTS, NOTHING},
    {"missileclip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"monster_clip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"monsterclip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"nodrawnonsolid", BSP_MAP_ROLE_FILLER, NOTHING},
    {"nodrop", BSP_MAP_ROLE_CONTENTS, NOTHING},
    {"player_clip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"playerclip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"skip", BSP_MAP_ROLE_FILLER, NOTHING},
    {"slick", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
    {"trigger", BSP_MAP_ROLE_TRIGGER, NOTHING},
    {"visportal", BSP_MAP_ROLE_CONTENTS, NOTHING},
    {"weapclip", BSP_MAP_ROLE_CONTENTS, BSP_BRUSH_TYPE_CLIP},
};

static const tool *find_tool(const tool *table, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (bsp_text_equal(name, table[i].name))
            return &table[i];
    return NULL;
}

static bool mentions(const char *name, const char *word)
{
    for (; *name; name++)
        if (bsp_text_starts_with(name, word))
            return true;
    return false;
}

static bsp_brush_type type_by_name(const bsp_map_texdef *texdef)
{
    const char *const name = texdef->name;
    const char *const leaf = bsp_path_name(name);
    const bool in_folder = leaf != name;
    const bool half_life_liquid = *leaf == '!' && texdef->projection == BSP_MAP_AXES;
    if (*leaf == '*' || half_life_liquid) {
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
        (in_folder && (mentions(name, "skies/") || mentions(name, "sky/"))))
        return BSP_BRUSH_TYPE_SKY;
    return BSP_BRUSH_TYPE_SOLID;
}

static bsp_map_meaning meaning_by_name(const bsp_map_texdef *texdef)
{
    const char *const leaf = bsp_path_name(texdef->name);
    const tool *found = NULL;
    if (leaf != texdef->name)
        found = find_tool(tools_in_folders, BSP_COUNT_OF(tools_in_folders), leaf);
    if (!found)
        found = find_tool(tools, BSP_COUNT_OF(tools), leaf);
    if (found)
        return (bsp_map_meaning){found->role, found->type, .drawn = false};
    return (bsp_map_meaning){BSP_MAP_ROLE_CONTENTS, type_by_name(texdef), .drawn = true};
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
        {Q2_PLAYER_CLIP | Q2_MONSTER_CLIP, BSP_BRUSH_TYPE_CLIP},
        {Q2_AREA_PORTAL, NOTHING},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(strongest_first) && !(contents & Q2_SOLID); i++)
        if (contents & strongest_first[i].bits)
            return strongest_first[i].type;
    if (flags & Q2_SKY)
        return BSP_BRUSH_TYPE_SKY;
    return flags & Q2_TRANSLUCENT ? BSP_BRUSH_TYPE_FENCE : BSP_BRUSH_TYPE_COUNT;
}

bsp_map_meaning bsp_map_meaning_of(const bsp_map_texdef *texdef, bool uses_shaders)
{
    const uint32_t flags = uses_shaders ? 0 : texdef->numbers.flags;
    if (texdef->numbers.contents & Q2_ORIGIN)
        return (bsp_map_meaning){BSP_MAP_ROLE_ORIGIN, NOTHING, .drawn = false};
    if (flags & Q2_HINT)
        return (bsp_map_meaning){BSP_MAP_ROLE_HINT, BSP_BRUSH_TYPE_HINT, .drawn = false};
    if (flags & Q2_SKIP)
        return (bsp_map_meaning){BSP_MAP_ROLE_FILLER, NOTHING, .drawn = false};

    bsp_map_meaning meaning = meaning_by_name(texdef);
    /* Quake 2 has a flag for the skip that stands for nothing. Without it, skip is as caulk. */
    if (!uses_shaders && bsp_text_equal(bsp_path_name(texdef->name), "skip"))
        meaning.type = BSP_BRUSH_TYPE_SOLID;
    const bsp_brush_type stated = type_by_numbers(texdef->numbers.contents, flags);
    if (stated != BSP_BRUSH_TYPE_COUNT) {
        meaning.role = BSP_MAP_ROLE_CONTENTS;
        meaning.type = stated;
    }
    /* Quake 2 flags its sky as undrawn, and draws it all the same. */
    if ((flags & Q2_NO_DRAW) && meaning.type != BSP_BRUSH_TYPE_SKY)
        meaning.drawn = false;
    return meaning;
}

bsp_map_class bsp_map_class_of(const bsp_map_document *document, const bsp_map_entity *entity,
                               const char *classname)
{
    static const struct {
        const char *name;
        bsp_brush_type solid;
    } merging[] = {
        {"worldspawn", BSP_BRUSH_TYPE_SOLID},
        {"func_group", BSP_BRUSH_TYPE_SOLID},
        {"func_detail", BSP_BRUSH_TYPE_DETAIL},
        {"func_detail_wall", BSP_BRUSH_TYPE_DETAIL_WALL},
        {"func_detail_fence", BSP_BRUSH_TYPE_FENCE},
        {"func_detail_illusionary", BSP_BRUSH_TYPE_ILLUSIONARY},
        {"func_illusionary_visblocker", BSP_BRUSH_TYPE_VISBLOCKER},
    };
    bsp_map_class class = {.solid = BSP_BRUSH_TYPE_SOLID,
                           .mirrors_inside = bsp_map_is_set(document, entity, "_mirrorinside"),
                           .keeps_faces = bsp_map_is_set(document, entity, "_noclipfaces")};
    for (size_t i = 0; i < BSP_COUNT_OF(merging) && !class.merges; i++) {
        class.merges = bsp_text_equal(classname, merging[i].name);
        if (class.merges)
            class.solid = merging[i].solid;
    }
    return class;
}

/* The first side of the highest priority decides the brush's type. */
static int priority_of(const bsp_map_meaning *meaning, bool has_hint)
{
    enum { LEAST, HINT, FULL };
    switch (meaning->role) {
    case BSP_MAP_ROLE_FILLER:
        return LEAST;
    case BSP_MAP_ROLE_SKIP:
        return has_hint ? LEAST : FULL;
    case BSP_MAP_ROLE_HINT:
        return HINT;
    default:
        return FULL;
    }
}

static bool clash(const bsp_map_meaning *a, const bsp_map_meaning *b)
{
    return a->type != b->type && a->role == BSP_MAP_ROLE_CONTENTS && b->role == a->role &&
           (bsp_brush_type_is_liquid(a->type) || bsp_brush_type_is_liquid(b->type));
}

bsp_map_brush_kind bsp_map_classify_brush(const bsp_map_class *class, const bsp_map_brush *brush)
{
    bool has_hint = false;
    bool is_detail = false;
    for (uint32_t i = 0; i < brush->face_count; i++) {
        has_hint |= brush->faces[i].texdef->meaning.role == BSP_MAP_ROLE_HINT;
        is_detail |= (brush->faces[i].texdef->numbers.contents & Q2_DETAIL) != 0;
    }
    bsp_map_meaning deciding = {BSP_MAP_ROLE_FILLER, BSP_BRUSH_TYPE_SOLID, .drawn = false};
    bool mixed = false;
    for (uint32_t i = 0; i < brush->face_count; i++) {
        const bsp_map_meaning *const meaning = &brush->faces[i].texdef->meaning;
        if (i == 0 || priority_of(meaning, has_hint) > priority_of(&deciding, has_hint))
            deciding = *meaning;
        mixed |= clash(&deciding, meaning);
    }

    bsp_map_brush_kind kind = {deciding.type, bsp_brush_type_contents(deciding.type),
                               BSP_CLIP_WALKERS, deciding.role == BSP_MAP_ROLE_ORIGIN,
                               mixed && class->merges};
    if (!class->merges) {
        if (deciding.type > BSP_BRUSH_TYPE_HINT || deciding.role == BSP_MAP_ROLE_TRIGGER)
            kind.type = BSP_BRUSH_TYPE_SOLID;
    } else if (deciding.type == BSP_BRUSH_TYPE_SOLID) {
        kind.type = is_detail && class->solid == BSP_BRUSH_TYPE_SOLID ? BSP_BRUSH_TYPE_DETAIL
                                                                      : class->solid;
    }
    return kind;
}

uint32_t bsp_map_side_flags(const bsp_map_class *class, bsp_brush_type type,
                            const bsp_map_texdef *texdef)
{
    if (type == BSP_BRUSH_TYPE_CLIP)
        return 0;
    if (type == BSP_BRUSH_TYPE_HINT)
        return texdef->meaning.role == BSP_MAP_ROLE_HINT ? BSP_SURFACE_HELPER : 0;

    uint32_t flags = texdef->meaning.drawn ? BSP_SURFACE_DRAWN : 0;
    if (type >= BSP_BRUSH_TYPE_FENCE)
        flags |= BSP_SURFACE_COLLIDES;
    if (bsp_brush_type_seals(type) || type == BSP_BRUSH_TYPE_VISBLOCKER)
        flags |= BSP_SURFACE_OCCLUDES;
    if (bsp_brush_type_is_liquid(type) ||
        (class->mirrors_inside && !bsp_brush_type_is_opaque(type)))
        flags |= BSP_SURFACE_TWO_SIDED;
    if (texdef->projection == BSP_MAP_MATRIX)
        flags |= BSP_SURFACE_REPEATS;
    return flags;
}

uint32_t bsp_map_patch_flags(const bsp_map_class *class, const bsp_map_texdef *texdef)
{
    uint32_t flags = BSP_SURFACE_DETAIL | BSP_SURFACE_REPEATS;
    if (texdef->meaning.drawn)
        flags |= BSP_SURFACE_DRAWN;
    if (class->solid >= BSP_BRUSH_TYPE_FENCE && texdef->meaning.type != NOTHING)
        flags |= BSP_SURFACE_COLLIDES;
    return flags;
}
