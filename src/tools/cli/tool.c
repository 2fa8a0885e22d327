#include "tools/cli/tool.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/parallel.h"
#include "common/base/text.h"
#include "tools/cli/commit.h"

enum { FIRST_LONG_CODE = 256 }; /* getopt_long returns a short option as its letter. */

static const char *tool_name = PACKAGE_NAME;
static bsp_arena *option_arena; /* Lasts as long as the program. */

_Noreturn static void suggest_help(void)
{
    fprintf(stderr, "Try '%s --help'.\n", tool_name);
    exit(BSP_BAD_CALL);
}

void tool_wrong_call(const char *format, ...)
{
    bsp_error err;
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(&err, BSP_BAD_CALL, BSP_NOWHERE, format, arguments);
    va_end(arguments);
    tool_report(tool_name, "error", &err);
    suggest_help();
}

bool tool_is_stdout(bsp_arena *scratch, const char *path)
{
    return bsp_path_descriptor(bsp_path_resolve(scratch, path)) == BSP_STDOUT;
}

typedef struct command_line {
    const tool_spec *spec;
    void *settings;
    int argc;
    char **argv;
    tool_call call;
    bool wants_help, wants_version;
} command_line;

static void declare_options(command_line *line, tool_options *options)
{
    const tool_spec *const spec = line->spec;
    tool_call *const call = &line->call;
    if (spec->declare)
        spec->declare(options, line->settings);
    options->scope = (tool_scope){0};
    if (spec->output_help) {
        tool_add(options, "output o=FILE", tool_text(&call->output), spec->output_help);
        tool_add(options, "force", tool_switch(&call->force),
                 "replace a file even if it looks like other work");
    }
    if (spec->common & TOOL_JOBS)
        tool_add(options, "jobs j=N", tool_whole_number(&call->workers, 0, BSP_MOST_WORKERS),
                 "use N threads (default: all cores)");
    if (spec->common & TOOL_QUIET)
        tool_add(options, "quiet q", tool_switch(&call->quiet), "print only errors");
    if (spec->common & TOOL_JSON)
        tool_add(options, "json", tool_switch(&call->json), "print one JSON object for each input");
    tool_add(options, "help", tool_switch(&line->wants_help), "show this help");
    tool_add(options, "version", tool_switch(&line->wants_version), "show the version");
}

static void print_help(const tool_spec *spec, const tool_options *options)
{
    printf("Usage: %s [OPTION]... %s\n%s\n\n", spec->name, spec->usage, spec->help);
    tool_print_options(options, "--", "=");
    printf("\nExample:\n%s\nExit status: 0 done, 1 bad input, 2 wrong call, 3 system failure.\n"
           "The manual is %s(1).\n",
           spec->example, spec->name);
}

/* The options as getopt_long wants them. */
typedef struct getopt_tables {
    const char *letters;
    BSP_ARRAY(struct option) names;
} getopt_tables;

static getopt_tables getopt_tables_of(const tool_options *options)
{
    getopt_tables tables = {.letters = ""};
    for (uint32_t i = 0; i < options->list.count; i++) {
        const tool_option *const option = &options->list.items[i];
        const int if_any = option->argument_is_optional ? optional_argument : required_argument;
        if (strlen(option->name) == 1)
            tables.letters = bsp_alloc_printf(options->arena, "%s%s%s", tables.letters,
                                              option->name, option->argument ? ":" : "");
        else
            BSP_PUSH(options->arena, tables.names,
                     (struct option){option->name, option->argument ? if_any : no_argument, NULL,
                                     FIRST_LONG_CODE + (int)i});
    }
    BSP_PUSH(options->arena, tables.names, (struct option){0});
    return tables;
}

static void take_option(const tool_options *options, int code)
{
    if (code == '?')
        suggest_help();
    tool_option *const option = code >= FIRST_LONG_CODE
                                    ? &options->list.items[code - FIRST_LONG_CODE]
                                    : tool_find_option(options, (const char[]){(char)code, '\0'});
    const char *const dashes = code >= FIRST_LONG_CODE ? "--" : "-";
    const tool_argument argument = {options->arena,
                                    bsp_alloc_printf(options->arena, "%s%s", dashes, option->name),
                                    optarg, true};
    bsp_error err;
    option->given = true;
    if (tool_parse(option->value, &argument, &err) != BSP_OK)
        tool_wrong_call("%s", err.message);
}

static bsp_status read_options(void *context, bsp_error *err)
{
    (void)err;
    command_line *const line = context;
    tool_options *const options = BSP_NEW_ZEROED(option_arena, tool_options, 1);
    options->arena = option_arena;
    declare_options(line, options);
    const getopt_tables tables = getopt_tables_of(options);
    for (int code; (code = getopt_long(line->argc, line->argv, tables.letters, tables.names.items,
                                       NULL)) >= 0;) {
        take_option(options, code);
        if (line->wants_help)
            print_help(line->spec, options);
        if (line->wants_version)
            printf("%s (%s) %s\n", tool_name, PACKAGE_NAME, PACKAGE_VERSION);
        if (line->wants_help || line->wants_version)
            exit(tool_finish(BSP_OK));
    }
    const char *const output = line->call.output;
    line->call.results = output && tool_is_stdout(option_arena, output) ? stderr : stdout;
    line->call.options = options;
    return BSP_OK;
}

tool_call tool_start(const tool_spec *spec, void *settings, int argc, char **argv)
{
    argv = bsp_os_start_program(&argc, argv);
    tool_name = spec->name;
    tool_catch_signals();
    command_line line = {.spec = spec, .settings = settings, .argc = argc, .argv = argv};
    bsp_error err = {.message = "out of memory"};
    option_arena = bsp_arena_new();
    if (!option_arena || bsp_arena_guard(option_arena, read_options, &line, &err) != BSP_OK) {
        tool_report(tool_name, "error", &err);
        exit(BSP_SYSTEM_FAILURE);
    }

    line.call.workers = bsp_worker_count(line.call.workers);
    line.call.inputs = argv + optind;
    line.call.input_count = (uint32_t)(argc - optind);
    if (line.call.input_count == 0)
        tool_wrong_call("no input file");
    if (line.call.input_count > 1 && !spec->many_inputs)
        tool_wrong_call("one input file is wanted, not %u", line.call.input_count);
    return line.call;
}

int tool_finish(bsp_status status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)status;
    bsp_error err;
    status = bsp_fail_errno(&err, NULL, "write the standard output");
    tool_report(tool_name, "error", &err);
    return (int)status;
}

void tool_report(const char *input, const char *severity, const bsp_error *report)
{
    /* No arena here, since the report may be that memory ran out. */
    char file[BSP_PRINTABLE_SIZE(sizeof report->file)];
    char message[BSP_PRINTABLE_SIZE(sizeof report->message)];
    bsp_text_spell(file, sizeof file, report->file[0] ? report->file : input);
    bsp_text_spell(message, sizeof message, report->message);
    if (report->line > 0)
        fprintf(stderr, "%s:%u: %s: %s\n", file, report->line, severity, message);
    else
        fprintf(stderr, "%s: %s: %s\n", file, severity, message);
}

static void print_warning(void *context, const void *kind, const bsp_error *warning)
{
    (void)context;
    (void)kind;
    tool_report(tool_name, "warning", warning);
}

void tool_report_unused(const tool_call *call)
{
    if (!call->quiet)
        tool_warn_of_unused(call->options, &(bsp_warnings){print_warning, NULL});
}

typedef struct run {
    tool_work *work;
    void *context;
    bsp_arena *arena;
    const char *input;
} run;

static bsp_status run_work(void *context, bsp_error *err)
{
    const run *const self = context;
    return self->work(self->context, self->arena, self->input, err);
}

bsp_status tool_run_silently(tool_work *work, void *context, const char *input, bsp_error *err)
{
    *err = (bsp_error){.line = 0};
    run self = {work, context, bsp_arena_new(), input};
    const bsp_status status = self.arena
                                  ? bsp_arena_guard(self.arena, run_work, &self, err)
                                  : bsp_fail(err, BSP_SYSTEM_FAILURE, BSP_NOWHERE, "out of memory");
    bsp_arena_free(self.arena);
    return status;
}

bsp_status tool_run(tool_work *work, void *context, const char *input)
{
    bsp_error err;
    const bsp_status status = tool_run_silently(work, context, input, &err);
    if (status != BSP_OK && err.message[0])
        tool_report(input, "error", &err);
    return status;
}

bsp_status tool_run_each(const tool_call *call, tool_work *work, void *context)
{
    bsp_status worst = BSP_OK;
    for (uint32_t i = 0; i < call->input_count; i++) {
        const bsp_status status = tool_run(work, context, call->inputs[i]);
        worst = BSP_MAX(worst, status);
    }
    return worst;
}
