/* A source file to a level, in one call. */
#ifndef BSP_PIPELINE_COMPILE_H
#define BSP_PIPELINE_COMPILE_H

#include "formats/source.h"
#include "tree/build.h"
#include "tree/detail.h"

typedef struct bsp_compile_options {
    bsp_import_options import;
    bsp_decompose_options decompose;
    bsp_build_options build; /* Its workers and warnings serve the import too. */
} bsp_compile_options;

bsp_compile_options bsp_compile_defaults(void);

/* The level lives in the arena. After a failure only level->leak means anything. */
bsp_status bsp_compile(bsp_arena *arena, const char *path, const bsp_compile_options *options,
                       bsp_level *level, bsp_source *source, bsp_error *err);

#endif
