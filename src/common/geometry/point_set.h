/* Numbering exact points, so that equal points get one number whichever planes define them. */
#ifndef BSP_POINT_SET_H
#define BSP_POINT_SET_H

#include "common/geometry/polygon.h"

typedef struct bsp_exact_point {
    bsp_corner corner;
    bsp_triple triple;
} bsp_exact_point;

static inline bsp_exact_point bsp_polygon_point(const bsp_polygon *polygon, uint32_t corner)
{
    return (bsp_exact_point){polygon->corners[corner], bsp_polygon_triple(polygon, corner)};
}

static inline int bsp_point_side(const bsp_plane *planes, const bsp_exact_point *point,
                                 bsp_plane_ref ref)
{
    return bsp_corner_side(planes, &point->corner, point->triple, ref);
}

/* Zeroed, it is empty. */
typedef struct bsp_point_set {
    BSP_ARRAY(bsp_exact_point) points;
    bsp_hash_index index;
} bsp_point_set;

/* Finds or adds a corner of a polygon. */
uint32_t bsp_point_set_add(bsp_arena *arena, const bsp_plane *planes, bsp_point_set *set,
                           const bsp_polygon *polygon, uint32_t corner);

#endif
