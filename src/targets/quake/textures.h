/* The textures that go into a .bsp, and the search for them. */
#ifndef BSP_TARGETS_QUAKE_TEXTURES_H
#define BSP_TARGETS_QUAKE_TEXTURES_H

#include "targets/export.h"

typedef struct bsp_quake_textures {
    bsp_miptexes list;
    uint32_t *by_material; /* BSP_NONE for one that no face draws. */
} bsp_quake_textures;

/* Gathers those that the level draws, and the other frames of their animations. One that is
 * missing gets a warning and a chequered placeholder, which keeps its name. A damaged WAD fails. */
bsp_status bsp_quake_find_textures(bsp_arena *arena, const bsp_level *level,
                                   const bsp_export_options *options, bsp_quake_textures *textures,
                                   bsp_error *err);

#endif
