/* The exact polygons (windings) of a finished scene's brush sides and loose surfaces. */
#ifndef BSP_SCENE_SHAPE_H
#define BSP_SCENE_SHAPE_H

#include "common/geometry/polygon.h"
#include "common/scene/scene.h"

typedef enum bsp_brush_shape {
    BSP_BRUSH_SOUND,
    BSP_BRUSH_FLAT, /* Its sides enclose nothing. */
    BSP_BRUSH_OPEN  /* It reaches the limit of the grid. */
} bsp_brush_shape;

/* Sets one polygon for each side: NULL for a side that adds nothing to the others, or that repeats
 * an earlier one's plane. A brush that is not sound has only NULLs, and counts for nothing. */
bsp_brush_shape bsp_brush_polygons(bsp_arena *arena, const bsp_scene *scene, uint32_t brush,
                                   const bsp_polygon **polygons);

/* The same for a brush that is known to be sound, but only for the sides that have all of `flags`.
 * Returns the box that its axial sides make, in steps. */
bsp_box bsp_brush_polygons_with(bsp_arena *arena, const bsp_scene *scene, uint32_t brush,
                                uint32_t flags, const bsp_polygon **polygons);

/* For a surface that is no brush side. NULL if a damaged file describes no polygon. */
const bsp_polygon *bsp_surface_polygon(bsp_arena *arena, const bsp_scene *scene, uint32_t surface);

#endif
