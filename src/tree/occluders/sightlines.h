/* A sample of the lines along which a viewer might see a face, and of what stands in their way. */
#ifndef BSP_TREE_OCCLUDERS_SIGHTLINES_H
#define BSP_TREE_OCCLUDERS_SIGHTLINES_H

#include "tree/occluders/regions.h"

/* The regions that turn their fronts to the start of a line and cross it, each once. */
typedef struct bsp_sightline {
    const uint32_t *regions;
    uint32_t count;
} bsp_sightline;

/* Each line runs between two polygons that face one another: from one chosen by its area, since a
 * viewer stays near floors and walls, to one chosen uniformly, since each costs as much to draw.
 * There are fewer than `tries`, and the same ones every time. */
typedef BSP_ARRAY(bsp_sightline) bsp_sightlines;

bsp_sightlines bsp_sample_sightlines(bsp_arena *arena, const bsp_scene *scene,
                                     const bsp_regions *regions, uint32_t tries, uint32_t workers);

#endif
