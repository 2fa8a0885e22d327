/* What the replacements for Quake's own tools share: flags have one dash, warnings go to the
 * standard output and to a log, and a failure exits with 1, or with 2 if an output was refused. */
#ifndef BSP_TOOLS_QUAKE_FRONT_H
#define BSP_TOOLS_QUAKE_FRONT_H

#include "pipeline/transaction.h"
#include "tools/cli/tool.h"
#include "tools/cli/warnings.h"

typedef struct tool_front tool_front;

typedef struct tool_front_spec {
    const char *name;
    const char *usage;      /* What follows the name and "[FLAG]...". */
    const char *help;       /* What it does. */
    const char *example;    /* Indented lines. */
    const char *log_suffix; /* Follows the stem of the .bsp. */
    /* The extension of a first file that the .bsp is made from; NULL if there is only the .bsp. */
    const char *source_extension;
    /* A flag without an argument is a switch: "-noNAME" and "-NAME 0" turn it off. An
     * optional argument is taken if it is a number. */
    void (*declare)(tool_front *front, tool_options *flags);
    /* Adds its outputs to the transaction, which is committed unless it fails. */
    bsp_status (*work)(tool_front *front, bsp_error *err);
} tool_front_spec;

struct tool_front {
    const tool_front_spec *spec;
    void *settings;
    char *const *arguments;
    bsp_arena *arena;
    const tool_options *flags;

    const char *input; /* The source, or else the .bsp. */
    bsp_output bsp;
    uint32_t workers;
    bool quiet;
    bool logs;
    bool was_refused;
    bsp_buffer log;
    bsp_warnings warnings;
    bsp_transaction transaction;
};

/* For the flags of ericw-tools that have no setting here. */
tool_value tool_flag_met(tool_front *front);     /* It asks for what happens anyway. */
tool_value tool_flag_ignored(tool_front *front); /* With a warning. */
tool_value tool_flag_refused(tool_front *front); /* The output would not be what was asked for. */

/* Prints a line, unless -quiet was given, and logs it. */
void tool_front_say(tool_front *front, const char *format, ...) BSP_PRINTF(2, 3);

/* For a GNU tool with an option whose argument is such flags, with blanks between them. The spec
 * needs only its name and `declare`. */
bsp_status tool_front_read_flags(const tool_front_spec *spec, void *settings,
                                 const tool_argument *argument, bsp_error *err);

/* Returns the exit status. */
int tool_front_main(const tool_front_spec *spec, void *settings, char **argv);

#endif
