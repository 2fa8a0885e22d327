/* A .glb file that is being made: its JSON, and the one buffer that holds all its data. */
#ifndef BSP_FORMATS_GLTF_GLB_H
#define BSP_FORMATS_GLTF_GLB_H

#include "formats/gltf/accessor.h"
#include "formats/gltf/json_edit.h"

enum { GLTF_ARRAY_BUFFER = 34962, GLTF_ELEMENT_ARRAY_BUFFER = 34963 };

typedef struct gltf_glb {
    bsp_arena *arena;
    bsp_json_edit *root;
    bsp_buffer binary;
    const size_t *buffer_offsets; /* Where each buffer of the source starts in `binary`. */
} gltf_glb;

/* A file with no scene yet. */
gltf_glb gltf_glb_new(bsp_arena *arena);

/* The whole document, with its buffers joined and its images embedded. All else keeps its text and
 * its index. An image that cannot be read stays a link, with a warning. Errors go to the document.
 */
gltf_glb gltf_glb_of(bsp_arena *arena, gltf_document *document);

/* Appends the bytes and a view of them, and returns its index. `target` may be 0. */
uint32_t gltf_glb_add_view(gltf_glb *glb, bsp_bytes bytes, uint32_t target);

/* Returns its index. `shape` is "SCALAR", "VEC3" or the like. */
uint32_t gltf_glb_add_accessor(gltf_glb *glb, uint32_t view, size_t offset, uint32_t component_type,
                               const char *shape, uint32_t count);

/* The component type for indices of so many vertices. The largest value of a type is reserved. */
static inline uint32_t gltf_index_type(uint32_t vertex_count)
{
    return vertex_count <= UINT16_MAX ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT;
}

/* The media type of an image file, or NULL if glTF has no use for its format. */
const char *gltf_image_type(bsp_bytes file);

/* Fails if the file would pass 4 GiB. */
bsp_status gltf_glb_encode(gltf_glb *glb, bsp_bytes *file, bsp_error *err);

#endif
