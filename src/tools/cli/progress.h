/* A bar with the time left, drawn on the standard error if that is a terminal. */
#ifndef BSP_TOOLS_CLI_PROGRESS_H
#define BSP_TOOLS_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct tool_progress {
    const char *label;
    bool wanted, drawn;
    bool in_terminal;
    double start_time, start_share; /* A resumed job starts part of the way along. */
    double next_time;
} tool_progress;

/* Where there is no terminal, as in an editor's pane, a long job will print a plain line now and
 * then. Call it before any thread starts. */
void tool_progress_use_lines(void);

tool_progress tool_progress_start(const char *label, double share, bool quiet);

/* Cheap to call often. A job that ends within a moment is never drawn. */
void tool_progress_show(tool_progress *bar, double share);

/* Wipes the bar, before a message or for good. */
void tool_progress_clear(tool_progress *bar);

#endif
