/* The JSON of a glTF file, read so that every error names its JSON path.
 *
 * Only the first error is kept. After it these functions go on returning harmless values, so a
 * caller need look at `status` only before it touches data. */
#ifndef BSP_FORMATS_GLTF_DOCUMENT_H
#define BSP_FORMATS_GLTF_DOCUMENT_H

#include "common/base/json.h"
#include "formats/reader.h"

enum { GLTF_VERSION = 2, GLTF_HEADER_SIZE = 12, GLTF_CHUNK_HEADER_SIZE = 8 }; /* Of a .glb. */

typedef struct gltf_value {
    const json_t *json;              /* NULL if it is absent. */
    const struct gltf_value *parent; /* Borrowed; NULL at the top. */
    const char *key;
    uint32_t index; /* In the array under that key, or BSP_NONE. */
} gltf_value;

typedef struct gltf_document {
    const bsp_reading *reading;
    gltf_value root;
    bsp_bytes text;      /* Of the JSON. */
    bsp_bytes binary;    /* A .glb file's own buffer; its data is NULL if there is none. */
    bsp_bytes *buffers;  /* Each is loaded when it is first needed. */
    uint32_t item_count; /* See gltf_count_items. */
    bool is_ours; /* Made from a compiled level, whose faces may pass the limit of a source. */
    bsp_status status;
} gltf_document;

/* Takes either form of the file, and checks its version and the extensions that it requires. */
gltf_document gltf_open(const bsp_reading *reading, bsp_bytes contents);

void gltf_fail(gltf_document *self, gltf_value at, const char *format, ...) BSP_PRINTF(3, 4);

gltf_value gltf_member(gltf_document *self, const gltf_value *object, const char *key);

/* An absent array has no elements. */
uint32_t gltf_length(gltf_document *self, gltf_value array);
gltf_value gltf_element(gltf_value array, uint32_t index);

/* An element of a top-level array. */
gltf_value gltf_item(gltf_document *self, const char *array, uint32_t index);

/* The element of a top-level array that a value names by its index. */
gltf_value gltf_resolve(gltf_document *self, gltf_value reference, const char *array);

#define GLTF_REQUIRED BSP_NONE /* As `otherwise`: an absent value is an error. */

uint32_t gltf_uint(gltf_document *self, gltf_value value, uint32_t otherwise);
bool gltf_bool(gltf_document *self, gltf_value value);
const char *gltf_string(gltf_document *self, gltf_value value); /* Empty if it is absent. */

/* These leave the numbers alone if the value is absent. */
void gltf_number(gltf_document *self, gltf_value value, double *number);
void gltf_numbers(gltf_document *self, gltf_value array, double *numbers, uint32_t count);

#endif
