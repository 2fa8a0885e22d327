#include "formats/cursor.h"

#include <math.h>
#include <string.h>

#include "common/base/text.h"

static bool starts_with_bytes(const char *text, const char *bytes)
{
    return strncmp(text, bytes, strlen(bytes)) == 0;
}

/* The classic Mac OS ended lines with a carriage return alone. */
static const char *with_line_feeds(bsp_arena *arena, const char *text, size_t size)
{
    if (memchr(text, '\n', size) || !memchr(text, '\r', size))
        return text;
    char *const copy = bsp_alloc_copy(arena, text, size + 1, 1);
    for (char *at = copy; (at = strchr(at, '\r'));)
        *at = '\n';
    return copy;
}

bsp_cursor bsp_cursor_open(bsp_arena *arena, const char *file, bsp_bytes contents, bsp_error *err)
{
    static const char utf8_mark[] = "\xef\xbb\xbf";
    const char *const text = with_line_feeds(arena, (const char *)contents.data, contents.size);
    bsp_cursor cursor = {.at = text, .end = text + strlen(text), .place = {file, 1}, .err = err};
    if (starts_with_bytes(text, utf8_mark))
        cursor.at += strlen(utf8_mark);
    else if (starts_with_bytes(text, "\xff\xfe") || starts_with_bytes(text, "\xfe\xff"))
        bsp_cursor_fail(&cursor, "the file is in UTF-16; save it as UTF-8");

    /* Some editors pad a file with NULs. */
    for (const char *rest = cursor.end; !cursor.failed && rest < text + contents.size; rest++) {
        if (bsp_is_visible(*rest)) {
            cursor.place.line += bsp_count_lines(text, cursor.end);
            bsp_cursor_fail(&cursor, "a NUL byte: the file is damaged, binary or in UTF-16");
        }
    }
    return cursor;
}

void bsp_cursor_fail(bsp_cursor *cursor, const char *format, ...)
{
    if (!cursor->failed) {
        va_list arguments;
        va_start(arguments, format);
        bsp_vfail(cursor->err, BSP_BAD_INPUT, cursor->place, format, arguments);
        va_end(arguments);
    }
    cursor->failed = true;
    cursor->at = cursor->end;
}

void bsp_cursor_expected(bsp_cursor *cursor, const char *wanted)
{
    const size_t most_shown = 32;
    const size_t length = bsp_word_length(cursor->at);
    if (length > 0)
        bsp_cursor_fail(cursor, "expected %s, but found '%.*s'", wanted,
                        (int)BSP_MIN(length, most_shown), cursor->at);
    else
        bsp_cursor_fail(cursor, "expected %s, but the %s ends", wanted,
                        cursor->at == cursor->end ? "file" : "line");
}

void bsp_cursor_skip_line(bsp_cursor *cursor)
{
    const char *const feed = memchr(cursor->at, '\n', (size_t)(cursor->end - cursor->at));
    cursor->at = feed ? feed : cursor->end;
}

size_t bsp_word_length(const char *text)
{
    size_t length = 0;
    while (bsp_is_visible(text[length]))
        length++;
    return length;
}

const char *bsp_any_number(const char *text, double *value)
{
    const char *const end = bsp_text_number(text, value);
    if (end && (*end != '#' || end[-1] != '.'))
        return end;
    const char *const word = text + (*text == '-' || *text == '+');
    if (!bsp_text_starts_with(word, "nan") && !bsp_text_starts_with(word, "inf") &&
        !bsp_text_starts_with(word, "1.#"))
        return end;
    *value = (double)NAN;
    return word + bsp_word_length(word);
}

void bsp_cursor_check_coordinate(bsp_cursor *cursor, double coordinate, double limit)
{
    if (isnan(coordinate))
        bsp_cursor_fail(cursor, "a coordinate is NaN or infinite");
    else if (fabs(coordinate) > limit)
        bsp_cursor_fail(cursor, "the coordinate %.10g is out of range: the limit is %.10g",
                        coordinate, limit);
}

uint32_t bsp_count_lines(const char *from, const char *to)
{
    uint32_t count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}
