/* The writers of Quake's files. The level's tree must be solid. */
#ifndef BSP_TARGETS_QUAKE_QUAKE_H
#define BSP_TARGETS_QUAKE_QUAKE_H

#include "targets/export.h"

/* A .bsp, and the files beside it that a light tool reads. */
bsp_export_writer bsp_export_bsp;

/* A portal file, numbered as that .bsp is. Fails if the level leaks. */
bsp_export_writer bsp_export_prt;

#endif
