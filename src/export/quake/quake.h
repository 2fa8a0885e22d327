/* The writers of Quake's files. */
#ifndef BSP_QUAKE_H
#define BSP_QUAKE_H

#include "export/export.h"

bsp_export_writer bsp_export_prt;

#endif
