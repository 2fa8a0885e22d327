/* A compiled level's PVS: the steps before and after the solver. */
#ifndef BSP_VIS_LEVEL_H
#define BSP_VIS_LEVEL_H

#include "vis/vis.h"

/* As bsp_portal_graph_of_level, and marks a mesh's backfacing clusters as seeing all. It also fails
 * if the level leaks or has too many clusters. */
bsp_status bsp_vis_graph_of(bsp_arena *arena, const bsp_level *level, bool opaque_liquids,
                            bsp_portal_graph *graph, bsp_error *err);

/* Runs a solver to its end, and returns the rows. */
bsp_buffer bsp_vis_solve(bsp_arena *arena, const bsp_portal_graph *graph,
                         const bsp_vis_options *options);

#endif
