/* The light at points in the open, for the light grid and for "_autominlight". */
#ifndef BSP_LIGHT_PROBES_H
#define BSP_LIGHT_PROBES_H

#include "light/gather.h"

typedef struct light_probe {
    bool is_buried;
    uint8_t count;
    uint8_t styles[BSP_QUAKE_FACE_STYLES]; /* The brightest. */
    uint8_t colours[BSP_QUAKE_FACE_STYLES][3];
} light_probe;

/* The points should lie close together, and fit one tile. One that is just inside solid is moved
 * out. */
void light_measure_probes(const light_job *job, const bsp_worker *worker, const quad *points,
                          uint32_t count, light_probe *probes);

#endif
