/* Corners: points where three planes meet, and the exact test of which side of a fourth they lie.
 *
 * Doubles decide nearly every test. The rest, mostly true zeros, go to integers, in the manner of
 * Bernstein and Fussell (2009) and Nehring-Wirxel et al. (2021). */
#ifndef BSP_GEOMETRY_CORNER_H
#define BSP_GEOMETRY_CORNER_H

#include "common/geometry/plane.h"

/* In steps, more than the error of a corner's position or of its height over a plane. A position
 * is off by 7 roundings and a height by 12, of terms that sum to under 11 grid limits, even at
 * the corners of bsp_polygon_spanning. That comes to just over 2^-19. */
#define BSP_ROUNDING 0x1p-18

typedef struct bsp_corner {
    bsp_vec3 at;
    float denominator;  /* Times this, the true position is whole. If it is 1, `at` is exact. */
    bsp_plane_ref edge; /* In a polygon, the plane of the edge that leaves the corner. */
} bsp_corner;

/* The three planes that define a corner. */
typedef struct bsp_triple {
    bsp_plane_ref planes[3];
} bsp_triple;

/* Sets the position and denominator. Returns false if the planes meet in no single point. */
bool bsp_corner_meet(const bsp_plane *planes, bsp_triple triple, bsp_corner *corner);

/* The sign of the determinant of the three normals: 1 if they are right-handed. */
int bsp_triple_handedness(const bsp_plane *planes, bsp_triple triple);

static inline bsp_corner bsp_corner_on_grid(bsp_grid_point point, bsp_plane_ref edge)
{
    return (bsp_corner){bsp_vec3_of(point.v[0], point.v[1], point.v[2]), 1, edge};
}

/* For a corner whose height over the plane is within BSP_ROUNDING. A height that is not zero is at
 * least 1 / (denominator * length), so where that is large the corner must be on the plane. */
static inline bool bsp_corner_surely_on(const bsp_corner *corner, const bsp_plane *plane)
{
    return corner->denominator * plane->length < (float)(0.25 / BSP_ROUNDING);
}

/* bsp_corner_side for a corner whose height over the plane is within BSP_ROUNDING. */
int bsp_corner_side_exactly(const bsp_plane *planes, const bsp_corner *corner, bsp_triple triple,
                            bsp_plane_ref ref);

/* 1 in front, 0 on the plane, -1 behind. */
static inline int bsp_corner_side(const bsp_plane *planes, const bsp_corner *corner,
                                  bsp_triple triple, bsp_plane_ref ref)
{
    const double height = bsp_plane_height(planes, ref, corner->at);
    const int side = (height > BSP_ROUNDING) - (height < -BSP_ROUNDING);
    if (bsp_corner_surely_on(corner, &planes[bsp_plane_index(ref)]) || side != 0)
        return side;
    return bsp_corner_side_exactly(planes, corner, triple, ref);
}

#endif
