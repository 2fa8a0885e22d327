/* Finds where an outline of a plan crosses itself. */
#ifndef BSP_FORMATS_PLAN_CROSSINGS_H
#define BSP_FORMATS_PLAN_CROSSINGS_H

#include "formats/plan/walls.h"

/* Warns of the first crossing among the walls of one path, if it is closed. One loop of such a
 * path faces inward and the other outward, which is seldom meant. `name` starts the message. */
void bsp_warn_of_crossing(const bsp_reading *reading, const bsp_segment *walls, uint32_t count,
                          const char *name);

#endif
