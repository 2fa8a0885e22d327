/* Random sight lines through a portal graph, in doubles and with none of the solver's code. */
#ifndef BSP_TESTS_VIS_GRAPH_RAYS_H
#define BSP_TESTS_VIS_GRAPH_RAYS_H

#include "common/level/portal_graph.h"

/* Rows as a level holds them, with a bit for each pair that one of the lines joins. */
uint8_t *graph_rays_cast(bsp_arena *arena, const bsp_portal_graph *graph, uint32_t line_count);

#endif
