/* Cuts a convex polygon into triangles for drawing, without allocating.
 *
 * A face has collinear corners where T-junctions were repaired. A fan would turn those into
 * triangles with no area, and leaving these out would bring the cracks back. So ears are cut from
 * whichever end of the remaining ring leaves both the ear and the rest farthest from slivers. */
#ifndef BSP_GEOMETRY_CONVEX_TRIANGLES_H
#define BSP_GEOMETRY_CONVEX_TRIANGLES_H

#include "common/geometry/vec3.h"

typedef struct bsp_ear_cutter {
    const bsp_vec3 *corners;
    uint32_t count;
    bsp_vec3 normal;
    bsp_range rest; /* The corners that are left; it wraps around. */
    double rest_area;
} bsp_ear_cutter;

/* Borrows the corners, which run counter-clockwise about the normal. */
bsp_ear_cutter bsp_ear_cutter_of(const bsp_vec3 *corners, uint32_t count, bsp_vec3 normal);

/* Sets the next triangle's corner numbers, or returns false. There are at most count - 2, and each
 * faces along the normal with some area even once its corners are rounded to floats. */
bool bsp_cut_ear(bsp_ear_cutter *cutter, uint32_t triangle[3]);

#endif
