/* Compiling all the inputs of one call of bsp-build, side by side. */
#ifndef BSP_TOOLS_COMPILE_BATCH_H
#define BSP_TOOLS_COMPILE_BATCH_H

#include "pipeline/options.h"
#include "tools/cli/export.h"

typedef struct tool_batch {
    tool_call call;
    bsp_compile_options options;
    tool_export_settings export;
    const char *depfile; /* Or NULL. */
} tool_batch;

/* A tool_work for a tool_batch. Reports each input's errors, and returns the worst status. */
bsp_status tool_run_batch(void *batch, bsp_arena *arena, const char *name, bsp_error *err);

#endif
