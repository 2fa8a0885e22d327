/* Accessors: arrays of numbers in a glTF file's buffers, read in place. */
#ifndef BSP_FORMATS_GLTF_ACCESSOR_H
#define BSP_FORMATS_GLTF_ACCESSOR_H

#include "formats/gltf/document.h"

enum gltf_component_type {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT
};

typedef struct gltf_component gltf_component;

typedef struct gltf_array {
    const uint8_t *data; /* NULL for zeros. */
    size_t stride;
    const gltf_component *type;
} gltf_array;

typedef struct gltf_accessor {
    uint32_t count; /* 0 if it is absent or invalid. */
    uint32_t width;
    bool normalized;
    gltf_array dense;
    uint32_t sparse_count;
    gltf_array sparse_indices, sparse_values;
} gltf_accessor;

/* The accessor that a value names, if any. It must have `width` components, from 1 to 4. */
gltf_accessor gltf_accessor_of(gltf_document *document, gltf_value reference, uint32_t width);

/* Whether it holds unsigned integers, as indices must be. */
bool gltf_accessor_holds_indices(const gltf_accessor *accessor);

/* Sets `width` numbers, which need not be finite. */
void gltf_accessor_get(const gltf_accessor *accessor, uint32_t index, double *numbers);

#endif
