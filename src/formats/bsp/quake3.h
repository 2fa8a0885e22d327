/* Quake 3's .bsp (IBSP 46, and 47 of Quake Live and Wolfenstein), which is only read. */
#ifndef BSP_FORMATS_BSP_QUAKE3_H
#define BSP_FORMATS_BSP_QUAKE3_H

#include "formats/bsp/decoded.h"

enum { BSP_QUAKE3_LUMPS = 17, BSP_QUAKE3_SHADER_NAME_SIZE = 64 };

typedef struct bsp_quake3_shader {
    char name[BSP_QUAKE3_SHADER_NAME_SIZE + 1];
    uint32_t flags, contents;
} bsp_quake3_shader;

typedef enum bsp_quake3_surface_type {
    BSP_QUAKE3_PLANAR = 1,
    BSP_QUAKE3_PATCH,
    BSP_QUAKE3_TRIANGLES,
    BSP_QUAKE3_FLARE
} bsp_quake3_surface_type;

typedef struct bsp_quake3_surface {
    uint32_t shader;
    uint32_t type;
    bsp_range vertices;
    bsp_range indices;      /* Clockwise triangles, counting from its first vertex. */
    uint32_t patch_size[2]; /* A patch's control points along a row, and its rows. Both are odd. */
} bsp_quake3_surface;

typedef struct bsp_quake3_lump {
    const char *name;
    uint32_t records; /* BSP_NONE for a lump without records. */
    uint32_t size;
} bsp_quake3_lump;

typedef struct bsp_quake3_file {
    /* The tree, the brushes, the vertices' positions, the entities and the PVS, in Quake 2's form,
     * so that tree.h, pvs.h and entities.h apply. Face n stands for surface n, and has no edges.
     * Texinfo n stands for shader n. A submodel's tree is one added leaf, as in the engine. */
    bsp_quake_file tree;
    BSP_ARRAY(bsp_quake3_shader) shaders;
    BSP_ARRAY(bsp_quake3_surface) surfaces;
    bsp_indices indices;
    bsp_quake3_lump lumps[BSP_QUAKE3_LUMPS];
} bsp_quake3_file;

bool bsp_quake3_recognises(bsp_bytes bytes);

/* Validates as bsp_quake_read does. The file borrows the bytes. */
bsp_status bsp_quake3_read(bsp_arena *arena, bsp_bytes bytes, bsp_quake3_file *file,
                           bsp_error *err);

/* The contents bits of all the brushes that hold a point of a leaf. Detail is not in the tree. */
uint32_t bsp_quake3_brush_contents(const bsp_quake3_file *file, uint32_t leaf, bsp_vec3 point);

#endif
