/* Trimming the flares that make a sliding box snag on nothing.
 *
 * To learn whether a move may cross a node's plane, Quake asks the far child about a point just
 * short of it, outside that child's cell. If the plane runs through a ridge, the slope on the far
 * side carries on past it into the air, and stops a box that skims the ridge. A node in the plane
 * of the ridge's other slope cuts that flare off. Within the cell it changes nothing. */
#ifndef BSP_FLARES_H
#define BSP_FLARES_H

#include "build/draft.h"

/* For solid trees of brush sides, whose leaves have their contents. The draft is stale afterwards.
 */
void bsp_trim_flares(const bsp_job *job, bsp_arena *arena, const bsp_draft *draft);

#endif
