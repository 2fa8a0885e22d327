/* Chooses chunks: the groups of a primitive's triangles that an engine draws or culls as one.
 *
 * A chunk costs its triangles times the share of viewers that see any of them. Each primitive
 * starts as one chunk, and the split that saves most is made until the draw calls run out. */
#ifndef BSP_TARGETS_MESH_CULLING_CHUNKS_H
#define BSP_TARGETS_MESH_CULLING_CHUNKS_H

#include "targets/mesh/culling/viewers.h"

/* The triangles of one primitive that have the same clusters in front. */
typedef struct cull_item {
    uint32_t set;
    uint32_t triangles;
    uint32_t chunk; /* The result, counted within its primitive. */
} cull_item;

typedef struct cull_primitive {
    bsp_range items;
    bool may_split;
    uint32_t chunk_count; /* The result. No chunk is empty, unless there are no items. */
} cull_primitive;

typedef struct cull_chunk_job {
    const cull_signature *signatures; /* By set. */
    cull_item *items;                 /* Those of a primitive change their order. */
    cull_primitive *primitives;
    uint32_t primitive_count;
    uint32_t most_splits;
    double least_gain; /* In triangles a view: a split must save more. */
} cull_chunk_job;

void cull_choose_chunks(bsp_arena *arena, const cull_chunk_job *job);

#endif
