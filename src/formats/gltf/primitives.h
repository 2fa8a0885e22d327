/* The triangles of a glTF mesh, with their materials, as outlines of the scene. */
#ifndef BSP_FORMATS_GLTF_PRIMITIVES_H
#define BSP_FORMATS_GLTF_PRIMITIVES_H

#include "formats/gltf/document.h"

/* Instancing lets a small file ask for any number of triangles and objects. */
enum { GLTF_MAX_ITEMS = 1 << 24 };

/* Counts triangles or instances against GLTF_MAX_ITEMS. Returns false after any error. */
bool gltf_count_items(gltf_document *document, gltf_value at, uint32_t count);

/* The object has its transform already. An animated mesh becomes detail. */
void gltf_add_mesh(gltf_document *document, const gltf_value *mesh, uint32_t object, bool animated);

#endif
