/* Turns a mesh's or a plan's outlines (rings of points, as read) into exact convex polygons. */
#ifndef BSP_SCENE_OUTLINES_H
#define BSP_SCENE_OUTLINES_H

#include "common/scene/scene.h"

/* How far a corner's texture coordinates may be from the polygon's mapping, in repeats: a quarter
 * of a texel in 1,024, and more than the error of printing them to four places. */
#define BSP_TEXTURE_TOLERANCE 0x1p-12

bool bsp_points_in_line(bsp_grid_point a, bsp_grid_point b, bsp_grid_point c);

/* Snaps each outline to the grid and adds it to the surfaces, in triangles if it is concave or
 * bent or its texture coordinates are not affine. Then marks the closed shells and sets what lies
 * outside them. Leaves the scene without outlines. */
void bsp_outlines_to_polygons(bsp_scene *scene, const bsp_warnings *warnings);

#endif
