/* Finds the clusters behind an open mesh's faces, such as the inside of a wall or the void around
 * a tunnel. From there the backs of faces hide nothing, so nearly all is in sight, and finding out
 * what is not would take most of the time of a PVS. */
#ifndef BSP_VIS_BACKFACING_CLUSTERS_H
#define BSP_VIS_BACKFACING_CLUSTERS_H

#include "common/level/portal_graph.h"

/* By cluster: whether far more backs than fronts surround it. The graph is the level's. */
const bool *bsp_find_backfacing_clusters(bsp_arena *arena, const bsp_level *level,
                                         const bsp_portal_graph *graph);

#endif
