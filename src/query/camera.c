#include "query/camera.h"

#include "common/geometry/angle.h"

/* As a sine: with less between them, `forward` and `up` do not settle the roll. */
#define LEAST_TILT 1e-6

bool bsp_camera_aim(bsp_camera *camera, bsp_vec3 eye, bsp_vec3 forward, bsp_vec3 up, double field,
                    double aspect)
{
    if (!(bsp_vec3_length(forward) > 0 && field > 0 && field < 180 && aspect > 0))
        return false;
    forward = bsp_vec3_unit(forward);
    bsp_vec3 right = bsp_vec3_cross(forward, bsp_vec3_unit(up));
    if (bsp_vec3_length(right) < LEAST_TILT) {
        const bool along_x = bsp_vec3_major_axis(forward) == 0;
        right = bsp_vec3_cross(forward, bsp_vec3_of(!along_x, along_x, 0));
    }
    right = bsp_vec3_unit(right);
    const bsp_turn half_field = bsp_turn_of(field / 2);
    const double half_width = half_field.sine / half_field.cosine;
    *camera = (bsp_camera){eye,     right,      bsp_vec3_cross(right, forward),
                           forward, half_width, half_width / aspect};
    return true;
}

void bsp_camera_frustum(const bsp_camera *camera, bsp_halfspace planes[BSP_FRUSTUM_PLANES])
{
    for (int i = 0; i < BSP_FRUSTUM_PLANES; i++) {
        const bsp_vec3 inward = bsp_vec3_scale(i < 2 ? camera->right : camera->up, i % 2 ? -1 : 1);
        const double spread = i < 2 ? camera->half_width : camera->half_height;
        const bsp_vec3 normal =
            bsp_vec3_unit(bsp_vec3_add(inward, bsp_vec3_scale(camera->forward, spread)));
        planes[i] = (bsp_halfspace){normal, bsp_vec3_dot(normal, camera->eye)};
    }
}
