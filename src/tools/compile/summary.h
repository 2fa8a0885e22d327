/* Prints the results of bsp-build when all its jobs are done, as text or JSON. */
#ifndef BSP_TOOLS_COMPILE_SUMMARY_H
#define BSP_TOOLS_COMPILE_SUMMARY_H

#include "tools/compile/job.h"

void tool_print_job(bsp_arena *arena, const tool_job *job);

/* Each job in the order of the inputs, then the totals if there are several. */
void tool_print_summary(bsp_arena *arena, const tool_call *call, const tool_job *jobs);

#endif
