/* Prints a verdict: its findings as messages, and its summary as text or JSON. */
#ifndef BSP_TOOLS_VERIFY_REPORT_H
#define BSP_TOOLS_VERIFY_REPORT_H

#include "common/base/json.h"
#include "tools/cli/tool.h"
#include "verify/verdict.h"

typedef struct tool_verified {
    const char *input;
    const char *source; /* The file that findings mean if they name only a line. */
    bsp_verdict verdict;
} tool_verified;

void tool_print_verdict(bsp_arena *arena, const tool_call *call, const tool_verified *verified);

/* The findings as the explorer takes them. The arena owns the result. */
json_t *tool_findings_for_page(bsp_arena *arena, const tool_verified *verified);

/* The JSON for a file that could not be read. */
void tool_print_unverified(bsp_arena *arena, const char *input, const bsp_error *err);

#endif
