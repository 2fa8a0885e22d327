/* Lightmap subdivision: cutting faces to size without opening cracks between them.
 *
 * Faces are rings of the file's own vertices, which are floats. The level has no T-junctions, so
 * neighbours share whole edges. A cut through an edge is recorded for that edge, and every ring
 * that has the edge takes in the same vertex. However it was rounded, they still meet. */
#ifndef BSP_TARGETS_QUAKE_SUBDIVIDE_H
#define BSP_TARGETS_QUAKE_SUBDIVIDE_H

#include "targets/quake/tables.h"

typedef struct bsp_quake_ring {
    const uint32_t *vertices; /* Clockwise from the front. */
    uint32_t count;
    uint32_t face; /* Of the level. */
} bsp_quake_ring;

typedef BSP_ARRAY(bsp_quake_ring) bsp_quake_rings;

/* Adds the vertices to the tables, and yields the rings in the order of the level's faces. */
bsp_status bsp_quake_subdivide(bsp_quake_tables *tables, bsp_arena *arena, const uint32_t *texinfos,
                               bsp_quake_rings *rings, bsp_error *err);

#endif
