/* Command-line options. One declaration gives an option's name, where its value goes, and its line
 * of help. The GNU command line of tool.h and the Quake one of quake/front.h both read these. */
#ifndef BSP_TOOLS_CLI_OPTIONS_H
#define BSP_TOOLS_CLI_OPTIONS_H

#include "common/base/array.h"
#include "common/geometry/vec3.h"
#include "formats/file_kind.h"

/* An option as it was given. */
typedef struct tool_argument {
    bsp_arena *arena;   /* Lasts as long as the program. */
    const char *option; /* With its dashes, for messages. */
    const char *text;   /* NULL if there is none. */
    bool on;            /* False for a switch that Quake's "-noNAME" or "-NAME 0" turned off. */
} tool_argument;

typedef struct tool_value tool_value;

/* Stores an argument in the value's target, or fails with BSP_BAD_CALL. */
typedef bsp_status tool_take(const tool_value *value, const tool_argument *argument,
                             bsp_error *err);

struct tool_value {
    tool_take *take;
    void *target;
    double least, most;
    const char *const *choices; /* From 0 to `most`. A NULL one cannot be chosen. */
};

tool_value tool_switch(bool *target);
tool_value tool_inverse_switch(bool *target);               /* Giving it makes the target false. */
tool_value tool_constant(uint32_t *target, uint32_t value); /* A switch that sets a number. */
tool_value tool_bits(uint32_t *target, uint32_t bits);      /* A switch that sets some bits. */
tool_value tool_text(const char **target);
tool_value tool_text_list(const char **target); /* Repeats are joined with semicolons. */
tool_value tool_number(double *target, double least, double most);
tool_value tool_whole_number(uint32_t *target, uint32_t least, uint32_t most);
tool_value tool_point(bsp_vec3 *target); /* X,Y,Z */
tool_value tool_choice(uint32_t *target, const char *const *choices, uint32_t count);
tool_value tool_custom(tool_take *take, void *target);

#define TOOL_CHOICE(target, choices) tool_choice(target, choices, BSP_COUNT_OF(choices))

/* For a custom value that is made of the ones above. */
static inline bsp_status tool_parse(tool_value value, const tool_argument *argument, bsp_error *err)
{
    return value.take(&value, argument, err);
}

/* The runs that a group of options applies to. */
typedef struct tool_scope {
    const char *description; /* What follows "for"; NULL for all runs. */
    bsp_file_kinds inputs;   /* 0 for any. */
    bsp_file_kinds outputs;
} tool_scope;

typedef struct tool_option {
    const char *name;
    const char *argument; /* Its name in the help, or NULL for a switch. */
    bool argument_is_optional;
    const char *help; /* NULL for an alias, and for others that the help leaves out. */
    tool_value value;
    tool_scope scope;
    bool given;
    bool used; /* Its scope held for some input. */
} tool_option;

typedef struct tool_options {
    bsp_arena *arena;
    tool_scope scope; /* Of the options that are added next. */
    BSP_ARRAY(tool_option) list;
} tool_options;

/* `synopsis` is "name", "name=ARGUMENT" or "name[=ARGUMENT]", with any aliases before the "=" and
 * spaces between them. A name of one letter is a short option. Help may have several lines. */
void tool_add(tool_options *options, const char *synopsis, tool_value value, const char *help);

/* Compares without case. NULL if there is none. */
tool_option *tool_find_option(const tool_options *options, const char *name);

bool tool_is_given(const tool_options *options, const char *name);

/* Prints a line for each option, under a heading for each scope. `dashes` precede each name, and
 * `joint` each argument. */
void tool_print_options(const tool_options *options, const char *dashes, const char *joint);

/* Marks the options that apply to one job of the run. */
void tool_use_options(const tool_options *options, bsp_file_kind input, bsp_file_kind output);

/* Makes an option apply to no job, since it is only for what the description says. */
void tool_rule_out(const tool_options *options, const char *name, const char *description);

/* Warns of each option that was given, and applies to none of the jobs. */
void tool_warn_of_unused(const tool_options *options, const bsp_warnings *warnings);

#endif
