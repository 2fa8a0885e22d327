/* Prints the library's warnings about one input, counting repeats instead of flooding. */
#ifndef BSP_TOOLS_CLI_WARNINGS_H
#define BSP_TOOLS_CLI_WARNINGS_H

#include "common/base/array.h"

typedef struct tool_warning_kind {
    const void *kind;
    uint32_t count;
    bsp_error first_unshown;
} tool_warning_kind;

typedef struct tool_warnings {
    bsp_arena *arena;
    const char *input;
    bool quiet;
    /* May be set, to print in another manner. */
    void (*print)(void *context, const bsp_error *warning);
    void *print_context;
    bsp_warnings also; /* May be set, to receive every warning, shown or not. */
    uint32_t total;
    BSP_ARRAY(tool_warning_kind) kinds;
} tool_warnings;

/* Returns the receiver to give to the library. The arena must be one that is not rewound. */
bsp_warnings tool_warnings_start(tool_warnings *log, bsp_arena *arena, const char *input,
                                 bool quiet);

/* Says how many warnings of each kind were held back. */
void tool_warnings_finish(const tool_warnings *log);

#endif
