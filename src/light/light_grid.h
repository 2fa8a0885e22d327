/* The LIGHTGRID_OCTREE lump of BSPX, from which engines light the models that move. */
#ifndef BSP_LIGHT_LIGHT_GRID_H
#define BSP_LIGHT_LIGHT_GRID_H

#include "light/job.h"

/* Call it once all bounces are known. */
bsp_status light_make_grid(const light_job *job, bsp_error *err);

#endif
