/* Running the solver as every tool does: with a progress bar, and a state file to resume from. */
#ifndef BSP_TOOLS_VIS_RUN_H
#define BSP_TOOLS_VIS_RUN_H

#include "vis/vis.h"

typedef struct tool_vis_options {
    bsp_vis_options solver;
    bool opaque_liquids;
    bool quiet;
    double save_interval; /* Seconds. */
} tool_vis_options;

tool_vis_options tool_vis_defaults(void);

/* Returns the rows. A long run keeps its state beside `output`, and takes up one found there. */
bsp_buffer tool_vis_graph(bsp_arena *arena, const bsp_portal_graph *graph, const char *output,
                          const tool_vis_options *options);

/* The same for a level, which gets the rows and a note of the options. Fails if it leaks. */
bsp_status tool_vis_level(bsp_arena *scratch, bsp_level *level, const char *output,
                          const tool_vis_options *options, bsp_error *err);

/* Removes the state, once the output is safely written. */
void tool_vis_forget(bsp_arena *scratch, const char *output);

#endif
