/* Regions: sets of polygons that lie in one plane and are joined at their corners. However many
 * triangles it is made of, a region takes one splitter. */
#ifndef BSP_TREE_OCCLUDERS_REGIONS_H
#define BSP_TREE_OCCLUDERS_REGIONS_H

#include "common/scene/scene.h"

typedef struct bsp_regions {
    uint32_t *of_surface;    /* BSP_NONE for a surface that was left out. */
    BSP_ARRAY(double) areas; /* In square steps. */
} bsp_regions;

/* Of the polygons that are `wanted`, numbered in the order of their first surfaces. */
bsp_regions bsp_find_regions(bsp_arena *arena, const bsp_scene *scene, const bool *wanted);

/* A corner of a polygon as given, in steps. */
static inline bsp_vec3 bsp_surface_corner(const bsp_scene *scene, const bsp_surface *surface,
                                          uint32_t corner)
{
    return bsp_scene_point_in_steps(scene, surface->object,
                                    scene->points.items[surface->points.first + corner]);
}

double bsp_surface_area(const bsp_scene *scene, const bsp_surface *surface);

#endif
