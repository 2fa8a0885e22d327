#include "formats/gltf/json_edit.h"

#include <string.h>

typedef struct entry {
    bsp_bytes key; /* With its quotes; empty in an array. */
    bsp_json_edit *value;
} entry;

struct bsp_json_edit {
    bsp_arena *arena;
    bsp_bytes text;
    bool is_split; /* Then the entries stand for all but the first and last byte of the text. */
    BSP_ARRAY(entry) entries;
};

static bsp_bytes bytes_of(const char *text)
{
    return (bsp_bytes){(const uint8_t *)text, strlen(text)};
}

static bsp_bytes trimmed(const uint8_t *start, const uint8_t *end)
{
    while (start < end && *start <= ' ')
        start++;
    while (start < end && end[-1] <= ' ')
        end--;
    return (bsp_bytes){start, (size_t)(end - start)};
}

/* What follows the string, or else the single byte, that starts here. */
static const uint8_t *skip(const uint8_t *at)
{
    if (*at == '"')
        for (at++; *at != '"'; at++)
            at += *at == '\\';
    return at + 1;
}

bsp_json_edit *bsp_json_edit_of(bsp_arena *arena, bsp_bytes text)
{
    const bsp_json_edit value = {arena, .text = trimmed(text.data, text.data + text.size)};
    return bsp_alloc_copy(arena, &value, 1, sizeof value);
}

bsp_json_edit *bsp_json_edit_uint(bsp_arena *arena, size_t number)
{
    return bsp_json_edit_of(arena, bytes_of(bsp_alloc_printf(arena, "%zu", number)));
}

bsp_json_edit *bsp_json_edit_from(bsp_arena *arena, json_t *new_reference)
{
    const json_t *const value = bsp_json_own(arena, new_reference);
    return bsp_json_edit_of(arena, bytes_of(bsp_json_text(arena, value)));
}

bsp_json_edit *bsp_json_edit_copy(const bsp_json_edit *value)
{
    return bsp_json_edit_of(value->arena, bsp_json_edit_text(value));
}

bool bsp_json_edit_is_object(const bsp_json_edit *value)
{
    return value && *value->text.data == '{';
}

/* For an object or an array. */
static void split(bsp_json_edit *self)
{
    if (self->is_split)
        return;
    self->is_split = true;
    const uint8_t *const last = self->text.data + self->text.size - 1;
    const uint8_t *start = self->text.data + 1;
    bsp_bytes key = {0};
    uint32_t depth = 0;
    for (const uint8_t *at = start; at <= last; at = skip(at)) {
        if (depth > 0 || (*at != ':' && *at != ',' && at != last)) {
            depth += *at == '{' || *at == '[';
            depth -= *at == '}' || *at == ']';
            continue;
        }
        const bsp_bytes text = trimmed(start, at);
        if (*at == ':')
            key = text;
        else if (text.size > 0)
            BSP_PUSH(self->arena, self->entries, (entry){key, bsp_json_edit_of(self->arena, text)});
        start = at + 1;
    }
}

static bool key_is(bsp_arena *arena, bsp_bytes quoted, const char *key)
{
    if (!memchr(quoted.data, '\\', quoted.size))
        return quoted.size == strlen(key) + 2 && memcmp(quoted.data + 1, key, strlen(key)) == 0;
    bsp_error unused;
    const json_t *const decoded = bsp_json_parse(arena, quoted, JSON_DECODE_ANY, &unused);
    return decoded && strcmp(json_string_value(decoded), key) == 0;
}

/* Of two with one key the later counts, as it does for parsers. */
static entry *find(bsp_json_edit *object, const char *key)
{
    if (!bsp_json_edit_is_object(object))
        return NULL;
    split(object);
    for (uint32_t i = object->entries.count; i-- > 0;) {
        entry *const member = &object->entries.items[i];
        if (member->value && key_is(object->arena, member->key, key))
            return member;
    }
    return NULL;
}

bsp_json_edit *bsp_json_edit_member(bsp_json_edit *object, const char *key)
{
    const entry *const member = find(object, key);
    return member ? member->value : NULL;
}

bsp_json_edit *bsp_json_edit_element(bsp_json_edit *object, const char *key, uint32_t index)
{
    bsp_json_edit *const array = bsp_json_edit_member(object, key);
    split(array);
    return array->entries.items[index].value;
}

void bsp_json_edit_set(bsp_json_edit *object, const char *key, bsp_json_edit *value)
{
    entry *member = find(object, key);
    if (member && value)
        member->value = value;
    else if (value)
        BSP_PUSH(object->arena, object->entries,
                 (entry){bytes_of(bsp_alloc_printf(object->arena, "\"%s\"", key)), value});
    for (; member && !value; member = find(object, key))
        member->value = NULL;
}

void bsp_json_edit_set_uint(bsp_json_edit *object, const char *key, size_t number)
{
    bsp_json_edit_set(object, key, bsp_json_edit_uint(object->arena, number));
}

uint32_t bsp_json_edit_append(bsp_json_edit *object, const char *key, bsp_json_edit *value)
{
    bsp_json_edit *array = bsp_json_edit_member(object, key);
    if (!array) {
        array = bsp_json_edit_of(object->arena, bytes_of("[]"));
        bsp_json_edit_set(object, key, array);
    }
    split(array);
    BSP_PUSH(array->arena, array->entries, (entry){.value = value});
    return array->entries.count - 1;
}

static void put_minified(bsp_arena *arena, bsp_bytes text, bsp_buffer *out)
{
    BSP_RESERVE(arena, *out, text.size);
    for (const uint8_t *at = text.data; at < text.data + text.size;) {
        const uint8_t *const next = skip(at);
        if (*at > ' ')
            bsp_buffer_append(arena, out, at, (size_t)(next - at));
        at = next;
    }
}

/* A value that is being written, and how many of its entries are done. */
typedef struct open_value {
    const bsp_json_edit *value;
    uint32_t done;
} open_value;

bsp_bytes bsp_json_edit_text(const bsp_json_edit *value)
{
    bsp_arena *const arena = value->arena;
    bsp_buffer out = {0};
    BSP_ARRAY(open_value) open = {0};
    do {
        if (value && value->is_split) {
            BSP_PUSH(arena, out, *value->text.data);
            BSP_PUSH(arena, open, (open_value){value, 0});
        } else if (value) {
            put_minified(arena, value->text, &out);
        }
        if (open.count == 0)
            break;
        open_value *const top = &BSP_LAST(open);
        if (top->done == top->value->entries.count) {
            BSP_PUSH(arena, out, top->value->text.data[top->value->text.size - 1]);
            open.count--;
            value = NULL;
            continue;
        }
        const entry *const next = &top->value->entries.items[top->done++];
        value = next->value;
        if (value && BSP_LAST(out) != '{' && BSP_LAST(out) != '[')
            BSP_PUSH(arena, out, ',');
        if (value && next->key.size > 0) {
            bsp_buffer_append(arena, &out, next->key.data, next->key.size);
            BSP_PUSH(arena, out, ':');
        }
    } while (open.count > 0);
    return bsp_buffer_bytes(&out);
}
