/* The faces, with their shapes and keys. */
#ifndef BSP_LIGHT_FACES_H
#define BSP_LIGHT_FACES_H

#include "light/job.h"

bsp_status light_prepare_faces(light_job *job, bsp_bytes texinfo_flags, bsp_error *err);

/* Below 1 it is glass. */
static inline float light_face_alpha(const light_job *job, const light_face *face)
{
    return (float)light_given_or(face->keys->light_alpha, job->model_keys[face->model].alpha);
}

#endif
