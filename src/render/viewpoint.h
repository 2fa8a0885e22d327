/* Chooses the default position and direction of the camera. */
#ifndef BSP_RENDER_VIEWPOINT_H
#define BSP_RENDER_VIEWPOINT_H

#include "query/camera.h"

typedef struct bsp_viewpoint {
    bsp_vec3 eye, forward;
} bsp_viewpoint;

/* In the world, the player's start or else another entity in the open. Failing that, somewhere
 * inside a model that is solid outside, or else a place from which all of it shows. */
bsp_viewpoint bsp_default_viewpoint(const bsp_index *index, uint32_t model);

#endif
