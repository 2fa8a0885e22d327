/* Convex polygons in doubles (windings), and their clipping with an epsilon. */
#ifndef BSP_VERIFY_BSP_POLYGON_H
#define BSP_VERIFY_BSP_POLYGON_H

#include "common/geometry/polygon.h"

/* In units. A point this near a plane is on it: floats place a plane no better in a large map. */
#define VERIFY_ON_EPSILON 0.001

typedef struct verify_plane {
    bsp_vec3 normal;
    double distance;
} verify_plane;

static inline double verify_height(verify_plane plane, bsp_vec3 point)
{
    return bsp_vec3_dot(plane.normal, point) - plane.distance;
}

static inline verify_plane verify_plane_flipped(verify_plane plane)
{
    return (verify_plane){bsp_vec3_negate(plane.normal), -plane.distance};
}

static inline bsp_vec3 verify_moved(bsp_vec3 point, bsp_vec3 direction, double distance)
{
    return bsp_vec3_add(point, bsp_vec3_scale(direction, distance));
}

/* Without points it is empty. It never changes once made, so a function may return its argument. */
typedef struct verify_polygon {
    const bsp_vec3 *points;
    uint32_t count;
} verify_polygon;

bsp_side verify_polygon_side(verify_polygon polygon, verify_plane plane);

/* Sets parts[BSP_FRONT] and parts[BSP_BACK]; both are empty for a polygon on the plane. */
bsp_side verify_polygon_split(bsp_arena *arena, verify_polygon polygon, verify_plane plane,
                              verify_polygon parts[2]);

/* A square in the plane that covers all of it that is within the box. */
verify_polygon verify_polygon_across(bsp_arena *arena, verify_plane plane, const bsp_box *box);

verify_polygon verify_polygon_moved(bsp_arena *arena, verify_polygon polygon, bsp_vec3 direction,
                                    double distance);

bsp_box verify_polygon_box(verify_polygon polygon);
bsp_vec3 verify_polygon_centre(verify_polygon polygon);

/* The greatest distance of a point from the plane. */
double verify_polygon_deviation(verify_polygon polygon, verify_plane plane);

/* Twice the area over the perimeter: the width of a thin strip, and half that of a square. */
double verify_polygon_thickness(verify_polygon polygon);

#endif
