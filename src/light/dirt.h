/* Which lights take dirt, or ambient occlusion, and the directions of its rays. */
#ifndef BSP_LIGHT_DIRT_H
#define BSP_LIGHT_DIRT_H

#include "light/job.h"

/* The lamps and suns must have been made. */
void light_prepare_dirt(light_job *job);

/* Whether a light with this "_dirt" is dimmed by dirt. */
static inline bool light_takes_dirt(const light_job *job, double key)
{
    return key > 0 || (key == 0 && job->world.dirt > 0);
}

#endif
