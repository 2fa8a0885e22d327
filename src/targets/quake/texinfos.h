/* The texinfo lump: the texture, alignment and lighting flags of each face. */
#ifndef BSP_TARGETS_QUAKE_TEXINFOS_H
#define BSP_TARGETS_QUAKE_TEXINFOS_H

#include "targets/quake/tables.h"
#include "targets/quake/textures.h"

typedef struct bsp_quake_face_texinfos {
    const uint32_t *texinfos; /* By face of the level; BSP_NONE for one that is not drawn. */
    bsp_bytes json;           /* For the light tool: the extended flags of each texinfo. */
    const bool *silent;       /* By texinfo: it makes no ambient sound. */
} bsp_quake_face_texinfos;

bsp_quake_face_texinfos bsp_quake_add_texinfos(bsp_quake_tables *tables,
                                               const bsp_quake_textures *textures);

#endif
