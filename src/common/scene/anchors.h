/* Anchors are the planes that a brush side may be welded to. This finds the earliest one that a
 * polygon nearly lies in. */
#ifndef BSP_SCENE_ANCHORS_H
#define BSP_SCENE_ANCHORS_H

#include "common/geometry/polygon.h"

/* Planes weld only if they are within about 0.8 degrees of each other. */
#define BSP_LEAST_WELD_COSINE 0.9999

typedef struct bsp_anchors bsp_anchors;

/* Empty at first. Any of these planes may be added. They must stay in place. */
bsp_anchors *bsp_anchors_new(bsp_arena *arena, const bsp_plane *planes, uint32_t count);

/* A plane that was added before keeps its place in the order. */
void bsp_anchors_add(bsp_anchors *anchors, bsp_plane_ref plane);

/* The earliest anchor that is within the tolerance of all the polygon's corners, facing as the
 * polygon does; or else the polygon's own plane. The tolerance is in steps. */
bsp_plane_ref bsp_anchors_find(const bsp_anchors *anchors, const bsp_polygon *polygon,
                               double tolerance);

bool bsp_polygon_lies_near(const bsp_polygon *polygon, const bsp_plane *planes, bsp_plane_ref plane,
                           double tolerance);

#endif
