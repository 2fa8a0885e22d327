/* The triangles of a glTF mesh, with their materials, as outlines of the scene. */
#ifndef BSP_FORMATS_GLTF_PRIMITIVES_H
#define BSP_FORMATS_GLTF_PRIMITIVES_H

#include "formats/gltf/document.h"

/* Counts triangles or instances against BSP_MOST_TRIANGLES, before they take any memory. Returns
 * false after any error. */
bool gltf_count_items(gltf_document *document, gltf_value at, uint32_t count);

typedef enum gltf_role {
    GLTF_ROLE_DRAWN,
    GLTF_ROLE_COLLIDER, /* Collides, but is not drawn and hides nothing. */
    GLTF_ROLE_ABSENT    /* Hidden, or meant for another tool. It is left out of the scene. */
} gltf_role;

/* A mesh in the place of an object. */
typedef struct gltf_placement {
    uint32_t node, mesh;
    uint32_t object; /* The node's own, or one of its GPU instances. */
    gltf_role role;
    bool animated; /* Or skinned. Then it is detail. */
} gltf_placement;

void gltf_add_mesh(gltf_document *document, const gltf_placement *placement);

#endif
