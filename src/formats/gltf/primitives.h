/* The triangles of a glTF mesh, with their materials, as outlines of the scene. */
#ifndef BSP_FORMATS_GLTF_PRIMITIVES_H
#define BSP_FORMATS_GLTF_PRIMITIVES_H

#include "formats/gltf/document.h"

/* Instancing lets a small file ask for any number of triangles and objects. */
enum { GLTF_MOST_PARTS = 1 << 24 };

/* Takes from what is left of GLTF_MOST_PARTS. Returns false after any fault. */
bool gltf_spend(gltf_document *document, gltf_value at, uint32_t parts);

/* The object has its transform already. The mesh of one that `moves` is detail. */
void gltf_add_mesh(gltf_document *document, const gltf_value *mesh, uint32_t object, bool moves);

#endif
