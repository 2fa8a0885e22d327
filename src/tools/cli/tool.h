/* What every executable shares: options, messages and exit statuses. */
#ifndef BSP_TOOLS_CLI_TOOL_H
#define BSP_TOOLS_CLI_TOOL_H

#include <getopt.h>

#include "common/base/arena.h"

/* The options that many tools have. A tool names those that apply to it. */
enum tool_common_options {
    TOOL_OUTPUT = 1 << 0,
    TOOL_JOBS = 1 << 1,
    TOOL_QUIET = 1 << 2,
    TOOL_JSON = 1 << 3
};

/* A tool's own options take codes from here up. */
enum { TOOL_FIRST_CODE = 512 };

typedef struct tool_spec {
    const char *name;
    const char *usage;   /* What follows the name and "[OPTION]...". */
    const char *help;    /* What it does, a blank line, then its own options. */
    const char *example; /* Indented lines. */
    unsigned common;     /* tool_common_options */
    const char *output_help;
    bool many_inputs;
    const struct option *options; /* Its own, ended by zeros; may be NULL. */
    void (*take_option)(void *settings, int code, const char *argument);
} tool_spec;

typedef struct tool_call {
    const char *output; /* NULL if not given. */
    uint32_t workers;   /* Never 0. */
    bool quiet;
    bool json;
    char *const *inputs;
    uint32_t input_count; /* At least 1. */
} tool_call;

/* Reads the command line. Does not return after --help, --version or a wrong call. */
tool_call tool_start(const tool_spec *spec, void *settings, int argc, char **argv);

/* Checks that the standard output was written, and gives main its return value. */
int tool_finish(bsp_status status);

_Noreturn void tool_wrong_call(const char *format, ...) BSP_PRINTF(1, 2);

/* Reports a wrong call if the output is the input, under any name. */
void tool_refuse_overwriting(const char *input, const char *output);

/* Each of these reads an option's argument or reports a wrong call. */
double tool_number(const char *option, const char *argument, double least, double most);
uint32_t tool_whole_number(const char *option, const char *argument, uint32_t least, uint32_t most);
uint32_t tool_choice(const char *option, const char *argument, const char *const *choices,
                     size_t count);
void tool_point(const char *option, const char *argument, double point[3]); /* X,Y,Z */

/* Prints "file:line: severity: message". `input` stands in where the report names no file. */
void tool_report(const char *input, const char *severity, const bsp_error *report);

typedef bsp_status tool_work(void *context, bsp_arena *arena, const char *input, bsp_error *err);

/* Runs work in a guarded arena of its own and prints its error, if it fails with a message. */
bsp_status tool_run(tool_work *work, void *context, const char *input);

/* Runs work on each input in turn, and returns the worst status. */
bsp_status tool_run_each(const tool_call *call, tool_work *work, void *context);

#endif
