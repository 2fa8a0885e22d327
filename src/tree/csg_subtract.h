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

/* A polygon's outer box, ready to be compared with many: for each number of a brush's box in turn,
 * the limit that it must stay below. Limits on the upper ends are negated. */
typedef struct bsp_area_test {
    double_pair limits[3];
} bsp_area_test;

static inline bsp_area_test bsp_area_test_of(const bsp_box *polygon)
{
    /* A flat polygon shares area with a box that it only touches. This is more than a double's
     * least step anywhere in the grid. */
    const double nudge = 0x1p-24;
    bsp_vec3 low;
    bsp_vec3 high;
    for (int axis = 0; axis < 3; axis++) {
        const double widening = polygon->min.v[axis] == polygon->max.v[axis] ? nudge : 0;
        low.v[axis] = polygon->min.v[axis] - widening;
        high.v[axis] = polygon->max.v[axis] + widening;
    }
    return (bsp_area_test){{{high.x, high.y}, {high.z, -low.x}, {-low.y, -low.z}}};
}

/* Most neighbours only share an edge with a polygon, which their boxes show. */
static inline bool bsp_may_share_area(const bsp_area_test *test, const bsp_box *brush)
{
    const double_pair ends[3] = {{brush->min.x, brush->min.y},
                                 (double_pair){brush->min.z, brush->max.x} * (double_pair){1, -1},
                                 -(double_pair){brush->max.y, brush->max.z}};
    return (double_pair_above(test->limits[0], ends[0]) &
            double_pair_above(test->limits[1], ends[1]) &
            double_pair_above(test->limits[2], ends[2])) == 3;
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
