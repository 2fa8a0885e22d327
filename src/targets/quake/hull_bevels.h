/* Trimming the flares that make a sliding box snag on nothing.
 *
 * To learn whether a move may cross a node's plane, Quake asks the far child about a point just
 * short of it, outside that child's cell. If the cell holds a wedge of solid whose edge is in the
 * plane, the wedge's other side carries on past the edge, and what lies behind it is taken for
 * solid. Where that flare stands in the open, it stops a box. A plane through the edge, square to
 * the one that is crossed, cuts it off, and changes nothing within the cell. */
#ifndef BSP_TARGETS_QUAKE_HULL_BEVELS_H
#define BSP_TARGETS_QUAKE_HULL_BEVELS_H

#include "tree/hulls.h"

/* What is in front of the trim's plane belongs to one child of a node, whichever side of the node's
 * own plane it is on. */
typedef struct bsp_quake_bevel {
    bsp_vec3 normal;
    double distance; /* In units. */
    uint32_t node, side;
} bsp_quake_bevel;

typedef BSP_ARRAY(bsp_quake_bevel) bsp_quake_bevels;

/* In the order of their nodes. `grown` is what the hulls were built from. */
bsp_quake_bevels bsp_quake_add_hull_bevels(bsp_arena *arena, const bsp_scene *grown,
                                           const bsp_hulls *hulls);

#endif
