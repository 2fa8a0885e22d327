/* Running the solver as every tool does: with a progress bar, and a state file to resume from. */
#ifndef BSP_TOOLS_VIS_RUN_H
#define BSP_TOOLS_VIS_RUN_H

#include "pipeline/options.h"
#include "pipeline/transaction.h"

typedef struct tool_vis_run {
    const char *output; /* The state is kept beside it. */
    bool quiet;
    bool resumes;         /* Else no state is read or saved. */
    double save_interval; /* Seconds. */
} tool_vis_run;

tool_vis_run tool_vis_defaults(const char *output);

/* Returns the rows. `run` is a tool_vis_run. */
bsp_buffer tool_vis_solve(const void *run, bsp_arena *arena, const bsp_portal_graph *graph,
                          const bsp_vis_options *options);

static inline bsp_vis_driver tool_vis_driver(const tool_vis_run *run)
{
    return (bsp_vis_driver){tool_vis_solve, run};
}

typedef struct tool_vis_result {
    uint32_t clusters, portals;
    bsp_buffer rows;
} tool_vis_result;

/* The counts, and what a cluster sees on average, in words. */
const char *tool_vis_summary(bsp_arena *arena, const tool_vis_result *result);

/* Has the state file removed when the transaction is committed. */
void tool_vis_remove_state(bsp_transaction *transaction, const char *output);

#endif
