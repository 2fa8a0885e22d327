/* The options that a level was compiled with, read back so that an edit can follow them. They live
 * in the arena, and are the defaults where the level does not say. */
#ifndef BSP_PIPELINE_OPTIONS_H
#define BSP_PIPELINE_OPTIONS_H

#include "formats/source.h"
#include "tree/build.h"
#include "tree/detail.h"

bsp_build_options bsp_recorded_build(bsp_arena *arena, const bsp_level *level);
bsp_import_options bsp_recorded_import(bsp_arena *arena, const bsp_level *level);
bsp_decompose_options bsp_recorded_decomposition(bsp_arena *arena, const bsp_level *level);

#endif
