/* A level that came from a Doom WAD, as a PWAD with new nodes. */
#ifndef BSP_EXPORT_DOOM_H
#define BSP_EXPORT_DOOM_H

#include "export/export.h"

bsp_export_writer bsp_export_wad;

#endif
