/* The stages of a compile in their order: import, choice of detail, tree, PVS. */
#ifndef BSP_PIPELINE_COMPILE_H
#define BSP_PIPELINE_COMPILE_H

#include "pipeline/options.h"

/* The level lives in the arena. After a failure only its leak means anything. */
bsp_status bsp_compile(bsp_arena *arena, const char *path, const bsp_compile_options *options,
                       bsp_level *level, bsp_source *source, bsp_error *err);

/* The first stage alone. */
bsp_status bsp_compile_import(bsp_arena *arena, const char *path,
                              const bsp_compile_options *options, bsp_scene *scene,
                              bsp_source *source, bsp_error *err);

/* The stages after it. The level takes over the scene. */
bsp_status bsp_compile_scene(bsp_scene *scene, const bsp_source *source,
                             const bsp_compile_options *options, bsp_level *level, bsp_error *err);

/* The last stage alone. Fails if the level leaks. */
bsp_status bsp_add_pvs(bsp_arena *scratch, const bsp_pvs_options *options, bsp_level *level,
                       bsp_error *err);

/* Builds the scene of a level once more, into the arena. The level is not changed. */
bsp_status bsp_build_again(bsp_arena *arena, const bsp_level *level,
                           const bsp_build_options *options, bsp_level *again, bsp_error *err);

/* The level itself if its tree is solid. Else a solid one from its scene, built with the options
 * that it records. NULL after a failure. */
const bsp_level *bsp_solid_level(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                                 bsp_error *err);

#endif
