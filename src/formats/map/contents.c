#include "formats/map/contents.h"

#include "common/base/text.h"
#include "formats/map/groups.h"
#include "formats/map/meaning.h"

/* The whole part of a key's number. Returns false, and gives 0, if the entity lacks the key. */
static bool read_integer(const bsp_map_document *document, const bsp_map_entity *entity,
                         const char *key, int32_t *value)
{
    bsp_vec3 numbers;
    bsp_map_vector(document, entity, key, &numbers);
    *value = isnan(numbers.x) ? 0 : (int32_t)fmax(INT32_MIN, fmin(numbers.x, INT32_MAX));
    return bsp_map_value(document, entity, key) != NULL;
}

void bsp_map_read_face_keys(const bsp_map_document *document, const bsp_map_entity *entity,
                            bsp_map_class *class)
{
    int32_t value = 0;
    if (read_integer(document, entity, "_mirrorinside", &value))
        class->mirroring = value ? BSP_MAP_MIRROR_ALWAYS : BSP_MAP_MIRROR_NEVER;
    if (read_integer(document, entity, "_noclipfaces", &value))
        class->keeps_faces = value;
    if (read_integer(document, entity, "_noambient", &value))
        class->no_ambient = value;
}

static int32_t chop_order_of(const bsp_map_document *document, const bsp_map_entity *entity)
{
    int32_t value = 0;
    if (read_integer(document, entity, "_chop_order", &value))
        return value;
    /* The older way to say that no other brush cuts this one. */
    return read_integer(document, entity, "_chop", &value) && value == 0;
}

bsp_map_class bsp_map_class_of(const bsp_map_options *options, const bsp_map_document *document,
                               const bsp_map_entity *entity, const char *classname)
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
    bsp_map_class class = {.options = options,
                           .game = document->game,
                           .merges = bsp_map_is_group_or_layer(document, entity),
                           .is_trigger = bsp_text_starts_with(classname, "trigger_"),
                           .solid = BSP_BRUSH_TYPE_SOLID,
                           .chop_order = chop_order_of(document, entity)};
    for (size_t i = 0; i < BSP_COUNT_OF(merging); i++) {
        if (bsp_text_equal(classname, merging[i].name)) {
            class.merges = true;
            class.solid = merging[i].solid;
        }
    }
    if (options->no_detail && class.solid != BSP_BRUSH_TYPE_VISBLOCKER)
        class.solid = BSP_BRUSH_TYPE_SOLID;

    int32_t hulls = 0;
    read_integer(document, class.merges ? document->entities.items : entity, "_hulls", &hulls);
    class.hulls = hulls == 0 ? UINT32_MAX : (uint32_t)hulls;
    bsp_map_read_face_keys(document, entity, &class);
    return class;
}

bool bsp_map_class_is_omitted(const bsp_map_class *class)
{
    const bsp_map_options *const options = class->options;
    switch (class->solid) {
    case BSP_BRUSH_TYPE_DETAIL:
        return options->omit_detail;
    case BSP_BRUSH_TYPE_DETAIL_WALL:
        return options->omit_detail || options->omit_detail_wall;
    case BSP_BRUSH_TYPE_FENCE:
        return options->omit_detail || options->omit_detail_fence;
    case BSP_BRUSH_TYPE_ILLUSIONARY:
        return options->omit_detail || options->omit_detail_illusionary;
    default:
        return false;
    }
}

/* The first side of the highest priority decides the brush's type. */
static int priority_of(bsp_texture_role role, bsp_game_id game)
{
    enum { LEAST, WEAK_HINT, USUAL, OVERRIDE, HINT };
    switch (role) {
    case BSP_TEXTURE_FILLER:
    case BSP_TEXTURE_UNSUPPORTED:
        return LEAST;
    case BSP_TEXTURE_OVERRIDE:
        return OVERRIDE;
    case BSP_TEXTURE_HINT:
        return game == BSP_GAME_QUAKE2 || game == BSP_GAME_QUAKE3 ? WEAK_HINT : HINT;
    default:
        return USUAL;
    }
}

static bool clash(const bsp_texture_meaning *a, const bsp_texture_meaning *b)
{
    return a->type != b->type && a->role == BSP_TEXTURE_CONTENTS && b->role == a->role &&
           (a->drawn || a->type != BSP_BRUSH_TYPE_SOLID) &&
           (b->drawn || b->type != BSP_BRUSH_TYPE_SOLID) &&
           (bsp_brush_type_is_liquid(a->type) || bsp_brush_type_is_liquid(b->type));
}

/* What the brush would be in worldspawn. */
static bsp_map_brush_kind kind_by_textures(const bsp_map_class *class, const bsp_map_brush *brush)
{
    bsp_texture_meaning deciding = {.role = BSP_TEXTURE_FILLER, .type = BSP_BRUSH_TYPE_SOLID};
    bsp_map_brush_kind kind = {0};
    bool is_detail = false;
    bool is_translucent = false;
    bool is_textured = false;
    for (uint32_t i = 0; i < brush->face_count; i++) {
        const bsp_map_texdef *const texdef = brush->faces[i].texdef;
        const bsp_texture_meaning *const meaning = &texdef->meaning;
        const int priorities =
            priority_of(meaning->role, class->game) - priority_of(deciding.role, class->game);
        /* A filler texture that makes no brush, such as Quake 3's nodraw, yields to any other. */
        if (i == 0 || priorities > 0 ||
            (deciding.role == BSP_TEXTURE_FILLER && deciding.type == BSP_BRUSH_TYPE_NOTHING))
            deciding = *meaning;
        kind.mixed |= clash(&deciding, meaning);
        kind.omitted_hulls |= meaning->role == BSP_TEXTURE_FILLER ? meaning->omitted_hulls : 0;
        is_detail |= bsp_map_asks_for_detail(texdef, class->game) && !class->options->no_detail;
        is_translucent |= meaning->translucent;
        is_textured |= meaning->drawn;
    }
    kind.is_textured_hint = is_textured && deciding.role == BSP_TEXTURE_HINT && class->merges;
    kind.role = deciding.role;
    kind.type = deciding.type;
    kind.texture_contents = bsp_brush_type_contents(deciding.type);
    kind.clips = deciding.clips;
    kind.omitted_hulls |= deciding.omitted_hulls;
    kind.two_sided = deciding.two_sided;
    kind.omitted = is_detail && class->options->omit_detail;
    if (kind.type == BSP_BRUSH_TYPE_SOLID && (is_translucent || is_detail))
        kind.type = is_translucent ? BSP_BRUSH_TYPE_FENCE : BSP_BRUSH_TYPE_DETAIL;
    return kind;
}

static void apply_world_class(const bsp_map_class *class, bsp_map_brush_kind *kind)
{
    const bool is_plain = kind->type == BSP_BRUSH_TYPE_SOLID || kind->type == BSP_BRUSH_TYPE_DETAIL;
    if (class->solid == BSP_BRUSH_TYPE_VISBLOCKER
            ? kind->type >= BSP_BRUSH_TYPE_ILLUSIONARY
            : is_plain && class->solid != BSP_BRUSH_TYPE_SOLID)
        kind->type = class->solid;
    if (class->solid != BSP_BRUSH_TYPE_ILLUSIONARY)
        return;
    /* Nothing in illusionary detail collides, though sky there still seals. */
    if (kind->type == BSP_BRUSH_TYPE_CLIP)
        kind->type = BSP_BRUSH_TYPE_NOTHING;
    else if (kind->type == BSP_BRUSH_TYPE_FENCE)
        kind->type = BSP_BRUSH_TYPE_ILLUSIONARY;
    else if (kind->type == BSP_BRUSH_TYPE_SKY)
        kind->omitted_hulls = BSP_ALL_CLIP_HULLS;
}

static void apply_model_class(const bsp_map_class *class, bsp_map_brush_kind *kind)
{
    const bool keeps_contents =
        class->options->bmodel_contents || bsp_game_of(class->game)->has_contented_models;
    kind->mixed &= keeps_contents;
    /* A trigger needs its volume, even in a game where a brush of skip stands for nothing. */
    const bool is_void =
        (kind->role == BSP_TEXTURE_FILLER || kind->role == BSP_TEXTURE_OVERRIDE) &&
        (kind->type == BSP_BRUSH_TYPE_NOTHING || kind->type == BSP_BRUSH_TYPE_ILLUSIONARY);
    if (kind->role == BSP_TEXTURE_TRIGGER || (class->is_trigger && is_void))
        kind->type = BSP_BRUSH_TYPE_SOLID;
    if (keeps_contents || kind->type == BSP_BRUSH_TYPE_CLIP)
        return;
    /* As in ericw-tools, even a hint brush is solid here, though only to points. */
    if (kind->type == BSP_BRUSH_TYPE_HINT)
        kind->omitted_hulls = BSP_ALL_CLIP_HULLS;
    /* A fence is the only solid type that can have faces inside it. */
    const bool is_seen_within = class->mirroring == BSP_MAP_MIRROR_ALWAYS || class->keeps_faces;
    kind->type = is_seen_within ? BSP_BRUSH_TYPE_FENCE : BSP_BRUSH_TYPE_SOLID;
}

/* Without hull 0 a model has no faces, and what is solid in it acts as clip. */
static void apply_hulls(uint32_t hulls, bsp_map_brush_kind *kind)
{
    kind->omitted_hulls |= ~hulls & BSP_ALL_CLIP_HULLS;
    if (hulls & 1 || kind->type == BSP_BRUSH_TYPE_CLIP)
        return;
    kind->type = kind->type >= BSP_BRUSH_TYPE_FENCE ? BSP_BRUSH_TYPE_CLIP : BSP_BRUSH_TYPE_NOTHING;
    kind->clips = BSP_CLIP_WALKERS;
}

bsp_map_brush_kind bsp_map_classify_brush(const bsp_map_class *class, const bsp_map_brush *brush)
{
    bsp_map_brush_kind kind = kind_by_textures(class, brush);
    if (class->merges)
        apply_world_class(class, &kind);
    else
        apply_model_class(class, &kind);
    apply_hulls(class->hulls, &kind);

    if (kind.type != BSP_BRUSH_TYPE_CLIP)
        kind.clips = 0;
    kind.two_sided |= bsp_brush_type_is_liquid(kind.type) || kind.type == BSP_BRUSH_TYPE_VISBLOCKER;
    if (class->mirroring != BSP_MAP_MIRROR_BY_TYPE)
        kind.two_sided = class->mirroring == BSP_MAP_MIRROR_ALWAYS;
    kind.two_sided &= !bsp_brush_type_is_opaque(kind.type);
    return kind;
}

/* Quake's compilers draw clip or origin where it has strayed onto a brush of another type. That is
 * better than a hole in the wall. */
static bool is_drawn(const bsp_map_class *class, const bsp_texture_meaning *meaning)
{
    const bool is_stray = meaning->type == BSP_BRUSH_TYPE_CLIP ||
                          meaning->role == BSP_TEXTURE_ORIGIN ||
                          meaning->role == BSP_TEXTURE_UNSUPPORTED;
    if (meaning->drawn || (is_stray && class->game <= BSP_GAME_HEXEN2))
        return true;
    return class->options->no_skip && meaning->role == BSP_TEXTURE_CONTENTS &&
           meaning->type >= BSP_BRUSH_TYPE_WATER;
}

uint32_t bsp_map_side_flags(const bsp_map_class *class, const bsp_map_brush_kind *kind,
                            const bsp_map_texdef *texdef)
{
    const bsp_texture_meaning *const meaning = &texdef->meaning;
    uint32_t flags = meaning->no_expand ? BSP_SURFACE_NO_EXPAND : 0;
    if (kind->type == BSP_BRUSH_TYPE_CLIP)
        return flags;
    if (kind->type == BSP_BRUSH_TYPE_HINT)
        return meaning->role == BSP_TEXTURE_HINT ? BSP_SURFACE_HELPER : 0;

    if (is_drawn(class, meaning))
        flags |= BSP_SURFACE_DRAWN;
    if (kind->type >= BSP_BRUSH_TYPE_FENCE)
        flags |= BSP_SURFACE_COLLIDES;
    if (bsp_brush_type_seals(kind->type))
        flags |= BSP_SURFACE_OCCLUDES;
    if (kind->type == BSP_BRUSH_TYPE_VISBLOCKER)
        flags |= BSP_SURFACE_OCCLUDES | BSP_SURFACE_OCCLUDES_BEHIND;
    if (kind->two_sided)
        flags |= BSP_SURFACE_TWO_SIDED;
    if (class->no_ambient)
        flags |= BSP_SURFACE_NO_AMBIENT;
    if (texdef->projection == BSP_MAP_MATRIX)
        flags |= BSP_SURFACE_REPEATS;
    return flags;
}

uint32_t bsp_map_patch_flags(const bsp_map_class *class, const bsp_map_texdef *texdef)
{
    uint32_t flags = BSP_SURFACE_DETAIL | BSP_SURFACE_REPEATS;
    if (texdef->meaning.drawn)
        flags |= BSP_SURFACE_DRAWN;
    if (class->solid >= BSP_BRUSH_TYPE_FENCE && texdef->meaning.type != BSP_BRUSH_TYPE_NOTHING)
        flags |= BSP_SURFACE_COLLIDES;
    return flags;
}
