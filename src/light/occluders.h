/* The polygons that cast shadows, and the BVHs over them. */
#ifndef BSP_LIGHT_OCCLUDERS_H
#define BSP_LIGHT_OCCLUDERS_H

#include "light/job.h"

/* Also sets which faces are opaque. */
void light_make_occluders(light_job *job);

#endif
