/* What bsp-qbsp and bsp-qvis share: the manners of Quake's own tools. Flags have one dash,
 * warnings go to the standard output and to a log, and every failure exits with 1. */
#ifndef BSP_TOOLS_QUAKE_FRONT_H
#define BSP_TOOLS_QUAKE_FRONT_H

#include "tools/cli/tool.h"
#include "tools/cli/warnings.h"

/* What becomes of a flag. A tool's own codes go from TOOL_FIRST_CODE up. */
enum tool_flag_codes {
    TOOL_FLAG_MET,     /* It asks for what happens anyway. */
    TOOL_FLAG_IGNORED, /* With a warning. */
    TOOL_FLAG_REFUSED, /* The output would not be what was asked for. */
    TOOL_FLAG_THREADS,
    TOOL_FLAG_QUIET,
    TOOL_FLAG_LOG,
    TOOL_FLAG_HELP,
    TOOL_FLAG_VERSION
};

typedef struct tool_flags {
    const char *names; /* With spaces between. */
    int code;
    /* A flag without one is a switch: "-noNAME" and "-NAME 0" turn it off. */
    bool has_argument;
} tool_flags;

typedef struct tool_front tool_front;

typedef struct tool_front_spec {
    const char *name;
    const char *help;
    const char *log_suffix;  /* Follows the stem of the .bsp. */
    uint32_t most_files;     /* The last, with its extension changed, is the .bsp. */
    const tool_flags *flags; /* Ended by zeros. */
    /* `argument` is NULL for a switch. */
    bsp_status (*take_flag)(tool_front *front, int code, bool on, const char *argument,
                            bsp_error *err);
    bsp_status (*work)(tool_front *front, bsp_error *err);
} tool_front_spec;

struct tool_front {
    const tool_front_spec *spec;
    void *settings;
    char *const *arguments;
    bsp_arena *arena;

    const char *first_file;
    const char *bsp;
    uint32_t workers;
    bool quiet;
    bool logs;
    bsp_buffer log;
    bsp_warnings warnings;
};

/* Prints a line, unless -quiet was given, and logs it. */
void tool_front_say(tool_front *front, const char *format, ...) BSP_PRINTF(2, 3);

bsp_status tool_front_number(const char *flag, const char *argument, double least, double most,
                             double *value, bsp_error *err);

/* Returns the exit status. */
int tool_front_main(const tool_front_spec *spec, void *settings, char *const *argv);

#endif
