/* Faces as rings of the file's own vertices, and cuts in their edges that neighbours share.
 *
 * The level has no T-junctions, so neighbours share whole edges. A cut is recorded for an edge, and
 * every ring that has the edge takes in the same vertex. However it was rounded, they still meet.
 */
#ifndef BSP_TARGETS_QUAKE_RINGS_H
#define BSP_TARGETS_QUAKE_RINGS_H

#include "common/base/hash.h"
#include "formats/bsp/decoded.h"

typedef struct bsp_quake_ring {
    const uint32_t *vertices; /* Clockwise from the front. */
    uint32_t count;
    uint32_t face; /* Of the level. */
} bsp_quake_ring;

typedef BSP_ARRAY(bsp_quake_ring) bsp_quake_rings;

/* Set the first two fields, and leave the rest zero. */
typedef struct bsp_edge_cuts {
    bsp_arena *arena;
    const bsp_quake_file *file;
    BSP_ARRAY(bsp_quake_edge) edges; /* The lower vertex first. */
    bsp_indices vertices;            /* By edge: the vertex within it. */
    bsp_hash_index index;
    bsp_indices ring, ahead; /* Reused. */
} bsp_edge_cuts;

static inline bsp_vec3 bsp_vertex_point(const bsp_quake_file *file, uint32_t vertex)
{
    return bsp_quake_point(file->vertices.items[vertex].at);
}

static inline double bsp_vertex_distance(const bsp_quake_file *file, uint32_t a, uint32_t b)
{
    return bsp_vec3_length(bsp_vec3_sub(bsp_vertex_point(file, a), bsp_vertex_point(file, b)));
}

/* Returns false, and records nothing, if the edge has a cut already or if a part would be no
 * shorter than the whole. The latter ensures that bsp_ring_with_cuts ends. */
bool bsp_cut_edge(bsp_edge_cuts *cuts, uint32_t from, uint32_t to, uint32_t middle);

/* The ring with the vertices that cuts have put within its edges. */
bsp_quake_ring bsp_ring_with_cuts(bsp_edge_cuts *cuts, bsp_quake_ring ring);

/* A ring of a copy of the vertices. It leaves the array empty, for the next. */
bsp_quake_ring bsp_take_ring(bsp_arena *arena, bsp_indices *vertices, uint32_t face);

#endif
