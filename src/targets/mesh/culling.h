/* What an engine needs to cull a .glb file's nodes: the tree down to the clusters, and the PVS. */
#ifndef BSP_TARGETS_MESH_CULLING_H
#define BSP_TARGETS_MESH_CULLING_H

#include "common/base/json.h"
#include "common/level/level.h"

/* From the source's axes into glTF's, where Y is up. No unit changes. */
static inline bsp_vec3 glb_axes(bsp_up_axis up, bsp_vec3 source)
{
    return up == BSP_UP_Z ? bsp_vec3_of(source.x, source.z, 0 - source.y) : source;
}

/* These return new references. */
json_t *glb_numbers(bsp_arena *arena, const double *numbers, uint32_t count);
json_t *glb_culling(bsp_arena *arena, const bsp_level *level);

#endif
