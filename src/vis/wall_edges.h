/* Which edges of portals run along walls. The others only divide open space, and hide nothing.
 *
 * This is a guess from a few points of each edge. A wrong one costs time or tightness, but never
 * hides what can be seen. */
#ifndef BSP_VIS_WALL_EDGES_H
#define BSP_VIS_WALL_EDGES_H

#include "vis/graph.h"

/* Marks the edges from which no other portal of the cluster goes on, in its portals and in their
 * twins. */
void bsp_vis_find_wall_edges(const vis_cluster *cluster, const vis_portal_block *blocks,
                             vis_portal *portals);

#endif
