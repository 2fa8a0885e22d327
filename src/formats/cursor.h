/* A place in a text file, and the words and numbers that all text formats share.
 *
 * Failure is sticky: the first one is recorded, and from then on the cursor stands at the end of
 * an empty text. So a grammar need only check in its loops. */
#ifndef BSP_FORMATS_CURSOR_H
#define BSP_FORMATS_CURSOR_H

#include "common/base/arena.h"

typedef struct bsp_cursor {
    const char *at;
    const char *end; /* The text's only NUL. */
    bsp_place place;
    bool failed;
    bsp_error *err;
} bsp_cursor;

/* Starts after any byte order mark, and fails if the contents, which a NUL must follow, are not
 * text. Lines end with a line feed; a carriage return is a blank. */
bsp_cursor bsp_cursor_open(bsp_arena *arena, const char *file, bsp_bytes contents, bsp_error *err);

void bsp_cursor_fail(bsp_cursor *cursor, const char *format, ...) BSP_PRINTF(2, 3);

/* Fails, saying what stands here instead. */
void bsp_cursor_expected(bsp_cursor *cursor, const char *wanted);

static inline bsp_status bsp_cursor_status(const bsp_cursor *cursor)
{
    return cursor->failed ? BSP_BAD_INPUT : BSP_OK;
}

static inline bool bsp_is_visible(char character)
{
    return (uint8_t)character > ' ';
}

static inline bool bsp_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Stays on the line. Returns the character that it stops at. */
static inline char bsp_cursor_skip_blanks(bsp_cursor *cursor)
{
    const char *at = cursor->at;
    while (!bsp_is_visible(*at) && *at != '\n' && *at != '\0')
        at++;
    cursor->at = at;
    return *at;
}

/* Stops before the line feed. */
void bsp_cursor_skip_line(bsp_cursor *cursor);

/* How many visible characters stand at the start. */
size_t bsp_word_length(const char *text);

/* As bsp_text_number, but the ways in which programs print what is not finite read as NaN. */
const char *bsp_any_number(const char *text, double *value);

/* Fails if a coordinate is NaN or larger than the limit. */
void bsp_cursor_check_coordinate(bsp_cursor *cursor, double coordinate, double limit);

uint32_t bsp_count_lines(const char *from, const char *to);

#endif
