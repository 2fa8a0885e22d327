/* Gives the chunks of a glTF primitive their index accessors. The vertices are left as they are. */
#ifndef BSP_TARGETS_MESH_CULLING_INDICES_H
#define BSP_TARGETS_MESH_CULLING_INDICES_H

#include "formats/gltf/glb.h"
#include "formats/gltf/triangles.h"

typedef struct cull_indexer {
    gltf_document *document;
    gltf_glb *glb;
    /* By accessor: where its bytes start in the joined buffer if nothing else uses them, so that
     * they can be reordered in place. Otherwise BSP_NONE. */
    const uint32_t *own_bytes;
} cull_indexer;

cull_indexer cull_indexer_of(gltf_document *document, gltf_glb *glb);

/* How many bytes a split of the primitive adds to the buffer. */
size_t cull_split_size(const cull_indexer *self, const gltf_triangles *triangles);

/* Returns an accessor for each chunk: a list of its triangles, in the order that they had. The
 * primitive's own accessor may be the first. `chunks` gives each triangle's. */
const uint32_t *cull_split_indices(const cull_indexer *self, const gltf_triangles *triangles,
                                   const uint32_t *chunks, uint32_t chunk_count);

#endif
