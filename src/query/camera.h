/* A perspective camera and its frustum. */
#ifndef BSP_QUERY_CAMERA_H
#define BSP_QUERY_CAMERA_H

#include "query/index.h"

enum { BSP_FRUSTUM_PLANES = 4 };

typedef struct bsp_camera {
    bsp_vec3 eye;
    bsp_vec3 right, up, forward;    /* Unit vectors at right angles. */
    double half_width, half_height; /* Of the picture, one unit ahead. */
} bsp_camera;

/* The field of view is in degrees across the width, and the aspect is width over height. `up` only
 * guides the roll. Returns false if `forward` is zero or the field is not between 0 and 180. */
bool bsp_camera_aim(bsp_camera *camera, bsp_vec3 eye, bsp_vec3 forward, bsp_vec3 up, double field,
                    double aspect);

void bsp_camera_frustum(const bsp_camera *camera, bsp_halfspace planes[BSP_FRUSTUM_PLANES]);

/* The sight line through a place in the picture, which spans -1 to 1 rightward and upward. It
 * reaches one unit ahead. */
static inline bsp_vec3 bsp_camera_sight(const bsp_camera *camera, double x, double y)
{
    return bsp_vec3_add(camera->forward,
                        bsp_vec3_add(bsp_vec3_scale(camera->right, x * camera->half_width),
                                     bsp_vec3_scale(camera->up, y * camera->half_height)));
}

static inline bsp_vec3 bsp_level_up(const bsp_level *level)
{
    return bsp_vec3_of(0, level->scene.up == BSP_UP_Y, level->scene.up == BSP_UP_Z);
}

#endif
