/* jansson values that an arena owns. */
#ifndef BSP_BASE_JSON_H
#define BSP_BASE_JSON_H

#include <jansson.h>

#include "common/base/arena.h"

/* Hands a new reference to the arena and returns it. NULL counts as running out of memory. */
json_t *bsp_json_own(bsp_arena *arena, json_t *value) __attribute__((returns_nonnull));

/* jansson takes up to 300 bytes for a value, and three times the size of a string. */
enum { BSP_MOST_JSON_VALUES = 1 << 24, BSP_LARGEST_JSON = 1 << 30 };

/* Whether the text is within those limits, as far as its punctuation shows. */
bool bsp_json_fits(bsp_bytes text);

/* Every number is read as a real, and `flags` are jansson's. NULL, with err filled in, if the text
 * is no JSON or does not fit. */
json_t *bsp_json_parse(bsp_arena *arena, bsp_bytes text, size_t flags, bsp_error *err);

/* json_object_set_new and json_array_append_new, with failure counted likewise. */
void bsp_json_set(bsp_arena *arena, json_t *object, const char *key, json_t *value);
void bsp_json_append(bsp_arena *arena, json_t *array, json_t *value);

/* Adds an empty array to the object, and lends it. */
json_t *bsp_json_add_array(bsp_arena *arena, json_t *object, const char *key);

/* A new string holding a name from an input, whatever its bytes. */
json_t *bsp_json_name(bsp_arena *arena, const char *name);

/* The value on one line, in ASCII, with keys in the order they were set. */
const char *bsp_json_text(bsp_arena *arena, const json_t *value);

#endif
