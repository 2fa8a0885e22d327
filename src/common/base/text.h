/* String helpers: comparison, the parsing of numbers, UTF-8 and base64. Nothing here depends on the
 * locale. */
#ifndef BSP_BASE_TEXT_H
#define BSP_BASE_TEXT_H

#include "common/base/arena.h"

#define BSP_BASE64_ALPHABET "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

const char *bsp_text_base64(bsp_arena *arena, bsp_bytes bytes);

/* These two ignore the case of ASCII letters. */
bool bsp_text_equal(const char *a, const char *b);
bool bsp_text_starts_with(const char *text, const char *prefix);

/* What follows the last slash of a texture's name, which is no path of this system. */
const char *bsp_texture_base_name(const char *name);

/* Reads a decimal number, with optional sign, fraction and exponent, from the start of
 * NUL-terminated text. Returns where it ends, or NULL if there is none: "nan" and "inf" are none.
 * A value too large for a double comes out infinite. */
const char *bsp_text_number(const char *text, double *value);

/* A name as UTF-8, for JSON, XML and the terminal. Quake keeps its coloured glyphs in bytes 128 to
 * 255; a byte that is not part of a UTF-8 sequence becomes the code point of the same number. */
const char *bsp_text_utf8(bsp_arena *arena, const char *name);

/* The same, with control characters spelt \xNN, so that a name cannot steer a terminal. */
const char *bsp_text_printable(bsp_arena *arena, const char *name);

/* bsp_text_printable into the caller's buffer, cut short if need be. */
void bsp_text_spell(char *copy, size_t size, const char *name);

#define BSP_PRINTABLE_SIZE(length) (4 * (size_t)(length) + 1) /* Always enough. */

#endif
