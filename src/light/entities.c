#include "light/entities.h"

#include <string.h>

#include "common/base/text.h"

/* NULL for an empty value too. */
static const char *value_of(const bsp_quake_entity *entity, const char *key)
{
    const char *const value = bsp_quake_value(entity, key);
    return value && *value ? value : NULL;
}

static bsp_vec3 origin_of(const bsp_quake_entity *entity)
{
    bsp_vec3 origin = {0};
    const char *const text = value_of(entity, "origin");
    if (text)
        light_read_numbers(text, origin.v, 3);
    for (int axis = 0; axis < 3; axis++)
        origin.v[axis] = fmin(fmax(origin.v[axis], -1e7), 1e7);
    return origin;
}

const char *light_describe(const light_job *job, const bsp_quake_entity *entity)
{
    const char *const classname = value_of(entity, "classname");
    const uint32_t model = bsp_quake_entity_model(entity);
    if (entity == job->entities.items)
        return "worldspawn";
    bsp_vec3 at = origin_of(entity);
    if (model < job->file->models.count) {
        const bsp_box box = bsp_box_of_bounds(&job->file->models.items[model].bounds);
        at = bsp_vec3_add(at, bsp_vec3_lerp(box.min, box.max, 0.5));
    }
    return bsp_alloc_printf(job->arena, "%s at (%g %g %g)", classname ? classname : "entity", at.x,
                            at.y, at.z);
}

static void read_pair(const light_job *job, const bsp_quake_entity *entity, bsp_quake_pair pair,
                      const light_key_table *table, void *values)
{
    const light_key *const key = light_find_key(table, pair.key);
    if (!key || !*pair.value || light_set_key(key, pair.value, values))
        return;
    if (key->kind == LIGHT_KEY_UNSUPPORTED)
        bsp_warn(job->warnings, BSP_NOWHERE, "ignoring \"%s\" of %s, which is not supported",
                 pair.key, light_describe(job, entity));
    else
        bsp_warn(job->warnings, BSP_NOWHERE, "ignoring \"%s\" \"%s\" of %s: it should be %s",
                 pair.key, pair.value, light_describe(job, entity),
                 key->kind == LIGHT_KEY_COLOUR || key->kind == LIGHT_KEY_VECTOR ? "three numbers"
                                                                                : "a number");
}

bool light_is_lamp(const bsp_quake_entity *entity)
{
    const char *const classname = value_of(entity, "classname");
    return classname && strncmp(classname, "light", strlen("light")) == 0;
}

/* "delay" may name its formula. */
static bool read_formula(bsp_quake_pair pair, light_lamp_keys *keys)
{
    static const char *const names[] = {"linear",   "inverse",  "inverse2",
                                        "infinite", "localmin", "inverse2a"};
    for (size_t i = 0; i < BSP_COUNT_OF(names); i++) {
        if (bsp_text_equal(pair.value, names[i])) {
            keys->delay = (double)i;
            return true;
        }
    }
    return false;
}

/* "light" may start with a colour, as in Half-Life. */
static bool read_coloured_brightness(bsp_quake_pair pair, light_lamp_keys *keys)
{
    double numbers[4];
    const uint32_t count = light_read_numbers(pair.value, numbers, 4);
    if (count < 3)
        return false;
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = fmin(fmax(numbers[i], -1e7), 1e7);
    keys->color = light_vector_or(keys->color, light_colour_of(numbers));
    keys->light = count == 4 ? numbers[3] : keys->light;
    return true;
}

light_lamp_keys light_read_lamp_keys(const light_job *job, const bsp_quake_entity *entity)
{
    light_lamp_keys keys;
    light_reset_keys(&light_lamp_table, &keys);
    for (uint32_t i = 0; i < entity->pairs.count; i++) {
        const bsp_quake_pair pair = entity->pairs.items[i];
        const char *const name = pair.key + strspn(pair.key, "_");
        if (!(bsp_text_equal(name, "delay") && read_formula(pair, &keys)) &&
            !(bsp_text_equal(name, "light") && read_coloured_brightness(pair, &keys)))
            read_pair(job, entity, pair, &light_lamp_table, &keys);
    }
    keys.origin = light_vector_or(keys.origin, bsp_vec3_of(0, 0, 0));
    if (keys.anglescale < 0 || keys.anglescale > 1)
        keys.anglescale = job->world.anglescale;
    return keys;
}

static const char *in_small_letters(bsp_arena *arena, const char *name)
{
    char *const copy = bsp_alloc_copy(arena, name, strlen(name) + 1, 1);
    for (char *letter = copy; *letter; letter++)
        if (*letter >= 'A' && *letter <= 'Z')
            *letter += 'a' - 'A';
    return copy;
}

bool light_find_target(const light_job *job, const char *name, bsp_vec3 *origin)
{
    const uint32_t found = bsp_string_map_find(&job->targets, in_small_letters(job->arena, name));
    if (found != BSP_NONE)
        *origin = origin_of(&job->entities.items[found]);
    return found != BSP_NONE;
}

bsp_status light_switchable_style(light_job *job, const char *name, uint32_t *style, bsp_error *err)
{
    *style = bsp_string_map_find(&job->named_styles, name);
    if (*style != BSP_NONE)
        return BSP_OK;
    *style = (uint32_t)job->world.compilerstyle_start + job->switchable_styles;
    if (*style >= (uint32_t)job->world.compilerstyle_max)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "no light style is left for \"%s\": all %u are in use. If the engine has "
                        "more, raise \"_compilerstyle_max\"",
                        name ? name : "_switchableshadow", job->switchable_styles);
    job->switchable_styles++;
    if (name)
        bsp_string_map_add(job->arena, &job->named_styles, name, *style);
    return BSP_OK;
}

static bsp_status assign_style(light_job *job, bsp_quake_entity *entity, const char *key,
                               bsp_error *err)
{
    uint32_t style = 0;
    const bsp_status status =
        light_switchable_style(job, value_of(entity, "targetname"), &style, err);
    bsp_quake_set_value(job->arena, entity, key, bsp_alloc_printf(job->arena, "%u", style));
    return status;
}

static const char *with_red_letters(bsp_arena *arena, const char *text)
{
    if (!strstr(text, "\\b"))
        return text;
    uint8_t *const result = BSP_NEW_ZEROED(arena, uint8_t, strlen(text) + 1);
    uint8_t red = 0;
    for (uint8_t *next = result; *text; text++) {
        if (text[0] == '\\' && text[1] == 'b') {
            red ^= 0x80;
            text++;
        } else {
            *next++ = (uint8_t)*text | red;
        }
    }
    return (const char *)result;
}

static bsp_status rewrite_entity(light_job *job, bsp_quake_entity *entity, bsp_error *err)
{
    /* The \b of a path such as gfx\base.wad is no escape. */
    for (uint32_t i = 0; i < entity->pairs.count; i++) {
        bsp_quake_pair *const pair = &entity->pairs.items[i];
        if (!bsp_text_equal(pair->key + strspn(pair->key, "_"), "wad"))
            pair->value = with_red_letters(job->arena, pair->value);
    }

    bsp_status status = BSP_OK;
    if (light_is_lamp(entity) && value_of(entity, "targetname"))
        status = assign_style(job, entity, "style", err);
    const char *const shadow = value_of(entity, "_switchableshadow");
    double is_switchable = 0;
    if (status == BSP_OK && shadow && light_read_numbers(shadow, &is_switchable, 1) &&
        is_switchable > 0)
        status = assign_style(job, entity, "switchshadstyle", err);
    return status;
}

static void read_keys(const light_job *job, const bsp_quake_entity *entity,
                      const bsp_quake_entity *source, const light_key_table *table, void *values)
{
    for (uint32_t i = 0; i < source->pairs.count; i++)
        read_pair(job, entity, source->pairs.items[i], table, values);
}

static void read_models(light_job *job)
{
    const uint32_t count = job->file->models.count;
    job->model_keys = BSP_NEW(job->arena, light_brush_keys, count);
    for (uint32_t model = 0; model < count; model++)
        light_reset_keys(&light_brush_table, &job->model_keys[model]);
    job->model_keys[0].shadow = 1;
    job->model_keys[0].phong_angle = job->world.phong_angle;

    /* A lamp may lend its style to the shadows of the models that it names. */
    bsp_string_map shadow_styles = {0};
    const bsp_quake_entity *const end = job->entities.items + job->entities.count;
    for (const bsp_quake_entity *entity = job->entities.items; entity < end; entity++) {
        const char *const target = value_of(entity, "_switchableshadow_target");
        if (target && light_is_lamp(entity))
            bsp_string_map_add(job->arena, &shadow_styles, target,
                               (uint32_t)light_read_lamp_keys(job, entity).style);
    }
    for (const bsp_quake_entity *entity = end; entity-- > job->entities.items;) {
        const uint32_t model = bsp_quake_entity_model(entity);
        if (model == 0 || model >= count)
            continue;
        light_brush_keys *const keys = &job->model_keys[model];
        light_reset_keys(&light_brush_table, keys);
        read_keys(job, entity, entity, &light_brush_table, keys);
        /* Engines draw a model whose "alpha" is 0 as opaque. */
        keys->alpha = keys->alpha > 0 ? keys->alpha : 1;
        const uint32_t style = bsp_string_map_find(&shadow_styles, value_of(entity, "targetname"));
        if (style != BSP_NONE) {
            keys->switchableshadow = 1;
            keys->switchshadstyle = style;
        }
    }
}

bsp_status light_read_entities(light_job *job, bsp_error *err)
{
    bsp_status status =
        bsp_quake_parse_entities(job->arena, job->file->entity_text, &job->entities, err);
    if (status != BSP_OK)
        return status;
    const bsp_quake_entity *const world = job->entities.items;
    const char *const classname = job->entities.count > 0 ? value_of(world, "classname") : NULL;
    if (!classname || !bsp_text_equal(classname, "worldspawn"))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "its first entity is not worldspawn");
    light_reset_keys(&light_world_table, &job->world);
    read_keys(job, world, world, &light_world_table, &job->world);
    read_keys(job, world, &job->options->overrides, &light_world_table, &job->world);

    for (uint32_t i = 0; i < job->entities.count && status == BSP_OK; i++) {
        status = rewrite_entity(job, &job->entities.items[i], err);
        const char *const name = value_of(&job->entities.items[i], "targetname");
        if (name)
            bsp_string_map_add(job->arena, &job->targets, in_small_letters(job->arena, name), i);
    }
    if (status == BSP_OK)
        read_models(job);
    return status;
}
