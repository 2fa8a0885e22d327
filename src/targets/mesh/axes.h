/* From a level's axes to glTF's, where Y is up. */
#ifndef BSP_TARGETS_MESH_AXES_H
#define BSP_TARGETS_MESH_AXES_H

#include "common/scene/scene.h"

/* A rotation, so it serves for points and directions alike, and changes no unit. */
static inline bsp_vec3 glb_axes(bsp_up_axis up, bsp_vec3 source)
{
    return up == BSP_UP_Z ? bsp_vec3_of(source.x, source.z, 0 - source.y) : source;
}

#endif
