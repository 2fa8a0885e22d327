#include "tools/cli/tool.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/array.h"
#include "common/base/parallel.h"
#include "common/base/text.h"
#include "tools/cli/save.h"

enum { HELP_CODE = 256, VERSION_CODE, JSON_CODE };

static const char *tool_name = PACKAGE_NAME;

static const struct common_option {
    unsigned flag; /* 0 for those that every tool has. */
    struct option option;
    const char *letters;
    const char *synopsis;
    const char *help;
} common_options[] = {
    {TOOL_OUTPUT, {"output", required_argument, NULL, 'o'}, "o:", "-o, --output=FILE", NULL},
    {TOOL_JOBS,
     {"jobs", required_argument, NULL, 'j'},
     "j:",
     "-j, --jobs=N",
     "use N threads (default: all cores)"},
    {TOOL_QUIET, {"quiet", no_argument, NULL, 'q'}, "q", "-q, --quiet", "print only errors"},
    {TOOL_JSON,
     {"json", no_argument, NULL, JSON_CODE},
     "",
     "    --json",
     "print one JSON object for each input"},
    {0, {"help", no_argument, NULL, HELP_CODE}, "", "    --help", "show this help"},
    {0, {"version", no_argument, NULL, VERSION_CODE}, "", "    --version", "show the version"},
};

static bool applies(const tool_spec *spec, const struct common_option *option)
{
    return (spec->common & option->flag) == option->flag;
}

static void print_help(const tool_spec *spec)
{
    printf("Usage: %s [OPTION]... %s\n%s", spec->name, spec->usage, spec->help);
    for (size_t i = 0; i < BSP_COUNT_OF(common_options); i++) {
        const struct common_option *const option = &common_options[i];
        if (applies(spec, option))
            printf("  %-24s%s\n", option->synopsis,
                   option->help ? option->help : spec->output_help);
    }
    printf("\nExample:\n%s\nExit status: 0 done, 1 bad input, 2 wrong call, 3 system failure.\n"
           "The manual is %s(1).\n",
           spec->example, spec->name);
}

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

void tool_refuse_overwriting(const char *input, const char *output)
{
    struct stat from;
    struct stat to;
    if (stat(input, &from) == 0 && stat(output, &to) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        tool_wrong_call("writing '%s' would destroy the input", output);
}

typedef struct command_line {
    const tool_spec *spec;
    void *settings;
    int argc;
    char **argv;
    tool_call call;
} command_line;

static void take_option(command_line *line, int code)
{
    switch (code) {
    case 'o':
        line->call.output = optarg;
        break;
    case 'j':
        line->call.workers = tool_whole_number("--jobs", optarg, 0, BSP_MOST_WORKERS);
        break;
    case 'q':
        line->call.quiet = true;
        break;
    case JSON_CODE:
        line->call.json = true;
        break;
    case HELP_CODE:
        print_help(line->spec);
        exit(tool_finish(BSP_OK));
    case VERSION_CODE:
        printf("%s (%s) %s\n", tool_name, PACKAGE_NAME, PACKAGE_VERSION);
        exit(tool_finish(BSP_OK));
    case '?':
        suggest_help();
    default:
        line->spec->take_option(line->settings, code, optarg);
    }
}

static bsp_status read_options(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    (void)input;
    (void)err;
    command_line *const line = context;
    const char *letters = "";
    BSP_ARRAY(struct option) options = {0};
    for (size_t i = 0; i < BSP_COUNT_OF(common_options); i++) {
        if (applies(line->spec, &common_options[i])) {
            BSP_PUSH(arena, options, common_options[i].option);
            letters = bsp_alloc_printf(arena, "%s%s", letters, common_options[i].letters);
        }
    }
    for (const struct option *own = line->spec->options; own && own->name; own++)
        BSP_PUSH(arena, options, *own);
    BSP_PUSH(arena, options, (struct option){0});

    for (int code; (code = getopt_long(line->argc, line->argv, letters, options.items, NULL)) >= 0;)
        take_option(line, code);
    return BSP_OK;
}

tool_call tool_start(const tool_spec *spec, void *settings, int argc, char **argv)
{
    tool_name = spec->name;
    tool_catch_signals();
    command_line line = {spec, settings, argc, argv, {0}};
    const bsp_status status = tool_run(read_options, &line, tool_name);
    if (status != BSP_OK)
        exit((int)status);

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

double tool_number(const char *option, const char *argument, double least, double most)
{
    double value = 0;
    const char *const end = bsp_text_number(argument, &value);
    if (!end || *end || value < least || value > most)
        tool_wrong_call("%s takes a number from %.10g to %.10g, not '%s'", option, least, most,
                        argument);
    return value;
}

uint32_t tool_whole_number(const char *option, const char *argument, uint32_t least, uint32_t most)
{
    const double value = tool_number(option, argument, least, most);
    if (value != floor(value))
        tool_wrong_call("%s takes a whole number, not '%s'", option, argument);
    return (uint32_t)value;
}

uint32_t tool_choice(const char *option, const char *argument, const char *const *choices,
                     size_t count)
{
    char list[256] = "";
    for (uint32_t i = 0; i < count; i++) {
        if (bsp_text_equal(argument, choices[i]))
            return i;
        const size_t length = strlen(list);
        const char *const joint = i + 1 == count ? " or " : ", ";
        snprintf(list + length, sizeof list - length, "%s%s", i == 0 ? "" : joint, choices[i]);
    }
    tool_wrong_call("%s takes %s, not '%s'", option, list, argument);
}

void tool_point(const char *option, const char *argument, double point[3])
{
    const char *text = argument;
    for (int axis = 0; axis < 3; axis++, text++) {
        text = bsp_text_number(text, &point[axis]);
        if (!text || *text != (axis < 2 ? ',' : '\0') || !isfinite(point[axis]))
            tool_wrong_call("%s takes X,Y,Z, not '%s'", option, argument);
    }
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

bsp_status tool_run(tool_work *work, void *context, const char *input)
{
    bsp_error err = {.line = 0};
    run self = {work, context, bsp_arena_new(), input};
    const bsp_status status =
        self.arena ? bsp_arena_guard(self.arena, run_work, &self, &err)
                   : bsp_fail(&err, BSP_SYSTEM_FAILURE, BSP_NOWHERE, "out of memory");
    bsp_arena_free(self.arena);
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
