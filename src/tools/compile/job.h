/* One input of bsp-build: compiling it, writing its outputs, and what became of it. */
#ifndef BSP_TOOLS_COMPILE_JOB_H
#define BSP_TOOLS_COMPILE_JOB_H

#include "tools/compile/batch.h"

typedef struct tool_message {
    const char *severity;
    const char *file;
    uint32_t line; /* 0 for the file as a whole. */
    const char *text;
} tool_message;

typedef struct tool_job {
    const tool_batch *batch;
    const char *input;
    bsp_output output;
    uint32_t workers;
    bsp_arena *results; /* Outlives the job's own arena, for the lists below. */

    bsp_status status;
    BSP_ARRAY(tool_message) messages; /* Kept only for --json. */
    bsp_buffer rules;                 /* For the depfile of a batch of several inputs. */
    bool leaked, has_pointfile, sealed;
    bsp_vec3 leak_at;
    uint32_t warnings, nodes, faces, clusters, portals;
    bsp_doom_result doom;
} tool_job;

/* Asks the gate about the job's outputs, and sets the status. */
void tool_check_job(tool_job *job);

void tool_run_job(tool_job *job);

/* Keeps a message for --json. */
void tool_keep_message(tool_job *job, const char *severity, const bsp_error *report);

#endif
