/* Subtracts convex brushes from a polygon, in time that grows with the parts that are left. */
#ifndef BSP_TREE_CSG_SUBTRACT_H
#define BSP_TREE_CSG_SUBTRACT_H

#include "tree/piece.h"

/* All new polygons and lists come from `scratch`. A brush includes its surface. */
typedef struct bsp_subtractor {
    const bsp_job *job;
    const bsp_box *brush_boxes;
    bsp_arena *scratch;
} bsp_subtractor;

/* Most neighbours only share an edge with a polygon, which their boxes show. */
static inline bool bsp_boxes_may_share_area(const bsp_box *polygon, const bsp_box *brush)
{
    bool may = true;
    for (int axis = 0; axis < 3; axis++) {
        const double depth = BSP_MIN(polygon->max.v[axis], brush->max.v[axis]) -
                             BSP_MAX(polygon->min.v[axis], brush->min.v[axis]);
        may &= (depth > 0) | (depth == polygon->max.v[axis] - polygon->min.v[axis]);
    }
    return may;
}

/* Without cutting: BSP_SIDE_BACK if the brush holds all of the polygon, BSP_SIDE_FRONT if one of
 * its sides shows that it holds none, and else BSP_SIDE_ACROSS. The box is the polygon's outer. */
bsp_side bsp_side_of_brush(const bsp_subtractor *self, const bsp_polygon *polygon,
                           const bsp_box *box, uint32_t brush);

/* The part of a polygon within a brush, or NULL. If there is one, and `outside` is given, the rest
 * is added to that list. */
const bsp_polygon *bsp_part_within_brush(const bsp_subtractor *self, const bsp_polygon *polygon,
                                         const bsp_box *box, uint32_t brush, bsp_polygons *outside);

typedef struct bsp_subtrahend {
    uint32_t brush;
    uint32_t tag; /* Given to the part within it; BSP_NONE if that is to be dropped. */
} bsp_subtrahend;

typedef struct bsp_tagged_polygon {
    const bsp_polygon *polygon;
    uint32_t tag; /* BSP_NONE for a part that is in no brush. */
} bsp_tagged_polygon;

typedef BSP_ARRAY(bsp_tagged_polygon) bsp_tagged_polygons;

/* Divides a polygon among brushes. Where they overlap, the earliest in the list takes the part. */
bsp_tagged_polygons bsp_subtract_brushes(const bsp_subtractor *self, const bsp_polygon *polygon,
                                         const bsp_subtrahend *brushes, uint32_t count);

#endif
