/* Convex shapes as sets of planes, and the parts of a polygon that lie inside and outside them. */
#ifndef BSP_VERIFY_BSP_SHAPE_H
#define BSP_VERIFY_BSP_SHAPE_H

#include "verify/bsp/polygon.h"

/* In units. A smaller error passes, and one up to VERIFY_NOTICEABLE is a note. */
#define VERIFY_TOLERANCE 0.125
#define VERIFY_NOTICEABLE 0.5

/* All that is behind some planes: a brush, or the prism over a polygon. */
typedef struct verify_shape {
    const verify_plane *planes;
    uint32_t count;
    bsp_box box; /* It may be ignored outside this. */
} verify_shape;

typedef BSP_ARRAY(verify_shape) verify_shapes;

/* What a polygon covers of its plane. */
verify_shape verify_shape_over(bsp_arena *arena, verify_polygon polygon, bsp_vec3 normal);

/* The solid with these sides, and with the bevels that verify_shape_expanded needs. A flat polygon
 * is given as two sides that run opposite ways. */
verify_shape verify_shape_of_sides(bsp_arena *arena, const verify_polygon *sides,
                                   const verify_plane *planes, uint32_t count);

/* The part of a shape that is behind a plane. */
verify_shape verify_shape_within(bsp_arena *arena, const verify_shape *shape, verify_plane limit);

/* The places of a box's origin at which the box meets the solid: their Minkowski sum. */
verify_shape verify_shape_expanded(bsp_arena *arena, const verify_shape *solid, const bsp_box *box);

/* In these three, each plane is first moved outward by the margin, which may be negative. */
bool verify_shape_holds(const verify_shape *shape, bsp_vec3 point, double margin);
verify_polygon verify_part_inside(bsp_arena *arena, verify_polygon polygon,
                                  const verify_shape *shape, double margin);

/* Some part that is in none of the shapes and is no mere sliver. Empty if there is none. */
verify_polygon verify_part_outside(bsp_arena *arena, verify_polygon polygon,
                                   const verify_shapes *shapes, double margin);

/* A part of a polygon that is where it should not be, by more than VERIFY_TOLERANCE. */
typedef struct verify_excess {
    bool found;
    bool is_noticeable;
    bsp_vec3 at;
} verify_excess;

verify_excess verify_excess_inside(bsp_arena *arena, verify_polygon polygon,
                                   const verify_shape *shape);
verify_excess verify_excess_outside(bsp_arena *arena, verify_polygon polygon,
                                    const verify_shapes *shapes);

#endif
