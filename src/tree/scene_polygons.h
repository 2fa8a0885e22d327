/* The windings of a scene's brush sides and mesh surfaces, with their bounds. */
#ifndef BSP_TREE_SCENE_POLYGONS_H
#define BSP_TREE_SCENE_POLYGONS_H

#include "common/geometry/box_tree.h"
#include "common/geometry/polygon.h"
#include "common/scene/scene.h"

typedef struct bsp_scene_polygons {
    const bsp_polygon **polygons; /* By surface; NULL where it adds nothing. */
    bsp_box *brush_boxes;         /* In steps, as bsp_polygon_outer_box makes them. */
    bsp_box_tree volumes;         /* Of the brushes that can hide or fill anything. */
    bsp_box *model_boxes;         /* In steps. */
} bsp_scene_polygons;

/* Warns about each brush that has no shape. */
bsp_scene_polygons bsp_scene_polygons_of(bsp_arena *arena, const bsp_scene *scene, uint32_t workers,
                                         const bsp_warnings *warnings);

#endif
