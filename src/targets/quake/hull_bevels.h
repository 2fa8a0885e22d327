/* Extra clipnodes that keep a sliding box from snagging on solid that is not there.
 *
 * To learn whether a move may cross a node's plane, Quake tests a point just short of the plane
 * against the far child, although the point is outside that child's cell. If the cell holds a
 * solid wedge whose edge is in the plane, the wedge seems to overhang the cell. Where the overhang
 * is in open space, it stops the box. A bevel through the edge, perpendicular to the crossed plane,
 * cuts it off and changes nothing within the cell. */
#ifndef BSP_TARGETS_QUAKE_HULL_BEVELS_H
#define BSP_TARGETS_QUAKE_HULL_BEVELS_H

#include "tree/hulls.h"

/* What is in front of the bevel's plane belongs to one child of a node, whichever side of the
 * node's own plane it is on. */
typedef struct bsp_quake_bevel {
    bsp_vec3 normal;
    double distance; /* In units. */
    uint32_t node, side;
} bsp_quake_bevel;

typedef BSP_ARRAY(bsp_quake_bevel) bsp_quake_bevels;

/* In the order of their nodes. `expanded` is what the hulls were built from. */
bsp_quake_bevels bsp_quake_find_hull_bevels(bsp_arena *arena, const bsp_scene *expanded,
                                            const bsp_hulls *hulls);

#endif
