/* Which faces carry one surface on, being coplanar or Phong shaded, and their corners' normals. */
#ifndef BSP_LIGHT_SMOOTHING_H
#define BSP_LIGHT_SMOOTHING_H

#include "light/job.h"

/* Sets each corner's neighbour and normal. */
void light_smooth_faces(light_job *job);

#endif
