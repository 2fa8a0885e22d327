/* Constructive solid geometry: what the brushes around a surface leave of it. */
#ifndef BSP_TREE_CSG_H
#define BSP_TREE_CSG_H

#include "tree/piece.h"
#include "tree/scene_polygons.h"

/* Returns a list of pieces for each model. They borrow nothing from `source`. */
bsp_pieces *bsp_csg_scene(const bsp_job *job, bsp_arena *arena, const bsp_scene_polygons *source);

/* Treats each plug as a side of a solid brush of the world. */
bsp_pieces bsp_csg_plugs(const bsp_job *job, bsp_arena *arena, const bsp_scene_polygons *source,
                         const bsp_polygons *plugs);

#endif
