/* From the entities whose names start with "light" to lamps, suns and surface lights. */
#ifndef BSP_LIGHT_LAMPS_H
#define BSP_LIGHT_LAMPS_H

#include "light/job.h"

bsp_status light_make_sources(light_job *job, bsp_error *err);

#endif
