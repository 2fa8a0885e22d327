/* Fills the needle-thin open leaves of a hull.
 *
 * Where two slopes almost meet, an off-grid map leaves a step far below 1/32 of a unit, with an
 * open leaf as thin in front of it. An engine's trace can enter that leaf. It then reports the
 * step as a wall, and a sliding box snags. */
#ifndef BSP_TARGETS_QUAKE_HULL_NEEDLES_H
#define BSP_TARGETS_QUAKE_HULL_NEEDLES_H

#include "tree/hulls.h"

/* Makes solid each subtree that lies wholly within 1/64 of a unit of a narrow side of solid.
 * `expanded` is what the hulls were built from. */
void bsp_quake_fill_hull_needles(bsp_arena *arena, const bsp_scene *expanded, bsp_hulls *hulls);

#endif
