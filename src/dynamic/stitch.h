/* Keeps a mesh's T-junctions closed under a new transform.
 *
 * A corner that lies on another polygon's edge does so only on the grid that it was snapped to.
 * Under a new transform the two round apart, and a closed shell would open. So the edge takes
 * that corner as one of its own. */
#ifndef BSP_DYNAMIC_STITCH_H
#define BSP_DYNAMIC_STITCH_H

#include "common/geometry/box_tree.h"
#include "dynamic/source_objects.h"

/* The distinct corners of an object's polygons. */
typedef struct bsp_stitcher {
    bsp_arena *arena;
    const bsp_scene *scene;
    BSP_ARRAY(bsp_grid_point) snapped;
    BSP_ARRAY(bsp_vec3) given;
    bsp_box_tree tree;
} bsp_stitcher;

bsp_stitcher bsp_stitcher_of(bsp_arena *arena, const bsp_source_geometry *geometry);

/* Appends to a scene's outline corners all those that lie around one of the object's polygons. */
void bsp_stitch(const bsp_stitcher *self, const bsp_surface *polygon, bsp_scene *to);

#endif
