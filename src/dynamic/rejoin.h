/* Merges the fragments that a removed splitter had cut apart. */
#ifndef BSP_DYNAMIC_REJOIN_H
#define BSP_DYNAMIC_REJOIN_H

#include "tree/piece.h"

/* Returns the pieces from the two sides of a plane, with those that it cut merged again, and
 * adds the number of joins to the count. New polygons come from the worker's lasting arena. */
bsp_pieces bsp_rejoin(const bsp_plane *planes, const bsp_worker *worker, bsp_plane_ref plane,
                      bsp_pieces front, bsp_pieces back, uint32_t *joins);

#endif
