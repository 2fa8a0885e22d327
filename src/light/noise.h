/* Smooth noise in space, for "_minlight_mottle" and "_dirtmode". */
#ifndef BSP_LIGHT_NOISE_H
#define BSP_LIGHT_NOISE_H

#include "common/base/hash.h"
#include "light/vectors.h"

/* From 0 to 1, with a new value every 16 units. */
static inline float light_noise(quad point)
{
    float sum = 0;
    for (uint32_t corner = 0; corner < 8; corner++) {
        uint64_t hash = 1;
        float weight = 1;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const float place = fminf(fmaxf(point[axis] / 16, -1e6f), 1e6f);
            const float cell = floorf(place) + (float)(corner >> axis & 1);
            hash = bsp_hash_mix(hash, (uint32_t)(int32_t)cell);
            weight *= 1 - fabsf(place - cell);
        }
        sum += weight * (float)(hash >> 56);
    }
    return sum / UINT8_MAX;
}

#endif
