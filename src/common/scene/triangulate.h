/* Exact triangulation of a ring of grid points. */
#ifndef BSP_SCENE_TRIANGULATE_H
#define BSP_SCENE_TRIANGULATE_H

#include "common/geometry/plane.h"

typedef struct bsp_triangulation {
    uint32_t (*triangles)[3]; /* Places in the ring, in the ring's order. Some may have no area. */
    uint32_t count;           /* Two fewer than the ring has corners. */
    bool crossed;             /* The ring was found to cross itself, so some triangles overlap. */
} bsp_triangulation;

/* Whether the ring, seen along its major axis, goes round once and turns at every corner. */
bool bsp_ring_is_convex(const bsp_grid_point *ring, uint32_t count);

/* The ring has three corners or more. It may be concave or bent, and may touch itself. Whatever
 * it is like, the triangles together have it as their boundary. */
bsp_triangulation bsp_triangulate(bsp_arena *arena, const bsp_grid_point *ring, uint32_t count);

/* Twice the ring's area as seen along each axis, with a sign (Newell's normal). */
void bsp_ring_areas(const bsp_grid_point *ring, uint32_t count, bsp_int128 areas[3]);

#endif
