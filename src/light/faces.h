/* The faces, with their shapes and keys, and the textures that lighting needs. */
#ifndef BSP_LIGHT_FACES_H
#define BSP_LIGHT_FACES_H

#include "light/job.h"

bsp_status light_prepare_faces(light_job *job, bsp_bytes texinfo_flags, bsp_error *err);

bool light_face_has_texture(const light_job *job, uint32_t face, const char *name);

/* Decodes a texture if that is still to do. NULL if it has no pixels. */
const bsp_image *light_load_image(const light_job *job, uint32_t texture);

/* The mean of a face's texture, or its "_surflight_color"; from 0 to 255. */
quad light_face_colour(const light_job *job, uint32_t face);

/* The RGBA of a fence or of glass at a point. NULL if its texture has no pixels. */
const uint8_t *light_texel_at(const light_job *job, uint32_t face, quad point);

/* Below 1 it is glass. */
static inline float light_face_alpha(const light_job *job, const light_face *face)
{
    return (float)light_given_or(face->keys->light_alpha, job->model_keys[face->model].alpha);
}

#endif
