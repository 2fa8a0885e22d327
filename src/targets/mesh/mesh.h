/* Writers of OBJ and binary glTF. bsp-meshes(7) describes what they write. */
#ifndef BSP_TARGETS_MESH_MESH_H
#define BSP_TARGETS_MESH_MESH_H

#include "targets/export.h"

bsp_export_writer bsp_export_obj; /* And a .mtl file beside it. */
bsp_export_writer bsp_export_glb;

/* The width and height, in texels, taken for a texture whose own are unknown. */
static inline uint32_t mesh_texture_size(const bsp_mesh_options *options)
{
    return options->texture_size ? options->texture_size : 64;
}

#endif
