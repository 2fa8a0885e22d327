/* The light on one face, from its first samples to the last bounce. */
#ifndef BSP_LIGHT_SURFACE_H
#define BSP_LIGHT_SURFACE_H

#include "light/gather.h"

typedef struct light_surface {
    light_luxel_grid grid;
    light_receiver centres; /* It has no packets if the face has no lightmap. */
    bsp_indices leaves;     /* That its samples lie in. */
    light_map *maps;
    bool keeps_layers; /* Some later step is not linear, so the samples are not yet averaged. */
} light_surface;

/* Places the samples of a surface whose grid is set, and gives them their dirt and direct light. */
void light_surface_directly(const light_job *job, const bsp_worker *worker, uint32_t face,
                            light_surface *surface);

void light_surface_by_bounce(const light_job *job, const bsp_worker *worker, light_surface *surface,
                             const light_emitters *emitters);

void light_prepare_dirt(light_job *job);

#endif
