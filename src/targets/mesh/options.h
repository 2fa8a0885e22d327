/* What to put into an OBJ or .glb file. Zeroed, it is the visible surface of the world. */
#ifndef BSP_TARGETS_MESH_OPTIONS_H
#define BSP_TARGETS_MESH_OPTIONS_H

#include <stdint.h>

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
    uint32_t texture_size; /* In texels, for mappings that count those; 0 for 64. */
} bsp_mesh_options;

#endif
