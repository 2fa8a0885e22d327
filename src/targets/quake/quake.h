/* The writers of Quake's files. */
#ifndef BSP_TARGETS_QUAKE_QUAKE_H
#define BSP_TARGETS_QUAKE_QUAKE_H

#include "targets/export.h"

/* A .bsp, and the files beside it that a light tool reads. */
bsp_export_writer bsp_export_bsp;

/* A portal file, numbered as that .bsp is. Fails if the level leaks. */
bsp_export_writer bsp_export_prt;

/* The level itself if its tree is solid, and else one built again from its scene, with a PVS if it
 * had one. NULL after a failure. */
const bsp_level *bsp_quake_solid_level(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                                       bsp_error *err);

#endif
