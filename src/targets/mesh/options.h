/* What to put into an OBJ or .glb file. Zero is the default for each. */
#ifndef BSP_TARGETS_MESH_OPTIONS_H
#define BSP_TARGETS_MESH_OPTIONS_H

#include "common/base/basics.h"

typedef enum bsp_mesh_shapes {
    BSP_MESH_SURFACE,
    BSP_MESH_SECTORS,
    BSP_MESH_SOLIDS,
    BSP_MESH_PORTALS,
    BSP_MESH_SHAPES_COUNT
} bsp_mesh_shapes;

extern const char *const bsp_mesh_shapes_names[BSP_MESH_SHAPES_COUNT];

typedef struct bsp_mesh_options {
    bsp_mesh_shapes shapes;
    uint32_t model;
    bool one_model;        /* Otherwise a .glb has all the models and entities. */
    uint32_t texture_size; /* In texels, for mappings that count those; 0 for 64. */

    /* For a .glb only. */
    const char *source; /* The file that the level was compiled from, or NULL. */
    uint32_t chunks;    /* The most draw calls that splitting may add, if has_chunks. */
    bool has_chunks;
} bsp_mesh_options;

#endif
