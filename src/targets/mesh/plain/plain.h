/* The plain glTF scenes that a level can be written as when its source is no glTF file. */
#ifndef BSP_TARGETS_MESH_PLAIN_PLAIN_H
#define BSP_TARGETS_MESH_PLAIN_PLAIN_H

#include "formats/obj.h"
#include "targets/export.h"
#include "targets/mesh/plain/builder.h"

/* The compiled faces, with a map's textures and entities. */
bsp_status plain_add_level(plain_builder *builder, const bsp_level *level,
                           const bsp_export_options *options, bsp_error *err);

/* Sectors, solids or portals. */
bsp_status plain_add_shapes(plain_builder *builder, const bsp_level *level,
                            const bsp_mesh_options *options, bsp_error *err);

/* The triangles of the OBJ file that the level was compiled from, which the reading has read. */
void plain_add_obj(plain_builder *builder, const bsp_level *level, const bsp_reading *reading,
                   const bsp_obj_attributes *attributes);

#endif
