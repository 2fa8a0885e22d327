/* The options of a compile, and the one place where they go into a level's metadata and come back.
 * Whatever builds a level again follows them: an edit, or the export of a sector tree. */
#ifndef BSP_PIPELINE_OPTIONS_H
#define BSP_PIPELINE_OPTIONS_H

#include "formats/source.h"
#include "tree/build.h"
#include "tree/detail.h"
#include "vis/vis.h"

/* Runs the solver to its end and returns the rows, which live in the arena. A tool gives its own,
 * to show progress and save states. */
typedef struct bsp_vis_driver {
    bsp_buffer (*run)(const void *context, bsp_arena *arena, const bsp_portal_graph *graph,
                      const bsp_vis_options *options); /* May be NULL. */
    const void *context;
} bsp_vis_driver;

typedef struct bsp_pvs_options {
    bool wanted;
    bool opaque_liquids;
    bsp_vis_options solver;
    bsp_vis_driver driver;
} bsp_pvs_options;

typedef struct bsp_compile_options {
    bsp_import_options import;
    bsp_decompose_options decompose;
    bsp_build_options build; /* Its workers and warnings serve the other stages too. */
    bsp_pvs_options pvs;
} bsp_compile_options;

bsp_compile_options bsp_compile_defaults(void);

void bsp_record_options(bsp_arena *scratch, const bsp_compile_options *options, bsp_level *level);

/* The PVS is recorded apart, since it can be added later. */
void bsp_record_pvs_options(bsp_arena *scratch, const bsp_pvs_options *options, bsp_level *level);

/* They live in the arena. What is missing or damaged gets its default. */
bsp_compile_options bsp_restore_options(bsp_arena *arena, const bsp_level *level);

#endif
