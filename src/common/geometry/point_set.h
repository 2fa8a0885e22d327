/* Numbering exact points, so that equal points get one number whichever planes define them. */
#ifndef BSP_GEOMETRY_POINT_SET_H
#define BSP_GEOMETRY_POINT_SET_H

#include "common/base/sort.h"
#include "common/geometry/box_tree.h"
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

/* Finds or adds. */
uint32_t bsp_point_set_add(bsp_arena *arena, const bsp_plane *planes, bsp_point_set *set,
                           bsp_exact_point point);

bsp_box_tree bsp_point_set_box_tree(bsp_arena *arena, const bsp_point_set *set);

/* The edge of the polygon that the point lies within, short of its ends; or BSP_NONE. */
uint32_t bsp_polygon_edge_under(const bsp_plane *planes, const bsp_polygon *polygon,
                                const bsp_exact_point *point);

/* Sorts entries whose items are distinct points of one ray by their distance from its start. */
void bsp_point_set_order(bsp_arena *scratch, const bsp_plane *planes, const bsp_point_set *set,
                         uint32_t start, bsp_keyed *entries, uint32_t count);

#endif
