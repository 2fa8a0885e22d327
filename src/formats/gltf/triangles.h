/* The triangles of a glTF primitive as vertex numbers, whether it is a list, a strip or a fan. */
#ifndef BSP_FORMATS_GLTF_TRIANGLES_H
#define BSP_FORMATS_GLTF_TRIANGLES_H

#include "formats/gltf/accessor.h"

/* The modes below these are points and lines. */
enum gltf_mode { GLTF_TRIANGLES = 4, GLTF_TRIANGLE_STRIP, GLTF_TRIANGLE_FAN };

typedef struct gltf_triangles {
    const gltf_value *primitive; /* Borrowed. */
    uint32_t mode;
    uint32_t count; /* 0 for points and lines, and after an error. */
    gltf_accessor positions, indices;
} gltf_triangles;

gltf_triangles gltf_triangles_of(gltf_document *document, const gltf_value *primitive);

/* Sets a triangle's vertices, counter-clockwise before any transform. An index out of range is an
 * error, and comes out as 0. */
void gltf_triangle_vertices(gltf_document *document, const gltf_triangles *triangles,
                            uint32_t triangle, uint32_t vertices[3]);

#endif
