/* Adds a level's visibility to a glTF file: chunks as nodes, and the view cells that cull them. */
#ifndef BSP_TARGETS_MESH_CULLING_VISIBILITY_H
#define BSP_TARGETS_MESH_CULLING_VISIBILITY_H

#include "common/level/level.h"
#include "formats/gltf/glb.h"
#include "formats/gltf/nodes.h"

typedef struct cull_job {
    const bsp_level *level; /* Without a PVS, there are no chunks. */
    gltf_document *document;
    gltf_placements placements;
    const bool *moves; /* By node: whether the game may move it. */
    uint32_t extra_draw_calls;
} cull_job;

/* `glb` comes from gltf_glb_of on the job's document, to which errors go. */
void cull_add_visibility(const cull_job *job, gltf_glb *glb);

#endif
