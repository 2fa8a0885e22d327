/* Phong smoothing: each face's smooth neighbours, and its vertex normals. */
#ifndef BSP_LIGHT_SMOOTHING_H
#define BSP_LIGHT_SMOOTHING_H

#include "light/job.h"

/* Sets each corner's neighbour and normal. */
void light_smooth_faces(light_job *job);

#endif
