/* What every executable shares: the GNU command line, messages and exit statuses. */
#ifndef BSP_TOOLS_CLI_TOOL_H
#define BSP_TOOLS_CLI_TOOL_H

#include <stdio.h>

#include "tools/cli/options.h"

/* The options that many tools have. A tool names those that apply to it. */
enum tool_common_options { TOOL_JOBS = 1 << 0, TOOL_QUIET = 1 << 1, TOOL_JSON = 1 << 2 };

typedef struct tool_spec {
    const char *name;
    const char *usage;       /* What follows the name and "[OPTION]...". */
    const char *help;        /* What it does. */
    const char *example;     /* Indented lines. */
    unsigned common;         /* tool_common_options */
    const char *output_help; /* Unless NULL, the tool has -o and --force. */
    bool many_inputs;
    void (*declare)(tool_options *options, void *settings); /* Its own options; may be NULL. */
} tool_spec;

typedef struct tool_call {
    const char *output; /* NULL if not given. */
    bool force;
    uint32_t workers; /* Never 0. */
    bool quiet;
    bool json;
    char *const *inputs;
    uint32_t input_count; /* At least 1. */
    const tool_options *options;
    FILE *results; /* The standard output, or the standard error if -o has taken that. */
} tool_call;

/* Reads the command line. Does not return after --help, --version or a wrong call. */
tool_call tool_start(const tool_spec *spec, void *settings, int argc, char **argv);

bool tool_is_stdout(bsp_arena *scratch, const char *path);

/* Checks that the standard output was written, and gives main its return value. */
int tool_finish(bsp_status status);

_Noreturn void tool_wrong_call(const char *format, ...) BSP_PRINTF(1, 2);

/* Prints "file:line: severity: message". `input` stands in where the report names no file. */
void tool_report(const char *input, const char *severity, const bsp_error *report);

/* Warns of each option that was given and does not apply, after tool_use_options for every job. */
void tool_report_unused(const tool_call *call);

typedef bsp_status tool_work(void *context, bsp_arena *arena, const char *input, bsp_error *err);

/* Runs work in a guarded arena of its own and prints its error, if it fails with a message. */
bsp_status tool_run(tool_work *work, void *context, const char *input);

/* The same, but the error is the caller's to print. */
bsp_status tool_run_silently(tool_work *work, void *context, const char *input, bsp_error *err);

/* Runs work on each input in turn, and returns the worst status. */
bsp_status tool_run_each(const tool_call *call, tool_work *work, void *context);

#endif
