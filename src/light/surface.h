/* The light on one face, from its first samples to the last bounce. */
#ifndef BSP_LIGHT_SURFACE_H
#define BSP_LIGHT_SURFACE_H

#include "light/gather.h"

typedef struct light_surface {
    const light_luxel_grid *grid;
    light_receiver centres; /* One sample for each luxel. */
    bsp_indices leaves;     /* That its samples lie in. */
    light_map *maps;
    bool keeps_layers; /* Some later step is not linear, so the samples are not yet averaged. */
} light_surface;

/* Places a face's samples, and gives them their dirt and direct light. Borrows the grid. */
light_surface light_surface_directly(const light_job *job, const bsp_worker *worker, uint32_t face,
                                     const light_luxel_grid *grid);

void light_surface_by_bounce(const light_job *job, const bsp_worker *worker, light_surface *surface,
                             const light_emitters *emitters);

#endif
