#include "common/base/json.h"

#include <stdlib.h>

#include "common/base/text.h"

static void release(void *value)
{
    json_decref(value);
}

json_t *bsp_json_own(bsp_arena *arena, json_t *value)
{
    if (!value)
        bsp_arena_exhausted(arena);
    bsp_arena_defer(arena, release, value);
    return value;
}

bool bsp_json_fits(bsp_bytes text)
{
    if (text.size > BSP_LARGEST_JSON)
        return false;
    uint32_t values = 0;
    for (size_t i = 0; i < text.size; i++)
        values += (uint32_t)((text.data[i] == ',') | (text.data[i] == '[') | (text.data[i] == '{'));
    return values <= BSP_MOST_JSON_VALUES;
}

json_t *bsp_json_parse(bsp_arena *arena, bsp_bytes text, size_t flags, bsp_error *err)
{
    if (!bsp_json_fits(text)) {
        bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                 "the JSON has more than the limit of %d values or %d MiB", BSP_MOST_JSON_VALUES,
                 BSP_LARGEST_JSON >> 20);
        return NULL;
    }
    json_error_t fault;
    json_t *const root =
        json_loadb((const char *)text.data, text.size, flags | JSON_DECODE_INT_AS_REAL, &fault);
    if (root || json_error_code(&fault) == json_error_out_of_memory)
        return bsp_json_own(arena, root);
    bsp_fail(err, BSP_BAD_INPUT, (bsp_place){NULL, (uint32_t)BSP_MAX(fault.line, 0)},
             "bad JSON at column %d: %s", fault.column, fault.text);
    return NULL;
}

void bsp_json_set(bsp_arena *arena, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0)
        bsp_arena_exhausted(arena);
}

void bsp_json_append(bsp_arena *arena, json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        bsp_arena_exhausted(arena);
}

json_t *bsp_json_add_array(bsp_arena *arena, json_t *object, const char *key)
{
    json_t *const array = json_array();
    bsp_json_set(arena, object, key, array);
    return array;
}

json_t *bsp_json_name(bsp_arena *arena, const char *name)
{
    return json_string(bsp_text_utf8(arena, name));
}

const char *bsp_json_text(bsp_arena *arena, const json_t *value)
{
    char *const text =
        json_dumps(value, JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    if (!text)
        bsp_arena_exhausted(arena);
    bsp_arena_defer(arena, free, text);
    return text;
}
