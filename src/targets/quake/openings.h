/* Where the open leaves of a .bsp's world touch one another, found from its tree alone. */
#ifndef BSP_TARGETS_QUAKE_OPENINGS_H
#define BSP_TARGETS_QUAKE_OPENINGS_H

#include "formats/bsp/decoded.h"

/* A convex polygon in a node's plane. */
typedef struct bsp_quake_opening {
    uint32_t node;
    uint32_t leaves[2]; /* In front of it, and behind it. */
    const bsp_vec3 *corners;
    uint32_t count;
} bsp_quake_opening;

typedef BSP_ARRAY(bsp_quake_opening) bsp_quake_openings;

/* Solid and sky do, and so does any leaf that has no bit in the PVS. */
bool bsp_quake_leaf_blocks_sight(const bsp_quake_file *file, uint32_t leaf);

/* Each opening keeps `margin` units clear of every other plane that bounds its leaves, so that none
 * is an artefact of rounding. */
bsp_quake_openings bsp_quake_find_openings(bsp_arena *arena, const bsp_quake_file *file,
                                           double margin);

#endif
