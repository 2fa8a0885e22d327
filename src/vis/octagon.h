/* An octagon around a convex polygon, so that any portal fits in one SIMD vector. */
#ifndef BSP_VIS_OCTAGON_H
#define BSP_VIS_OCTAGON_H

#include "common/geometry/vec3.h"

enum { BSP_OCTAGON_CORNERS = 8 };

/* Finds a convex polygon of at most eight corners that encloses the given one, and returns how
 * many it has. They run counter-clockwise about the normal, which is a unit vector. */
uint32_t bsp_octagon_around(const bsp_vec3 *corners, uint32_t count, bsp_vec3 normal,
                            bsp_vec3 octagon[BSP_OCTAGON_CORNERS]);

#endif
