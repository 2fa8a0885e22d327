#include "formats/doom/udmf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "formats/cursor.h"

typedef struct field {
    const char *key;
    const char *text; /* NULL for a number. */
    double number;
} field;

typedef struct parser {
    bsp_arena *arena;
    bsp_cursor cursor;
    BSP_ARRAY(field) fields; /* Of the block being read. */
} parser;

/* Skips blanks and comments, and returns the character that it stops at. */
static char peek(bsp_cursor *cursor)
{
    for (;;) {
        const char next = bsp_cursor_skip_blanks(cursor);
        if (next == '\n') {
            cursor->at++;
            cursor->place.line++;
        } else if (next == '/' && cursor->at[1] == '/') {
            bsp_cursor_skip_line(cursor);
        } else if (next == '/' && cursor->at[1] == '*') {
            const char *const end = strstr(cursor->at + 2, "*/");
            if (!end) {
                bsp_cursor_fail(cursor, "the comment does not end");
                return '\0';
            }
            cursor->place.line += bsp_count_lines(cursor->at, end);
            cursor->at = end + 2;
        } else {
            return next;
        }
    }
}

static bool accept(bsp_cursor *cursor, char wanted)
{
    const bool found = peek(cursor) == wanted;
    cursor->at += found;
    return found;
}

static const char *take(parser *self, size_t length)
{
    char *const copy = memcpy(BSP_NEW(self->arena, char, length + 1), self->cursor.at, length);
    copy[length] = '\0';
    self->cursor.at += length;
    return copy;
}

static const char *read_word(parser *self, const char *wanted)
{
    peek(&self->cursor);
    const size_t length = strcspn(self->cursor.at, " \t\r\n={};\"/");
    if (length == 0)
        bsp_cursor_expected(&self->cursor, wanted);
    return take(self, length);
}

static const char *read_string(parser *self)
{
    bsp_cursor *const cursor = &self->cursor;
    const char *end = cursor->at;
    while (*end && *end != '"')
        end += *end == '\\' && end[1] ? 2 : 1;
    if (!*end) {
        bsp_cursor_fail(cursor, "the string does not end");
        return "";
    }
    cursor->place.line += bsp_count_lines(cursor->at, end);
    const char *const text = take(self, (size_t)(end - cursor->at));
    cursor->at++;
    return text;
}

/* What follows `key =`. */
static field read_value(parser *self, const char *key)
{
    field read = {key, NULL, 0};
    if (accept(&self->cursor, '"')) {
        read.text = read_string(self);
    } else {
        const char *const word = read_word(self, "a value");
        const char *const end = bsp_text_number(word, &read.number);
        if (bsp_text_starts_with(word, "0x"))
            read.number = (double)strtoull(word, NULL, 16);
        else if (!end || *end)
            read.text = word;
    }
    if (!accept(&self->cursor, ';'))
        bsp_cursor_expected(&self->cursor, "';'");
    return read;
}

static const field *find(const parser *self, const char *key)
{
    for (uint32_t i = self->fields.count; i-- > 0;)
        if (bsp_text_equal(self->fields.items[i].key, key))
            return &self->fields.items[i];
    return NULL;
}

#define REQUIRED ((double)NAN)

static double number_of(parser *self, const char *key, double otherwise, double least, double limit)
{
    const field *const found = find(self, key);
    const double value = found ? found->number : otherwise;
    if (value >= least && value < limit && !(found && found->text))
        return value;
    if (found)
        bsp_cursor_fail(&self->cursor, "%s must be a number from %.0f to below %.0f", key, least,
                        limit);
    else
        bsp_cursor_fail(&self->cursor, "the block that ends here has no %s", key);
    return 0;
}

static double coordinate_of(parser *self, const char *key, double otherwise)
{
    return number_of(self, key, otherwise, -BSP_DOOM_COORDINATE_LIMIT, BSP_DOOM_COORDINATE_LIMIT);
}

/* -1 comes out as BSP_NONE. */
static uint32_t index_of(parser *self, const char *key, double otherwise)
{
    return (uint32_t)(int32_t)number_of(self, key, otherwise, -1, INT32_MAX);
}

static const char *texture_of(const parser *self, const char *key)
{
    const field *const found = find(self, key);
    return found && found->text ? found->text : "-";
}

static bool is_set(const parser *self, const char *key)
{
    const field *const found = find(self, key);
    return found && found->text && bsp_text_equal(found->text, "true");
}

static bsp_doom_vertex position_of(parser *self)
{
    const double x = coordinate_of(self, "x", REQUIRED);
    return (bsp_doom_vertex){x, coordinate_of(self, "y", REQUIRED)};
}

static void add_block(parser *self, const char *kind, bsp_doom_level *level)
{
    bsp_arena *const arena = self->arena;
    if (bsp_text_equal(kind, "vertex")) {
        BSP_PUSH(arena, level->vertices, position_of(self));
    } else if (bsp_text_equal(kind, "linedef")) {
        bsp_doom_line *const line = BSP_EXTEND(arena, level->lines, 1);
        line->vertices[0] = index_of(self, "v1", REQUIRED);
        line->vertices[1] = index_of(self, "v2", REQUIRED);
        line->sides[0] = index_of(self, "sidefront", -1);
        line->sides[1] = index_of(self, "sideback", -1);
        line->is_passive = false;
        line->is_two_sided = is_set(self, "twosided");
    } else if (bsp_text_equal(kind, "sidedef")) {
        BSP_PUSH(arena, level->sides,
                 (bsp_doom_side){index_of(self, "sector", REQUIRED), texture_of(self, "texturetop"),
                                 texture_of(self, "texturebottom"),
                                 texture_of(self, "texturemiddle")});
    } else if (bsp_text_equal(kind, "sector")) {
        bsp_doom_sector *const sector = BSP_EXTEND(arena, level->sectors, 1);
        sector->floor = coordinate_of(self, "heightfloor", 0);
        sector->ceiling = coordinate_of(self, "heightceiling", 0);
    } else if (bsp_text_equal(kind, "thing")) {
        bsp_doom_thing *const thing = BSP_EXTEND(arena, level->things, 1);
        thing->at = position_of(self);
        thing->angle = number_of(self, "angle", 0, INT32_MIN, INT32_MAX);
        thing->type = index_of(self, "type", 0);
    }
}

static void read_block(parser *self)
{
    self->fields.count = 0;
    while (!accept(&self->cursor, '}') && !self->cursor.failed) {
        const char *const key = read_word(self, "a key or '}'");
        if (!accept(&self->cursor, '='))
            bsp_cursor_expected(&self->cursor, "'='");
        const field read = read_value(self, key);
        BSP_PUSH(self->arena, self->fields, read);
    }
}

bsp_status bsp_read_udmf(bsp_arena *arena, bsp_bytes textmap, bsp_doom_level *level, bsp_error *err)
{
    bsp_buffer text = {0};
    bsp_buffer_append(arena, &text, textmap.data, textmap.size);
    BSP_PUSH(arena, text, 0);
    bsp_error cause;
    parser self = {
        arena, bsp_cursor_open(arena, NULL, (bsp_bytes){text.items, textmap.size}, &cause), {0}};

    level->dialect = BSP_DOOM_UDMF;
    while (peek(&self.cursor) != '\0') {
        const char *const word = read_word(&self, "a key or a block");
        if (accept(&self.cursor, '=')) {
            read_value(&self, word);
        } else if (accept(&self.cursor, '{')) {
            read_block(&self);
            add_block(&self, word, level);
        } else {
            bsp_cursor_expected(&self.cursor, "'=' or '{'");
        }
    }
    if (!self.cursor.failed)
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%s: TEXTMAP: line %u: %s", level->name,
                    cause.line, cause.message);
}
