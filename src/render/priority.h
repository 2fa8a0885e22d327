/* The priority list of Newell, Newell and Sancha (1972): an order for painting, with no tree. */
#ifndef BSP_RENDER_PRIORITY_H
#define BSP_RENDER_PRIORITY_H

#include "render/view_polygon.h"

typedef struct bsp_priority_counts {
    uint64_t tests, swaps, splits;
} bsp_priority_counts;

/* Returns polygons that face the eye far to near, split where no order would do. A corner within
 * the tolerance of a plane is on it. Of two that overlap in one plane, the later face shows. */
bsp_view_polygons bsp_priority_order(bsp_arena *arena, bsp_view_polygons polygons, double tolerance,
                                     bsp_priority_counts *counts);

#endif
