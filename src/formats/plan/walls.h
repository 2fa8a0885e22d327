/* Plans: directed segments on the ground, which become upright walls. */
#ifndef BSP_FORMATS_PLAN_WALLS_H
#define BSP_FORMATS_PLAN_WALLS_H

#include "formats/reader.h"

#define BSP_WALL_FLAGS (BSP_SURFACE_DRAWN | BSP_SURFACE_COLLIDES | BSP_SURFACE_OCCLUDES)

/* It faces to the left, as seen from above on the way from its first end to its second. */
typedef struct bsp_segment {
    bsp_vec3 ends[2]; /* Their height is ignored. */
    double bottom;
    double top; /* NaN for a quarter of the plan's width above the highest bottom. */
    uint32_t material;
    uint32_t flags;
    uint32_t object;
    uint32_t line;
} bsp_segment;

typedef BSP_ARRAY(bsp_segment) bsp_segments;

/* Fails if a plan may not have that many walls. */
bsp_status bsp_check_wall_count(size_t count, bsp_error *err);

/* Makes the scene a plan, with an outline for each segment that has some length. */
bsp_status bsp_raise_walls(const bsp_reading *reading, const bsp_segments *segments);

/* The same for a scene whose outlines are all open paths on the ground, which they replace. */
bsp_status bsp_raise_walls_on_paths(const bsp_reading *reading);

#endif
