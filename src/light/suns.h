/* Suns, their penumbras, and the domes of skylight, all as lists of directions. */
#ifndef BSP_LIGHT_SUNS_H
#define BSP_LIGHT_SUNS_H

#include "light/job.h"

void light_add_world_suns(light_job *job);

/* For an entity with "_sun", which shines along `aim`, or with "_sunlight2" or "_sunlight3". */
void light_add_entity_sun(light_job *job, const light_lamp_keys *keys, bsp_vec3 aim);

/* The direction of a "yaw pitch roll". */
bsp_vec3 light_mangle_direction(bsp_vec3 mangle);

/* Point `index` of an evenly spread sequence in the cube from -1 to 1, starting at its centre.
 * These are the additive recurrences of Roberts (2018). */
static inline bsp_vec3 light_spread_point(uint32_t index, int dimensions)
{
    const double root = dimensions == 2 ? 1.32471795724474603 : 1.22074408460575948;
    bsp_vec3 point = {0};
    double step = 1;
    for (int axis = 0; axis < dimensions; axis++) {
        step /= root;
        const double place = 0.5 + index * step;
        point.v[axis] = 2 * (place - floor(place)) - 1;
    }
    return point;
}

#endif
