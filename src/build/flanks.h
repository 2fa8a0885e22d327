/* Telling a piece what lies on each side of it, from the leaves of a scaffold. */
#ifndef BSP_FLANKS_H
#define BSP_FLANKS_H

#include "build/draft.h"

/* A part of a polygon, with the values of the leaves in front of it and behind. */
typedef struct bsp_flanked {
    const bsp_polygon *polygon;
    int32_t values[2];
} bsp_flanked;

typedef BSP_ARRAY(bsp_flanked) bsp_flanked_parts;

/* Cuts the polygon only if the values differ from place to place. Unless it `looks_behind`, the
 * front's value stands for both sides. */
bsp_flanked_parts bsp_flank(bsp_arena *scratch, const bsp_draft *draft, const int32_t *leaf_values,
                            const bsp_polygon *polygon, bool looks_behind);

#endif
