#include "targets/quake/light_flags.h"

#include <float.h>
#include <string.h>

#include "common/base/json.h"
#include "common/base/text.h"

/* The ways in which the surfaces of one entity can differ. */
enum variant { UNLIT = 1, SHADOWLESS = 2, NO_MINLIGHT = 4, VARIANTS = 8 };

typedef enum kind { OFF_IF_NEGATIVE, SWITCH, WHOLE, REAL, COLOUR, NAME } kind;

static const struct setting {
    const char *key;
    const char *field;
    kind kind;
    double most;    /* For a real, which is also at least 0. */
    bool inherited; /* From worldspawn. */
} settings[] = {
    {"_bounce", "no_bounce", OFF_IF_NEGATIVE, 0, false},
    {"_dirt", "no_dirt", OFF_IF_NEGATIVE, 0, false},
    {"_light_alpha", "light_alpha", REAL, 1, false},
    {"_light_twosided", "light_twosided", SWITCH, 0, false},
    {"_lightcolorscale", "lightcolorscale", REAL, 1, false},
    {"_lightignore", "light_ignore", SWITCH, 0, false},
    {"_maxlight", "maxlight", REAL, 510, false},
    {"_minlight", "minlight", REAL, (double)FLT_MAX, false},
    {"_minlight", "no_minlight", OFF_IF_NEGATIVE, 0, false},
    {"_minlight_color", "minlight_color", COLOUR, 0, false},
    {"_mincolor", "minlight_color", COLOUR, 0, false},
    {"_noambient", "noambient", SWITCH, 0, false},
    {"_object_channel_mask", "object_channel_mask", WHOLE, 0, false},
    {"_phong_angle", "phong_angle", REAL, 360, true},
    {"_phong_angle_concave", "phong_angle_concave", REAL, 360, false},
    {"_phong_group", "phong_group", WHOLE, 0, false},
    {"_shadow", "no_shadow", OFF_IF_NEGATIVE, 0, false},
    {"_surflight_atten", "surflight_atten", REAL, (double)FLT_MAX, true},
    {"_surflight_color", "surflight_color", COLOUR, 0, false},
    {"_surflight_group", "surflight_group", WHOLE, 0, false},
    {"_surflight_minlight_scale", "surflight_minlight_scale", REAL, (double)FLT_MAX, true},
    {"_surflight_rescale", "surflight_rescale", SWITCH, 0, false},
    {"_surflight_style", "surflight_style", WHOLE, 0, false},
    {"_surflight_targetname", "surflight_targetname", NAME, 0, false},
    {"_world_units_per_luxel", "world_units_per_luxel", REAL, (double)FLT_MAX, false},
};

static const char *value_of(const bsp_scene *scene, uint32_t entity, const char *key)
{
    return entity < scene->entities.count ? bsp_scene_value(scene, entity, key) : NULL;
}

/* Moves past the next number. Text that is not a number counts as 0. */
static double take_number(const char **text)
{
    double value = 0;
    const char *const end = bsp_text_number(*text + strspn(*text, " \t"), &value);
    *text = end ? end : "";
    return end ? value : 0;
}

double bsp_quake_key_number(const bsp_scene *scene, uint32_t entity, const char *key,
                            double otherwise)
{
    const char *value = value_of(scene, entity, key);
    return value ? take_number(&value) : otherwise;
}

static double clamped(double value, double least, double most)
{
    return fmax(least, fmin(value, most));
}

/* Mappers give colours from 0 to 1, or from 0 to 255. */
static json_t *colour_of(const char *text)
{
    double parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = take_number(&text);
    const double scale = fmax(parts[0], fmax(parts[1], parts[2])) <= 1 ? UINT8_MAX : 1;
    for (int i = 0; i < 3; i++)
        parts[i] = clamped(parts[i] * scale, 0, UINT8_MAX);
    return json_pack("[iii]", (int)parts[0], (int)parts[1], (int)parts[2]);
}

static void apply(bsp_arena *arena, json_t *flags, const struct setting *setting, const char *value)
{
    const double number = take_number(&(const char *){value});
    const char *const field = setting->field;
    switch (setting->kind) {
    case OFF_IF_NEGATIVE:
        if (number < 0)
            bsp_json_set(arena, flags, field, json_true());
        break;
    case SWITCH:
        bsp_json_set(arena, flags, field, json_boolean(number > 0));
        break;
    case WHOLE:
        bsp_json_set(arena, flags, field,
                     json_integer((json_int_t)clamped(number, INT32_MIN, INT32_MAX)));
        break;
    case REAL:
        bsp_json_set(arena, flags, field, json_real(clamped(number, 0, setting->most)));
        break;
    case COLOUR:
        bsp_json_set(arena, flags, field, colour_of(value));
        break;
    case NAME:
        bsp_json_set(arena, flags, field, bsp_json_name(arena, value));
    }
}

static const char *flags_as_json(bsp_arena *arena, const bsp_scene *scene, uint32_t entity,
                                 unsigned variant)
{
    const double usual_phong_angle = 89;
    json_t *const flags = bsp_json_own(arena, json_object());
    for (const struct setting *each = settings; each < settings + BSP_COUNT_OF(settings); each++) {
        const char *value = value_of(scene, entity, each->key);
        if (!value && each->inherited)
            value = value_of(scene, 0, each->key);
        if (value && *value)
            apply(arena, flags, each, value);
    }
    const double phong =
        bsp_quake_key_number(scene, entity, "_phong", bsp_quake_key_number(scene, 0, "_phong", 0));
    if (phong != 0 && json_number_value(json_object_get(flags, "phong_angle")) == 0)
        bsp_json_set(arena, flags, "phong_angle", json_real(usual_phong_angle));
    if ((variant & SHADOWLESS) && bsp_quake_key_number(scene, entity, "_shadow", 0) != 1)
        bsp_json_set(arena, flags, "no_shadow", json_true());
    if (variant & NO_MINLIGHT)
        bsp_json_set(arena, flags, "no_minlight", json_true());
    if (variant & UNLIT)
        bsp_json_set(arena, flags, "is_special", json_true());
    return bsp_json_text(arena, flags);
}

static bool excludes_from_minlight(const bsp_scene *scene, uint32_t entity, uint32_t material)
{
    const bsp_range pairs =
        entity == BSP_NONE ? (bsp_range){0} : scene->entities.items[entity].pairs;
    for (uint32_t i = pairs.first; i < bsp_range_end(pairs); i++) {
        const bsp_pair pair = scene->pairs.items[i];
        if (bsp_text_starts_with(bsp_scene_string(scene, pair.key), "_minlight_exclude") &&
            bsp_text_equal(bsp_scene_string(scene, pair.value),
                           bsp_scene_material_name(scene, material)))
            return true;
    }
    return false;
}

bsp_quake_light_flag_table bsp_quake_light_flag_table_start(bsp_arena *arena,
                                                            const bsp_scene *scene)
{
    return (bsp_quake_light_flag_table){
        arena, scene, .known = bsp_alloc_nones(arena, (size_t)scene->objects.count * VARIANTS)};
}

uint32_t bsp_quake_light_flags_of(bsp_quake_light_flag_table *table, const bsp_surface *surface,
                                  bool unlit)
{
    const bsp_scene *const scene = table->scene;
    const uint32_t entity = scene->objects.items[surface->object].entity;
    const bsp_brush_type type = surface->brush == BSP_NONE
                                    ? BSP_BRUSH_TYPE_SOLID
                                    : scene->brushes.items[surface->brush].type;
    unsigned variant = unlit ? UNLIT : 0;
    if (type == BSP_BRUSH_TYPE_ILLUSIONARY || bsp_brush_type_is_liquid(type))
        variant |= SHADOWLESS;
    if (excludes_from_minlight(scene, entity, surface->material))
        variant |= NO_MINLIGHT;

    uint32_t *const known = &table->known[(size_t)surface->object * VARIANTS + variant];
    if (*known == BSP_NONE)
        *known = bsp_string_map_add(table->arena, &table->texts,
                                    flags_as_json(table->arena, scene, entity, variant),
                                    table->texts.entries.count);
    return *known;
}
