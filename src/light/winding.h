/* Convex polygons in doubles, for cutting faces into pieces. */
#ifndef BSP_LIGHT_WINDING_H
#define BSP_LIGHT_WINDING_H

#include "light/job.h"

typedef BSP_ARRAY(bsp_vec3) light_winding;
typedef BSP_ARRAY(light_winding) light_windings;

/* Leaves out the corners that lie in line with their neighbours, such as T-junctions. */
light_winding light_face_winding(bsp_arena *arena, const light_job *job, const light_face *face);

void light_drop_straight_corners(light_winding *winding);

/* The part where normal . point >= distance. */
light_winding light_clip_winding(bsp_arena *arena, light_winding winding, bsp_vec3 normal,
                                 double distance);

/* Cuts it along the planes of a grid, but never within `margin` of its bounds. */
light_windings light_dice_winding(bsp_arena *arena, light_winding winding, double spacing,
                                  double margin);

bsp_vec3 light_mean_corner(light_winding winding);
bsp_vec3 light_centroid(light_winding winding);
bsp_box light_winding_box(light_winding winding);

#endif
