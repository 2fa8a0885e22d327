#include "formats/bsp/entities.h"

#include <string.h>

#include "common/base/text.h"

/* Parses a copy of the text, and ends each quoted token in place. */
typedef struct parser {
    bsp_arena *arena;
    char *at;
} parser;

/* Engines take bytes past 127 for white space too, which covers a byte order mark. */
static bool is_space(char c)
{
    return c != '\0' && ((uint8_t)c <= ' ' || (uint8_t)c > 127);
}

static char skip_space(parser *self)
{
    for (;;) {
        while (is_space(*self->at))
            self->at++;
        if (self->at[0] != '/' || self->at[1] != '/')
            return *self->at;
        self->at += strcspn(self->at, "\n");
    }
}

/* Compilers pass \" through within a value. But a path may end in a backslash, and then the quote
 * is followed by the end of the line or the entity, or by a space and the next token's quote. */
static bool is_inner_quote(const char *quote)
{
    const char *const next = quote + 1 + strspn(quote + 1, " \t");
    return quote[-1] == '\\' && !strchr("\r\n}", *next) && (next == quote + 1 || *next != '"');
}

/* NULL if a quote is never closed. */
static const char *take_token(parser *self)
{
    const char *const start = self->at;
    if (*start != '"') {
        while (*self->at && !is_space(*self->at) && !strchr("{}", *self->at))
            self->at++;
        return bsp_alloc_printf(self->arena, "%.*s", (int)(self->at - start), start);
    }
    char *end = strchr(self->at + 1, '"');
    while (end && is_inner_quote(end))
        end = strchr(end + 1, '"');
    if (!end)
        return NULL;
    *end = '\0';
    self->at = end + 1;
    return start + 1;
}

/* Returns what is wrong, or NULL. */
static const char *parse_entity(parser *self, bsp_quake_entity *entity)
{
    if (*self->at++ != '{')
        return "it does not begin with {";
    while (skip_space(self) != '}') {
        if (*self->at == '\0' || *self->at == '{')
            return "it does not end with }";
        const char *const key = take_token(self);
        if (key && strchr("{}", skip_space(self)))
            return "its last key has no value";
        const char *const value = key ? take_token(self) : NULL;
        if (!value)
            return "a quote is never closed";
        BSP_PUSH(self->arena, entity->pairs, (bsp_quake_pair){key, value});
    }
    self->at++;
    return NULL;
}

bsp_status bsp_quake_parse_entities(bsp_arena *arena, bsp_bytes text, bsp_quake_entities *entities,
                                    bsp_error *err)
{
    *entities = (bsp_quake_entities){0};
    if (text.size == 0)
        return BSP_OK;
    parser self = {arena, BSP_NEW_ZEROED(arena, char, text.size + 1)};
    memcpy(self.at, text.data, text.size);
    while (skip_space(&self) != '\0') {
        bsp_quake_entity entity = {0};
        const char *const fault = parse_entity(&self, &entity);
        if (fault)
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "the .bsp is damaged: the lump of entities, record %u: %s",
                            entities->count, fault);
        BSP_PUSH(arena, *entities, entity);
    }
    return BSP_OK;
}

bsp_bytes bsp_quake_entity_text(bsp_arena *arena, const bsp_quake_entities *entities)
{
    bsp_buffer text = {0};
    for (uint32_t i = 0; i < entities->count; i++) {
        const bsp_quake_entity *const entity = &entities->items[i];
        bsp_buffer_printf(arena, &text, "{\n");
        for (uint32_t j = 0; j < entity->pairs.count; j++)
            bsp_buffer_printf(arena, &text, "\"%s\" \"%s\"\n", entity->pairs.items[j].key,
                              entity->pairs.items[j].value);
        bsp_buffer_printf(arena, &text, "}\n");
    }
    BSP_PUSH(arena, text, '\0');
    return bsp_buffer_bytes(&text);
}

static bsp_quake_pair *find_pair(const bsp_quake_entity *entity, const char *key)
{
    for (uint32_t i = entity->pairs.count; i-- > 0;)
        if (strcmp(entity->pairs.items[i].key, key) == 0)
            return &entity->pairs.items[i];
    return NULL;
}

const char *bsp_quake_value(const bsp_quake_entity *entity, const char *key)
{
    const bsp_quake_pair *const pair = find_pair(entity, key);
    return pair ? pair->value : NULL;
}

void bsp_quake_set_value(bsp_arena *arena, bsp_quake_entity *entity, const char *key,
                         const char *value)
{
    bsp_quake_pair *const pair = find_pair(entity, key);
    if (pair)
        pair->value = value;
    else
        BSP_PUSH(arena, entity->pairs, (bsp_quake_pair){key, value});
}

bool bsp_quake_entity_origin(const bsp_quake_entity *entity, bsp_vec3 *origin)
{
    const char *text = bsp_quake_value(entity, "origin");
    for (int axis = 0; axis < 3 && text; axis++) {
        text = bsp_text_number(text + strspn(text, " \t"), &origin->v[axis]);
        text = text && isfinite(origin->v[axis]) ? text : NULL;
    }
    if (!text)
        *origin = bsp_vec3_of(0, 0, 0);
    return text != NULL;
}

uint32_t bsp_quake_entity_model(const bsp_quake_entity *entity)
{
    enum { MOST_DIGITS = 9 };
    const char *const name = bsp_quake_value(entity, "model");
    const size_t digits = name && name[0] == '*' ? strspn(name + 1, "0123456789") : 0;
    if (digits == 0 || digits > MOST_DIGITS)
        return BSP_NONE;
    uint32_t model = 0;
    for (size_t i = 1; i <= digits; i++)
        model = 10 * model + (uint32_t)(name[i] - '0');
    return model;
}
