/* Faces as sources of light: radiosity surface lights, and the light that bounces. */
#ifndef BSP_LIGHT_EMITTERS_H
#define BSP_LIGHT_EMITTERS_H

#include "light/job.h"

typedef BSP_ARRAY(light_emitter) light_emitter_list;

/* The face borrows the keys. Fails if it needs a switchable style and none is left. */
bsp_status light_add_glowing_face(light_job *job, light_emitter_list *list, uint32_t face,
                                  const light_lamp_keys *keys, bsp_error *err);

/* `received` is the mean of the light of one style that fell on the face. */
void light_add_reflecting_face(const light_job *job, light_emitter_list *list, uint32_t face,
                               uint32_t style, quad received);

light_emitters light_index_emitters(const light_job *job, light_emitter_list list);

/* What a radiosity surface light gives off, with white as 1. */
quad light_glow_colour(const light_job *job, uint32_t face, const light_lamp_keys *keys);

#endif
