/* Choosing the sources that may light a receiver, and the rate at which to sample each. */
#ifndef BSP_LIGHT_GATHER_H
#define BSP_LIGHT_GATHER_H

#include "common/base/parallel.h"
#include "light/kernel.h"

/* Light is gathered for no more packets at once. In a larger face, each source and each occluder
 * would matter to too few of them. */
enum { LIGHT_TILE_PACKETS = 64 };

/* `maps` is the head of the receiver's list. New maps are made in the worker's lasting arena, all
 * but their fine and negative parts. */
light_gather light_start_gather(const light_job *job, const bsp_worker *worker,
                                const light_receiver *receiver, light_map **maps);

/* `centres` has one sample for each luxel of `samples`, and `row` is what those may see. */
void light_gather_direct(light_gather *gather, const light_receiver *samples,
                         const light_receiver *centres, const light_row *row);

void light_gather_emitters(light_gather *gather, const light_receiver *samples,
                           const light_receiver *centres, const light_row *row,
                           const light_emitters *emitters);

#endif
