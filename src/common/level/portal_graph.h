/* A portal graph: convex clusters and the portals between them. It is all that a PVS depends on,
 * whether it comes from a compiled level, a portal file or elsewhere. */
#ifndef BSP_LEVEL_PORTAL_GRAPH_H
#define BSP_LEVEL_PORTAL_GRAPH_H

#include "common/level/level.h"

/* A convex polygon. Its corners may run either way round. */
typedef struct bsp_graph_portal {
    bsp_vec3 normal;      /* A unit vector toward the front; zero for a polygon with no area. */
    bsp_range corners;    /* At least one. */
    uint32_t clusters[2]; /* In front of it, and behind it. */
    uint32_t flags;       /* bsp_portal_flags */
} bsp_graph_portal;

typedef struct bsp_portal_graph {
    double step; /* Of the grid that the level was drawn on: what is far finer does not matter. */
    uint32_t cluster_count;
    BSP_ARRAY(bsp_graph_portal) portals;
    BSP_ARRAY(bsp_vec3) corners;
    /* NULL unless it is a mesh's. By cluster: true if it is taken to see every other. */
    const bool *sees_all;
} bsp_portal_graph;

/* The most clusters whose PVS fits a chunk. */
enum { BSP_MOST_VIS_CLUSTERS = 92680 };

/* The world's portals, in the source's units and measured from the grid's origin. With
 * `opaque_liquids`, those between clusters of different contents are left out. Fails only if a
 * damaged portal is no polygon. */
bsp_status bsp_portal_graph_of_level(bsp_arena *arena, const bsp_level *level, bool opaque_liquids,
                                     bsp_portal_graph *graph, bsp_error *err);

#endif
