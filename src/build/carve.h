/* Constructive solid geometry: what the brushes around a surface leave of it. */
#ifndef BSP_CARVE_H
#define BSP_CARVE_H

#include "build/piece.h"
#include "build/shapes.h"

/* Returns a list of pieces for each model. They borrow nothing from the shapes. */
bsp_pieces *bsp_carve_scene(const bsp_job *job, bsp_arena *arena, const bsp_shapes *shapes);

/* Treats each plug as a side of a solid brush of the world. */
bsp_pieces bsp_carve_plugs(const bsp_job *job, bsp_arena *arena, const bsp_shapes *shapes,
                           const bsp_polygons *plugs);

#endif
