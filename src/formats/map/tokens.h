/* The tokens of a .map file. Each function first skips white space and comments. */
#ifndef BSP_FORMATS_MAP_TOKENS_H
#define BSP_FORMATS_MAP_TOKENS_H

#include "formats/cursor.h"

char bsp_map_skip_space(bsp_cursor *cursor);

/* The first character of the next token; NUL at the end. */
static inline char bsp_map_peek(bsp_cursor *cursor)
{
    /* Nearly all tokens follow one space, and start with none of the characters that need care. */
    cursor->at += *cursor->at == ' ';
    const char next = *cursor->at;
    const bool plain = (int8_t)next > ' ' && next != '/' && next != ';';
    if (plain)
        return next;
    return bsp_map_skip_space(cursor);
}

static inline bool bsp_map_accept(bsp_cursor *cursor, char mark)
{
    const bool found = bsp_map_peek(cursor) == mark;
    cursor->at += found;
    return found;
}

static inline void bsp_map_expect(bsp_cursor *cursor, char mark)
{
    if (!bsp_map_accept(cursor, mark))
        bsp_cursor_expected(cursor, (const char[]){'\'', mark, '\'', '\0'});
}

/* Ignores case. */
bool bsp_map_accept_word(bsp_cursor *cursor, const char *word);

/* They are finite, and 0 after a failure. */
void bsp_map_numbers(bsp_cursor *cursor, double *values, size_t count);

/* Numbers that align a texture. Editors have been known to write NaN for these, so they may be. */
void bsp_map_alignment(bsp_cursor *cursor, double *values, size_t count);

/* Numbers between parentheses. */
void bsp_map_tuple(bsp_cursor *cursor, double *values, size_t count);

/* A key or a value, copied without its quotes. Backslashes stay. */
char *bsp_map_string(bsp_cursor *cursor, bsp_arena *arena);

/* A texture's name, quoted or bare. It may start with anything, so comments are not skipped. */
const char *bsp_map_name(bsp_cursor *cursor, bsp_arena *arena);

#endif
