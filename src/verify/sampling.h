/* Random directions for sight lines. */
#ifndef BSP_VERIFY_SAMPLING_H
#define BSP_VERIFY_SAMPLING_H

#include "common/base/random.h"
#include "common/geometry/vec3.h"

/* A unit vector, after each component has moved by up to `spread`. */
static inline bsp_vec3 verify_direction_near(bsp_vec3 direction, double spread, bsp_random *random)
{
    for (int axis = 0; axis < 3; axis++)
        direction.v[axis] += bsp_random_between(random, -spread, spread);
    return bsp_vec3_unit(direction);
}

#endif
