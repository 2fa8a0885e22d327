/* Closes the gaps between the walls of a plan that is meant to be closed. */
#ifndef BSP_FORMATS_PLAN_GAPS_H
#define BSP_FORMATS_PLAN_GAPS_H

#include "formats/plan/walls.h"

/* From each point where more walls end than start, adds an undrawn wall to the nearest where more
 * start than end, with a warning. Z must be up. The list is in the reading's scratch arena. */
void bsp_close_gaps(const bsp_reading *reading, bsp_segments *segments);

#endif
