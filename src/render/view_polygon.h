/* Convex polygons as a camera sees them. Its space has the eye at the origin and z ahead, and is
 * stretched so that the picture spans -1 to 1 in x / z and y / z, with y downward. */
#ifndef BSP_RENDER_VIEW_POLYGON_H
#define BSP_RENDER_VIEW_POLYGON_H

#include "query/camera.h"

typedef struct bsp_view_polygon {
    const bsp_vec3 *points;
    uint32_t count;                   /* 0 if nothing is left of it. */
    const bsp_trace_face *trace_face; /* That it is part of. */
    bsp_halfspace plane;              /* Heights over it are still in the source's units. */
} bsp_view_polygon;

typedef BSP_ARRAY(bsp_view_polygon) bsp_view_polygons;

/* The part of a face that is in the picture, and at least `nearest` ahead. */
bsp_view_polygon bsp_view_polygon_of(bsp_arena *arena, const bsp_camera *camera,
                                     const bsp_trace_face *trace_face, double nearest);

/* The part in front of the plane. */
bsp_view_polygon bsp_view_polygon_clip(bsp_arena *arena, bsp_view_polygon polygon,
                                       const bsp_halfspace *plane);

bsp_halfspace bsp_plane_seen(const bsp_camera *camera, const bsp_halfspace *plane);

/* x / z, y / z and 1 / z, all of which are linear across a polygon. */
static inline bsp_vec3 bsp_project(bsp_vec3 point)
{
    return bsp_vec3_of(point.x / point.z, point.y / point.z, 1 / point.z);
}

/* 1 / z where a plane lies behind a place in the picture. */
static inline double bsp_nearness(const bsp_halfspace *plane, double x, double y)
{
    return bsp_vec3_dot(plane->normal, bsp_vec3_of(x, y, 1)) / plane->offset;
}

#endif
