/* Edits to a JSON text that leave all the rest of it as it was written.
 *
 * Parsing and printing would round large integers and change how numbers are spelt, and a glTF
 * file's extras belong to its author. So a value here stays text until one of its members or
 * elements is asked for. All texts must be valid JSON, and are borrowed. */
#ifndef BSP_FORMATS_GLTF_JSON_EDIT_H
#define BSP_FORMATS_GLTF_JSON_EDIT_H

#include "common/base/array.h"
#include "common/base/json.h"

typedef struct bsp_json_edit bsp_json_edit;

/* New values. They, and all that is made from them, live in the arena. */
bsp_json_edit *bsp_json_edit_of(bsp_arena *arena, bsp_bytes text);
bsp_json_edit *bsp_json_edit_uint(bsp_arena *arena, size_t number);
bsp_json_edit *bsp_json_edit_from(bsp_arena *arena, json_t *new_reference);
bsp_json_edit *bsp_json_edit_copy(const bsp_json_edit *value);

bool bsp_json_edit_is_object(const bsp_json_edit *value);

/* NULL unless `object` is an object with that key. */
bsp_json_edit *bsp_json_edit_member(bsp_json_edit *object, const char *key);

/* An element that exists, of the array under an object's key. */
bsp_json_edit *bsp_json_edit_element(bsp_json_edit *object, const char *key, uint32_t index);

/* A NULL value removes the key. Keys are plain ASCII. */
void bsp_json_edit_set(bsp_json_edit *object, const char *key, bsp_json_edit *value);
void bsp_json_edit_set_uint(bsp_json_edit *object, const char *key, size_t number);

/* Appends to the array under an object's key, which is made if it is absent. Returns the index. */
uint32_t bsp_json_edit_append(bsp_json_edit *object, const char *key, bsp_json_edit *value);

/* The value as it now is, without white space. */
bsp_bytes bsp_json_edit_text(const bsp_json_edit *value);

#endif
