#include "formats/map/grammar.h"

#include <string.h>

#include "common/base/text.h"
#include "common/geometry/angle.h"
#include "formats/map/tokens.h"

enum { MOST_PATCH_POINTS_ACROSS = 255 };

/* A texdef and the rest of the line that it was read from. */
typedef struct cached_texdef {
    const char *text;
    uint32_t length;
    uint32_t taken; /* How much of the text is the texdef. */
    bsp_map_texdef *texdef;
} cached_texdef;

typedef struct parser {
    bsp_map_chunk *chunk;
    bsp_cursor *cursor;
    bsp_arena *arena, *scratch;
    BSP_ARRAY(bsp_map_face) faces; /* Of the brush being parsed. */
    BSP_ARRAY(cached_texdef) cache;
    bsp_hash_index cache_index;
} parser;

static void check_point(bsp_cursor *cursor, bsp_vec3 point)
{
    if (!bsp_map_in_range(point))
        for (int axis = 0; axis < 3; axis++)
            bsp_cursor_check_coordinate(cursor, point.v[axis], BSP_LARGEST_MAP_COORDINATE);
}

static bsp_map_texdef *parse_name(parser *self)
{
    bsp_map_texdef *const texdef = BSP_NEW(self->arena, bsp_map_texdef, 1);
    *texdef = (bsp_map_texdef){.name = bsp_map_name(self->cursor, self->arena),
                               .material = BSP_NONE,
                               .mappings = {BSP_NONE, BSP_NONE, BSP_NONE}};
    BSP_PUSH(self->arena, self->chunk->texdefs, texdef);
    return texdef;
}

/* Some editors write these 32 bits as a signed number, and some as an unsigned one. */
static uint32_t as_bits(double number)
{
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

/* Hexen 2 ends a face with one more number, Quake 2 with three, and Daikatana with six. */
static void parse_game_numbers(bsp_cursor *cursor, bsp_map_texdef *texdef)
{
    double numbers[6] = {0};
    uint32_t count = 0;
    for (; count < BSP_COUNT_OF(numbers); count++) {
        const char next = bsp_cursor_skip_blanks(cursor);
        if (!bsp_is_digit(next) && next != '-')
            break;
        bsp_map_numbers(cursor, &numbers[count], 1);
    }
    texdef->number_count = count;
    if (count >= 2)
        texdef->numbers = (bsp_side_numbers){as_bits(numbers[0]), as_bits(numbers[1]),
                                             (int32_t)as_bits(numbers[2])};
}

static void parse_alignment(bsp_cursor *cursor, bsp_map_texdef *texdef)
{
    texdef->projection = bsp_map_peek(cursor) == '[' ? BSP_MAP_AXES : BSP_MAP_PARAXIAL;
    for (int row = 0; row < 2; row++) {
        if (texdef->projection == BSP_MAP_AXES) {
            bsp_map_expect(cursor, '[');
            bsp_map_alignment(cursor, texdef->rows[row], 4);
            bsp_map_expect(cursor, ']');
        } else {
            bsp_map_alignment(cursor, &texdef->rows[row][3], 1);
        }
    }
    double degrees = 0;
    double scales[2];
    bsp_map_alignment(cursor, &degrees, 1);
    bsp_map_alignment(cursor, scales, 2);
    if (texdef->projection == BSP_MAP_PARAXIAL) {
        const bsp_turn turn =
            isfinite(degrees) ? bsp_turn_of(degrees) : (bsp_turn){degrees, degrees};
        texdef->rows[0][0] = turn.cosine;
        texdef->rows[0][1] = texdef->rows[1][0] = turn.sine;
        texdef->rows[1][1] = -turn.cosine;
    }
    for (int row = 0; row < 2; row++)
        for (int axis = 0; axis < 3 && scales[row] != 0; axis++)
            texdef->rows[row][axis] /= scales[row];
}

static bsp_map_texdef *parse_texdef(parser *self)
{
    bsp_cursor *const cursor = self->cursor;
    bsp_map_texdef *const texdef = parse_name(self);
    parse_alignment(cursor, texdef);
    parse_game_numbers(cursor, texdef);
    bsp_cursor_skip_blanks(cursor);
    if (bsp_text_starts_with(cursor->at, "//TX1"))
        texdef->projection = BSP_MAP_TX1;
    else if (bsp_text_starts_with(cursor->at, "//TX2"))
        texdef->projection = BSP_MAP_TX2;
    return texdef;
}

/* Most faces have the same texdef text as an earlier one, and a look-up is quicker than parsing. */
static bsp_map_texdef *parse_cached_texdef(parser *self)
{
    const size_t longest = 512;
    bsp_cursor *const cursor = self->cursor;
    const char *const text = cursor->at;
    const char *const feed = memchr(text, '\n', BSP_MIN((size_t)(cursor->end - text), longest));
    if (!feed)
        return parse_texdef(self);

    const uint32_t length = (uint32_t)(feed - text);
    const uint64_t hash = bsp_hash_bytes(text, length);
    bsp_hash_probe probe = bsp_hash_find(&self->cache_index, hash);
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;) {
        const cached_texdef *const known = &self->cache.items[i];
        if (known->length == length && memcmp(known->text, text, length) == 0) {
            cursor->at += known->taken;
            return known->texdef;
        }
    }
    bsp_map_texdef *const texdef = parse_texdef(self);
    if (cursor->at <= feed) {
        bsp_hash_add(self->scratch, &self->cache_index, hash, self->cache.count);
        BSP_PUSH(self->scratch, self->cache,
                 (cached_texdef){text, length, (uint32_t)(cursor->at - text), texdef});
    }
    return texdef;
}

static bsp_map_texdef *parse_matrix_texdef(parser *self)
{
    double matrix[2][3];
    bsp_map_expect(self->cursor, '(');
    for (int row = 0; row < 2; row++) {
        bsp_map_expect(self->cursor, '(');
        bsp_map_alignment(self->cursor, matrix[row], 3);
        bsp_map_expect(self->cursor, ')');
    }
    bsp_map_expect(self->cursor, ')');
    bsp_map_texdef *const texdef = parse_name(self);
    texdef->projection = BSP_MAP_MATRIX;
    for (int row = 0; row < 2; row++) {
        texdef->rows[row][0] = matrix[row][0];
        texdef->rows[row][1] = matrix[row][1];
        texdef->rows[row][3] = matrix[row][2];
    }
    parse_game_numbers(self->cursor, texdef);
    return texdef;
}

/* Makes up three points of the plane ax + by + cz + d = 0, on the grid if the plane allows. */
static void parse_equation(bsp_cursor *cursor, bsp_vec3 points[3])
{
    const double spread = 64;
    double equation[4];
    bsp_map_tuple(cursor, equation, 4);
    const bsp_vec3 normal = bsp_vec3_of(equation[0], equation[1], equation[2]);
    const double square = bsp_vec3_dot(normal, normal);
    memset(points, 0, 3 * sizeof *points);
    if (square == 0)
        return;

    const uint32_t axis = bsp_vec3_major_axis(normal);
    const bool backward = normal.v[axis] < 0;
    const uint32_t u = (axis + 1 + backward) % 3;
    const uint32_t v = (axis + 2 - backward) % 3;
    for (int i = 0; i < 3; i++) {
        bsp_vec3 *const point = &points[i];
        point->v[u] = round(-equation[3] * normal.v[u] / square) + (i == 0 ? spread : 0);
        point->v[v] = round(-equation[3] * normal.v[v] / square) + (i == 2 ? spread : 0);
        point->v[axis] = 0 - (equation[3] + bsp_vec3_dot(normal, *point)) / normal.v[axis];
    }
}

/* Radiant notes its own groups in keys within a brushDef or a patch. Its compiler skips them. */
static void skip_editor_keys(parser *self)
{
    while (bsp_map_peek(self->cursor) == '"') {
        bsp_map_string(self->cursor, self->scratch);
        bsp_map_string(self->cursor, self->scratch);
    }
}

typedef enum brush_syntax { PLAIN, BRUSH_DEF, BRUSH_DEF_3 } brush_syntax;

static void parse_face(parser *self, brush_syntax syntax, bsp_map_face *face)
{
    bsp_cursor *const cursor = self->cursor;
    face->line = cursor->place.line;
    if (syntax == BRUSH_DEF_3)
        parse_equation(cursor, face->points);
    else
        for (int i = 0; i < 3; i++)
            bsp_map_tuple(cursor, face->points[i].v, 3);
    for (int i = 0; i < 3; i++)
        check_point(cursor, face->points[i]);
    face->texdef = syntax == PLAIN ? parse_cached_texdef(self) : parse_matrix_texdef(self);
}

static bsp_map_item parse_brush(parser *self, brush_syntax syntax, uint32_t line)
{
    bsp_cursor *const cursor = self->cursor;
    if (syntax != PLAIN) {
        bsp_map_expect(cursor, '{');
        skip_editor_keys(self);
    }
    self->faces.count = 0;
    while (bsp_map_peek(cursor) == '(') {
        if (self->faces.count == BSP_MOST_BRUSH_SIDES)
            bsp_cursor_fail(cursor, "a brush may have at most %d sides", BSP_MOST_BRUSH_SIDES);
        parse_face(self, syntax, BSP_EXTEND(self->scratch, self->faces, 1));
    }
    if (syntax != PLAIN)
        skip_editor_keys(self);
    if (!bsp_map_accept(cursor, '}'))
        bsp_cursor_expected(cursor, "a face or the '}' that ends the brush");
    if (syntax != PLAIN)
        bsp_map_expect(cursor, '}');
    bsp_map_face *const faces =
        bsp_alloc_copy(self->arena, self->faces.items, self->faces.count, sizeof *faces);
    return (bsp_map_item){BSP_MAP_BRUSH,
                          .brush = {faces, self->faces.count, line, syntax == BRUSH_DEF_3}};
}

static uint32_t as_patch_count(bsp_cursor *cursor, double number)
{
    if (number >= 0 && number <= MOST_PATCH_POINTS_ACROSS && number == floor(number))
        return (uint32_t)number;
    bsp_cursor_fail(cursor, "the sizes of a patch must be whole numbers of at most %d",
                    MOST_PATCH_POINTS_ACROSS);
    return 0;
}

static const bsp_outline_corner *parse_control_points(parser *self, const uint32_t size[2])
{
    bsp_cursor *const cursor = self->cursor;
    bsp_outline_corner *const points =
        BSP_NEW(self->arena, bsp_outline_corner, (size_t)size[0] * size[1]);
    bsp_map_expect(cursor, '(');
    for (uint32_t row = 0; row < size[0] && !cursor->failed; row++) {
        bsp_map_expect(cursor, '(');
        for (uint32_t i = row * size[1]; i < (row + 1) * size[1]; i++) {
            double values[5];
            bsp_map_tuple(cursor, values, BSP_COUNT_OF(values));
            points[i] = (bsp_outline_corner){bsp_vec3_of(values[0], values[1], values[2]),
                                             values[3], values[4]};
            check_point(cursor, points[i].at);
        }
        bsp_map_expect(cursor, ')');
    }
    bsp_map_expect(cursor, ')');
    return points;
}

static bsp_map_item parse_patch(parser *self, bool gives_segments, uint32_t line)
{
    bsp_cursor *const cursor = self->cursor;
    bsp_map_expect(cursor, '{');
    bsp_map_peek(cursor);
    bsp_map_patch *const patch = BSP_NEW(self->arena, bsp_map_patch, 1);
    *patch = (bsp_map_patch){.texdef = parse_name(self), .line = line};
    double header[7];
    bsp_map_tuple(cursor, header, gives_segments ? 7 : 5);
    for (int way = 0; way < 2; way++) {
        patch->size[way] = as_patch_count(cursor, header[way]);
        patch->segments[way] = gives_segments ? as_patch_count(cursor, header[2 + way]) : 0;
    }
    patch->points = parse_control_points(self, patch->size);
    skip_editor_keys(self);
    bsp_map_expect(cursor, '}');
    bsp_map_expect(cursor, '}');
    return (bsp_map_item){BSP_MAP_PATCH, .patch = patch};
}

/* What stands between braces within an entity. */
static bsp_map_item parse_block(parser *self)
{
    bsp_cursor *const cursor = self->cursor;
    const uint32_t line = cursor->place.line;
    if (bsp_map_peek(cursor) != '(') {
        if (bsp_map_accept_word(cursor, "brushDef"))
            return parse_brush(self, BRUSH_DEF, line);
        if (bsp_map_accept_word(cursor, "brushDef3"))
            return parse_brush(self, BRUSH_DEF_3, line);
        if (bsp_map_accept_word(cursor, "patchDef2"))
            return parse_patch(self, false, line);
        if (bsp_map_accept_word(cursor, "patchDef3"))
            return parse_patch(self, true, line);
    }
    if (*cursor->at == '"')
        bsp_cursor_fail(cursor, "a key inside a brush: the entity before may lack its '}'");
    return parse_brush(self, PLAIN, line);
}

static bsp_map_item parse_pair(parser *self)
{
    char *key = bsp_map_string(self->cursor, self->arena);
    key += strspn(key, " ");
    for (size_t length = strlen(key); length > 0 && key[length - 1] == ' ';)
        key[--length] = '\0';
    if (bsp_cursor_skip_blanks(self->cursor) != '"')
        bsp_cursor_expected(self->cursor, "a value in quotes");
    return (bsp_map_item){BSP_MAP_PAIR, .pair = {key, bsp_map_string(self->cursor, self->arena)}};
}

static bsp_map_item parse_item(parser *self)
{
    bsp_map_chunk *const chunk = self->chunk;
    bsp_cursor *const cursor = self->cursor;
    if (!chunk->in_entity) {
        if (!bsp_map_accept(cursor, '{'))
            bsp_cursor_expected(cursor, "the '{' that starts an entity");
        chunk->in_entity = !cursor->failed;
        return (bsp_map_item){BSP_MAP_ENTITY_START, .line = cursor->place.line};
    }
    if (*cursor->at == '"')
        return parse_pair(self);
    if (bsp_map_accept(cursor, '{')) {
        const bsp_map_item block = parse_block(self);
        chunk->in_brush = cursor->failed;
        return block;
    }
    if (!bsp_map_accept(cursor, '}'))
        bsp_cursor_expected(cursor, "a key, a brush or the '}' that ends the entity");
    chunk->in_entity = cursor->failed;
    return (bsp_map_item){.kind = BSP_MAP_ENTITY_END};
}

void bsp_map_parse(bsp_arena *arena, bsp_arena *scratch, bsp_map_chunk *chunk)
{
    bsp_cursor *const cursor = &chunk->cursor;
    parser self = {.chunk = chunk, .cursor = cursor, .arena = arena, .scratch = scratch};
    while (bsp_map_peek(cursor) != '\0' || chunk->in_entity) {
        if ((chunk->in_entity && cursor->at == chunk->stop) ||
            chunk->counted_items > BSP_MAP_MOST_ITEMS)
            return;
        const bsp_map_item item = parse_item(&self);
        if (cursor->failed)
            return;
        BSP_PUSH(arena, chunk->items, item);
        chunk->counted_items += item.kind != BSP_MAP_ENTITY_END;
    }
}
