/* glTF materials for a level's surfaces, with a map's textures as images. */
#ifndef BSP_TARGETS_MESH_PLAIN_LEVEL_MATERIALS_H
#define BSP_TARGETS_MESH_PLAIN_LEVEL_MATERIALS_H

#include "formats/textures/search.h"
#include "targets/export.h"
#include "targets/mesh/plain/builder.h"

/* What is known of one of the scene's materials. */
typedef struct plain_texture {
    uint32_t texture;     /* Or BSP_NONE. */
    double width, height; /* In texels; 0 until it has been sought. */
} plain_texture;

typedef struct plain_level_materials {
    plain_builder *builder;
    const bsp_scene *scene;
    bsp_texture_search search;
    double default_size;
    bool opaque_liquids;
    plain_texture *textures; /* By the scene's material. */
    uint32_t *materials;     /* By that, and by how it is drawn. */
} plain_level_materials;

/* Fails if a WAD is damaged. */
bsp_status plain_level_materials_open(plain_level_materials *self, plain_builder *builder,
                                      const bsp_level *level, const bsp_export_options *options,
                                      bsp_error *err);

/* Adds the material, and fills in the entry of `textures`, if that is the first use. */
uint32_t plain_material_of(plain_level_materials *self, const bsp_surface *surface);

#endif
