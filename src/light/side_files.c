#include "light/side_files.h"

#include <string.h>

#include "common/base/json.h"

/* As an entity would spell it. */
static const char *as_text(bsp_arena *arena, const json_t *value)
{
    if (json_is_string(value))
        return bsp_alloc_printf(arena, "%s", json_string_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "1" : "0";
    bsp_buffer text = {0};
    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        /* Whole millionths, since the locale decides how a fraction is printed. */
        const json_t *const number = json_is_array(value) ? json_array_get(value, i) : value;
        bsp_buffer_printf(arena, &text, "%.0fe-6 ", json_number_value(number) * 1e6);
    }
    BSP_PUSH(arena, text, 0);
    return (const char *)text.items;
}

static const light_brush_keys *keys_of(bsp_arena *arena, json_t *flags,
                                       const light_brush_keys *defaults)
{
    light_brush_keys *keys = NULL;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(flags, name, value)
    {
        const light_key *const key = light_find_key(&light_brush_table, name);
        if (!key)
            continue;
        if (!keys)
            keys = bsp_alloc_copy(arena, defaults, 1, sizeof *defaults);
        light_set_key(key, as_text(arena, value), keys);
    }
    return keys ? keys : defaults;
}

bsp_status light_read_texinfo_flags(const light_job *job, bsp_bytes text,
                                    const light_brush_keys *const **keys, bsp_error *err)
{
    const bsp_quake_file *const file = job->file;
    light_brush_keys *const defaults = BSP_NEW(job->arena, light_brush_keys, 1);
    light_reset_keys(&light_brush_table, defaults);
    const light_brush_keys **const all =
        BSP_NEW(job->arena, const light_brush_keys *, file->texinfos.count);
    for (uint32_t i = 0; i < file->texinfos.count; i++)
        all[i] = defaults;
    *keys = all;
    if (text.size == 0)
        return BSP_OK;

    bsp_error cause;
    json_t *const document = bsp_json_parse(job->arena, text, 0, &cause);
    if (!json_is_object(document) && !json_is_null(document))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "its .texinfo.json is damaged (%s); compile the map again",
                        document ? "it is not an object" : cause.message);
    const char *name = NULL;
    json_t *flags = NULL;
    json_object_foreach(document, name, flags)
    {
        double number = -1;
        light_read_numbers(name, &number, 1);
        const bool exists = number >= 0 && number < file->texinfos.count;
        if (!exists ||
            (json_is_true(json_object_get(flags, "is_special")) &&
             !(file->texinfos.items[(uint32_t)number].flags & BSP_QUAKE_TEXINFO_SPECIAL)))
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "its .texinfo.json is of another build: texinfo %s %s; compile the map "
                            "again",
                            name, exists ? "differs" : "is not in the .bsp");
        all[(uint32_t)number] = keys_of(job->arena, flags, defaults);
    }
    return BSP_OK;
}

static bool has_name(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *const each = json_string_value(json_array_get(names, i));
        if (each && strcmp(each, name) == 0)
            return true;
    }
    return false;
}

bsp_status light_read_solid_leaves(const light_job *job, bsp_bytes text, bool *is_solid,
                                   bsp_error *err)
{
    const bsp_quake_file *const file = job->file;
    const bsp_arena_mark mark = bsp_arena_here(job->arena);
    bsp_error cause;
    const json_t *const list = text.size > 0 ? bsp_json_parse(job->arena, text, 0, &cause) : NULL;
    if (text.size > 0 && !json_is_array(list))
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "its .content.json is damaged (%s); compile the map again",
                        list ? "it is not a list" : cause.message);
    if (list && json_array_size(list) != file->leaves.count)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "its .content.json is of another build: it has %zu leaves, not %u; compile "
                        "the map again",
                        json_array_size(list), file->leaves.count);
    for (uint32_t i = 0; i < file->leaves.count; i++) {
        const bsp_quake_leaf *const leaf = &file->leaves.items[i];
        const json_t *const names = json_array_get(list, i);
        /* Engines take a fence for solid too, but few other solids list faces to draw. */
        const bool is_wall = list ? has_name(names, "SOLID") || has_name(names, "DETAIL_WALL")
                                  : leaf->marksurfaces.count == 0;
        is_solid[i] =
            leaf->contents == BSP_QUAKE_SKY || (leaf->contents == BSP_QUAKE_SOLID && is_wall);
    }
    bsp_arena_rewind(job->arena, mark);
    return BSP_OK;
}
