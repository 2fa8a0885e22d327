/* From the light on a face's samples to its lightmaps: minlight, range and gamma, blur, and the
 * choice of styles. */
#ifndef BSP_LIGHT_FINISH_H
#define BSP_LIGHT_FINISH_H

#include "light/probes.h"
#include "light/surface.h"

typedef struct light_tone {
    float most, saturation, range, exponent;
} light_tone;

/* The face may be NULL. */
light_tone light_tone_of(const light_job *job, const light_face *face);

static inline quad light_toned(const light_tone *tone, quad light)
{
    light = quad_max(light, (quad){0});
    const float peak = light_greatest(light);
    if (peak > tone->most)
        light *= tone->most / peak;
    if (tone->saturation != 1)
        light += (light_grey(light_greatest(light)) - light) * (1 - tone->saturation);
    light *= tone->range;
    return tone->exponent == 1 ? light : light_power(light / UINT8_MAX, tone->exponent) * UINT8_MAX;
}

/* No sample counts for more than four times white, so that one which lies right beside a lamp does
 * not swamp the others of its luxel. */
static inline float light_brightest_sample(const light_job *job)
{
    const float white = UINT8_MAX / (float)fmax(job->world.range, 1e-3);
    return white * light_power(light_grey(4), (float)fmin(job->world.gamma, 8))[0];
}

/* Whether the samples of each luxel may be averaged before finishing. */
bool light_finish_is_linear(const light_job *job, const light_face *face);

typedef struct light_lightmaps {
    uint32_t count;
    uint32_t wanted; /* More than the count if some styles had to be dropped. */
    uint8_t styles[BSP_QUAKE_FACE_STYLES];
    uint8_t *colours[BSP_QUAKE_FACE_STYLES];    /* RGB, row by row. */
    uint8_t *directions[BSP_QUAKE_FACE_STYLES]; /* Likewise, if they are wanted. */
    bool has_colour;
} light_lightmaps;

/* `probe` has the light around a submodel, or is NULL. With `only_lit`, the styles are those that
 * the face already has. */
light_lightmaps light_finish_surface(const light_job *job, const bsp_worker *worker,
                                     const light_surface *surface, const light_probe *probe);

#endif
