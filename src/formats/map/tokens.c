#include "formats/map/tokens.h"

#include <math.h>
#include <string.h>

#include "common/base/text.h"

static void skip_block_comment(bsp_cursor *cursor)
{
    const char *const end = strstr(cursor->at + 2, "*/");
    if (!end) {
        bsp_cursor_fail(cursor, "a comment starts here with /* and never ends");
        return;
    }
    cursor->place.line += bsp_count_lines(cursor->at, end);
    cursor->at = end + 2;
}

char bsp_map_skip_space(bsp_cursor *cursor)
{
    for (;;) {
        const char next = *cursor->at;
        if (next == ';' || (next == '/' && cursor->at[1] == '/')) {
            bsp_cursor_skip_line(cursor);
        } else if (next == '/' && cursor->at[1] == '*') {
            skip_block_comment(cursor);
        } else if (next == '\0' || (int8_t)next > ' ') {
            return next;
        } else {
            /* Bytes past ASCII count as space, as they always have for Quake's compilers. */
            cursor->place.line += next == '\n';
            cursor->at++;
        }
    }
}

static bool ends_token(char next)
{
    return (int8_t)next <= ' ' || strchr(")]}([{/;", next);
}

bool bsp_map_accept_word(bsp_cursor *cursor, const char *word)
{
    bsp_map_peek(cursor);
    const bool found =
        bsp_text_starts_with(cursor->at, word) && ends_token(cursor->at[strlen(word)]);
    cursor->at += found ? strlen(word) : 0;
    return found;
}

/* Most of a map is small whole numbers after single spaces. Returns NULL for anything else. */
static inline const char *small_integer(const char *text, double *value)
{
    enum { MOST_DIGITS = 9 };
    text += *text == ' ';
    const bool negative = *text == '-';
    const char *const first = text + negative;
    uint32_t magnitude = 0;
    for (text = first; bsp_is_digit(*text); text++)
        magnitude = magnitude * 10 + (uint32_t)(*text - '0');
    if (bsp_is_visible(*text) || text == first || text - first > MOST_DIGITS)
        return NULL;
    *value = negative ? -(int32_t)magnitude : (int32_t)magnitude;
    return text;
}

static double any_number(bsp_cursor *cursor, bool must_be_finite)
{
    bsp_map_peek(cursor);
    double value = 0;
    const char *const end = bsp_any_number(cursor->at, &value);
    if (!end || !ends_token(*end))
        bsp_cursor_expected(cursor, "a number");
    else if (must_be_finite && !isfinite(value))
        bsp_cursor_fail(cursor, "a number is NaN or infinite");
    else
        cursor->at = end;
    return cursor->failed ? 0 : value;
}

static inline void read_numbers(bsp_cursor *cursor, double *values, size_t count,
                                bool must_be_finite)
{
    const char *at = cursor->at;
    for (size_t i = 0; i < count; i++) {
        const char *const end = small_integer(at, &values[i]);
        if (end) {
            at = end;
        } else {
            cursor->at = at;
            values[i] = any_number(cursor, must_be_finite);
            at = cursor->at;
        }
    }
    cursor->at = at;
}

void bsp_map_numbers(bsp_cursor *cursor, double *values, size_t count)
{
    read_numbers(cursor, values, count, true);
}

void bsp_map_alignment(bsp_cursor *cursor, double *values, size_t count)
{
    read_numbers(cursor, values, count, false);
}

void bsp_map_tuple(bsp_cursor *cursor, double *values, size_t count)
{
    bsp_map_expect(cursor, '(');
    bsp_map_numbers(cursor, values, count);
    bsp_map_expect(cursor, ')');
}

/* Whether a quote after a backslash closes a string, as in "c:\wads\", or stands inside it. */
static bool nothing_follows(const char *text)
{
    text += strspn(text, " \t\r");
    return *text == '\n' || *text == '\0' || *text == '}' || (text[0] == '/' && text[1] == '/');
}

/* The closing quote, or the end of the text. */
static const char *string_end(const char *text)
{
    for (; *text && *text != '"'; text++)
        if (*text == '\\' && (text[1] == '\\' || (text[1] == '"' && !nothing_follows(text + 2))))
            text++;
    return text;
}

char *bsp_map_string(bsp_cursor *cursor, bsp_arena *arena)
{
    bsp_map_expect(cursor, '"');
    const char *const end = string_end(cursor->at);
    char *const copy = BSP_NEW(arena, char, (size_t)(end - cursor->at) + 1);
    size_t length = 0;
    uint32_t lines = 0;
    for (const char *at = cursor->at; at < end; at++) {
        lines += *at == '\n';
        if (*at != '\r')
            copy[length++] = *at;
    }
    copy[length] = '\0';

    /* A value may run over several lines, but not into the opening quote of another string. */
    if (*end == '\0' || (lines > 0 && !nothing_follows(end + 1))) {
        bsp_cursor_fail(cursor, "the closing quote is missing");
    } else {
        cursor->at = end + 1;
        cursor->place.line += lines;
    }
    return copy;
}

static char *unescaped(char *name)
{
    char *to = name;
    for (const char *from = name; *from; from++) {
        from += *from == '\\' && (from[1] == '\\' || from[1] == '"');
        *to++ = *from;
    }
    *to = '\0';
    return name;
}

const char *bsp_map_name(bsp_cursor *cursor, bsp_arena *arena)
{
    while (bsp_cursor_skip_blanks(cursor) == '\n') {
        cursor->at++;
        cursor->place.line++;
    }
    if (*cursor->at == '"')
        return unescaped(bsp_map_string(cursor, arena));

    const size_t length = bsp_word_length(cursor->at);
    if (length == 0)
        bsp_cursor_expected(cursor, "a texture name");
    char *const name = bsp_alloc_copy(arena, cursor->at, length + 1, 1);
    name[length] = '\0';
    cursor->at += length;
    return name;
}
