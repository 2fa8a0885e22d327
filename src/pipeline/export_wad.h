/* A level that came from a Doom WAD, as a PWAD with new nodes. */
#ifndef BSP_PIPELINE_EXPORT_WAD_H
#define BSP_PIPELINE_EXPORT_WAD_H

#include "targets/export.h"

bsp_export_writer bsp_export_wad;

#endif
