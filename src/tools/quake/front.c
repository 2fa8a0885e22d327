#include "tools/quake/front.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/parallel.h"
#include "common/base/text.h"
#include "tools/cli/commit.h"
#include "tools/cli/progress.h"

static void put_line(tool_front *front, bool shown, const char *line)
{
    line = bsp_text_printable(front->arena, line);
    if (shown) {
        puts(line);
        (void)fflush(stdout); /* An editor shows it at once. tool_finish notices a failure. */
    }
    bsp_buffer_printf(front->arena, &front->log, "%s\n", line);
}

void tool_front_say(tool_front *front, const char *format, ...)
{
    bsp_error line;
    va_list arguments;
    va_start(arguments, format);
    bsp_vfail(&line, BSP_OK, BSP_NOWHERE, format, arguments);
    va_end(arguments);
    put_line(front, !front->quiet, line.message);
}

/* Build scripts look for the words that follow "WARNING: ", so the place comes last. */
static void print_warning(void *context, const bsp_error *warning)
{
    tool_front *const front = context;
    const char *const file = warning->file[0] ? warning->file : front->input;
    const char *const place =
        warning->line > 0 ? bsp_alloc_printf(front->arena, " (%s:%u)", file, warning->line) : "";
    put_line(front, true, bsp_alloc_printf(front->arena, "WARNING: %s%s", warning->message, place));
}

static bsp_status ignore_flag(const tool_value *value, const tool_argument *argument,
                              bsp_error *err)
{
    (void)err;
    tool_front *const front = value->target;
    bsp_error warning;
    bsp_fail(&warning, BSP_OK, BSP_NOWHERE, "ignoring %s, which %s does not have", argument->option,
             front->spec->name);
    if (front->spec->work)
        print_warning(front, &warning);
    else /* The flags are an option of a GNU tool. */
        tool_report(front->spec->name, "warning", &warning);
    return BSP_OK;
}

static bsp_status meet_flag(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    return argument->on ? BSP_OK : ignore_flag(value, argument, err);
}

static bsp_status refuse_flag(const tool_value *value, const tool_argument *argument,
                              bsp_error *err)
{
    (void)value;
    return argument->on
               ? bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "cannot honour %s", argument->option)
               : BSP_OK;
}

tool_value tool_flag_met(tool_front *front)
{
    return tool_custom(meet_flag, front);
}

tool_value tool_flag_ignored(tool_front *front)
{
    return tool_custom(ignore_flag, front);
}

tool_value tool_flag_refused(tool_front *front)
{
    return tool_custom(refuse_flag, front);
}

static bsp_status show_help(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    (void)argument;
    (void)err;
    const tool_front *const front = value->target;
    const tool_front_spec *const spec = front->spec;
    printf("Usage: %s [FLAG]... %s\n%s\n\n", spec->name, spec->usage, spec->help);
    tool_print_options(front->flags, "-", " ");
    printf("\n-noNAME turns a switch off.\n\nExample:\n%s\n"
           "Exit status: 0 done, 1 failed, 2 an output was refused.\nThe manual is %s(1).\n",
           spec->example, spec->name);
    exit(tool_finish(BSP_OK));
}

static bsp_status show_version(const tool_value *value, const tool_argument *argument,
                               bsp_error *err)
{
    (void)argument;
    (void)err;
    const tool_front *const front = value->target;
    printf("%s (%s) %s\n", front->spec->name, PACKAGE_NAME, PACKAGE_VERSION);
    exit(tool_finish(BSP_OK));
}

/* A tool's own flags are declared first, so they override common flags of the same name. */
static void declare_flags(tool_front *front, tool_options *flags)
{
    front->spec->declare(front, flags);
    flags->scope = (tool_scope){0};
    tool_add(flags, "threads=N", tool_whole_number(&front->workers, 0, BSP_MOST_WORKERS),
             "use N threads (default: all cores)");
    tool_add(flags, "quiet", tool_switch(&front->quiet), "print only warnings");
    tool_add(flags, "nolog", tool_inverse_switch(&front->logs), "write no log");
    tool_add(flags, "log", tool_switch(&front->logs), NULL);
    tool_add(flags, "force", tool_switch(&front->transaction.force),
             "replace a file even if it looks like other work");
    tool_add(flags, "help h", tool_custom(show_help, front), "show this help");
    tool_add(flags, "version", tool_custom(show_version, front), "show the version");
    tool_add(flags, "nopercent nostat noprogress nocolor noverbose", tool_flag_met(front), NULL);
    tool_add(flags, "verbose v vv lowpriority logappend defaultpaths q2rtx",
             tool_flag_ignored(front), NULL);
    tool_add(flags, "logfile gamedir basedir filepriority path tex_saturation_boost=X",
             tool_flag_ignored(front), NULL);
}

static bool is_zero_or_one(const char *text)
{
    return text && (strcmp(text, "0") == 0 || strcmp(text, "1") == 0);
}

/* Moves past the flag and its argument. */
static bsp_status read_flag(tool_front *front, bsp_error *err)
{
    tool_argument argument = {.arena = front->arena, .option = *front->arguments++};
    const char *const name = argument.option + strspn(argument.option, "-");
    tool_option *flag = tool_find_option(front->flags, name);
    argument.on = flag != NULL;
    if (!flag && bsp_text_starts_with(name, "no"))
        flag = tool_find_option(front->flags, name + strlen("no"));
    if (!flag || (flag->argument && !argument.on))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "unknown flag %s", argument.option);

    const char *const next = *front->arguments;
    double number = 0;
    const char *const number_end = next ? bsp_text_number(next, &number) : NULL;
    if (flag->argument && (!flag->argument_is_optional || (number_end && !*number_end))) {
        if (!next)
            return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "%s needs an argument",
                            argument.option);
        argument.text = *front->arguments++;
    } else if (is_zero_or_one(next)) {
        argument.on ^= **front->arguments++ == '0';
    }
    flag->given = true;
    return tool_parse(flag->value, &argument, err);
}

/* These tools take a name without its extension. The ".v2" of "my.v2" is part of the name. */
static const char *with_extension(bsp_arena *arena, const char *name, const char *extension)
{
    if (bsp_path_has_extension(name, extension))
        return name;
    return bsp_file_kind_by_name(name) == BSP_FILE_UNKNOWN
               ? bsp_alloc_printf(arena, "%s%s", name, extension)
               : bsp_path_with_extension(arena, name, extension);
}

static bsp_status take_file(tool_front *front, const char *name, bsp_error *err)
{
    const char *const source_extension = front->spec->source_extension;
    if (bsp_is_stream(front->arena, name))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "'%s' is a device or a pipe, which can have no files beside it", name);
    if (!front->input) {
        front->bsp = (bsp_output){with_extension(front->arena, name, ".bsp"), BSP_FILE_BSP,
                                  BSP_OUTPUT_DEFAULT};
        front->input = source_extension ? with_extension(front->arena, name, source_extension)
                                        : front->bsp.path;
    } else if (source_extension && front->bsp.role == BSP_OUTPUT_DEFAULT) {
        /* The name of another kind of file stays as it is, to be refused. */
        const bool is_bare = bsp_file_kind_by_name(name) == BSP_FILE_UNKNOWN;
        front->bsp.path = is_bare ? with_extension(front->arena, name, ".bsp") : name;
        front->bsp.role = BSP_OUTPUT_NAMED;
    } else {
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "'%s' is one file too many", name);
    }
    return BSP_OK;
}

static bsp_status read_arguments(tool_front *front, bsp_error *err)
{
    bsp_status status = BSP_OK;
    while (status == BSP_OK && *front->arguments)
        status = **front->arguments == '-' ? read_flag(front, err)
                                           : take_file(front, *front->arguments++, err);
    if (status == BSP_OK && !front->input)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "no input file; try -help");
    return status;
}

static bsp_status work(tool_front *front, bsp_error *err)
{
    tool_front_say(front, "---- %s (%s) ----", front->spec->name, PACKAGE_STRING);
    tool_warnings warnings;
    front->warnings = tool_warnings_start(&warnings, front->arena, front->input, false);
    warnings.print = print_warning;
    warnings.print_context = front;
    const bsp_status status = front->spec->work(front, err);
    tool_warnings_finish(&warnings);
    front->warnings = (bsp_warnings){0};
    return status;
}

static void report_error(tool_front *front, bsp_error *err)
{
    put_line(front, false, bsp_alloc_printf(front->arena, "ERROR: %s", err->message));
    tool_report(front->input, "error", err);
    err->message[0] = '\0';
}

/* The log goes into place with the outputs, or alone after a failure. A refusal writes nothing. */
static bsp_status work_and_commit(tool_front *front, bsp_error *err)
{
    bsp_transaction *const transaction = &front->transaction;
    const bool logs = front->logs;
    const bsp_output log =
        bsp_side_file(front->arena, front->bsp.path, front->spec->log_suffix, BSP_FILE_LOG);
    bsp_status status = logs ? bsp_transaction_check(transaction, &log, err) : BSP_OK;
    if (status == BSP_OK)
        status = work(front, err);
    if (status == BSP_OK && logs)
        status = bsp_transaction_add(transaction, &log, bsp_buffer_bytes(&front->log), err);
    if (status == BSP_OK)
        status = tool_commit(transaction, err);
    if (status == BSP_OK)
        return BSP_OK;

    front->was_refused = status == BSP_BAD_CALL;
    report_error(front, err);
    transaction->files.count = 0;
    bsp_error unsaved;
    if (logs && !front->was_refused)
        tool_commit_file(transaction, &log, bsp_buffer_bytes(&front->log), &unsaved);
    return status;
}

static bsp_status run(void *context, bsp_arena *arena, const char *name, bsp_error *err)
{
    (void)name;
    tool_front *const front = context;
    tool_options *const flags = BSP_NEW_ZEROED(arena, tool_options, 1);
    flags->arena = front->arena = front->transaction.arena = arena;
    front->flags = flags;
    declare_flags(front, flags);
    const bsp_status status = read_arguments(front, err);
    return status == BSP_OK ? work_and_commit(front, err) : status;
}

bsp_status tool_front_read_flags(const tool_front_spec *spec, void *settings,
                                 const tool_argument *argument, bsp_error *err)
{
    bsp_arena *const arena = argument->arena;
    BSP_ARRAY(char *) words = {0};
    for (const char *text = argument->text; text && *(text += strspn(text, " \t"));) {
        const size_t length = strcspn(text, " \t");
        BSP_PUSH(arena, words, bsp_alloc_printf(arena, "%.*s", (int)length, text));
        text += length;
    }
    BSP_PUSH(arena, words, NULL);
    tool_options flags = {.arena = arena};
    tool_front front = {spec, settings, words.items, arena, .flags = &flags};
    spec->declare(&front, &flags);
    bsp_status status = BSP_OK;
    while (status == BSP_OK && *front.arguments)
        status = read_flag(&front, err);
    return status;
}

int tool_front_main(const tool_front_spec *spec, void *settings, char **argv)
{
    int count = 0;
    argv = bsp_os_start_program(&count, argv);
    tool_catch_signals();
    tool_progress_use_lines();
    tool_front front = {spec, settings, .arguments = argv + (argv[0] != NULL), .logs = true};
    if (tool_finish(tool_run(run, &front, spec->name)) == BSP_OK)
        return EXIT_SUCCESS;
    return front.was_refused ? BSP_BAD_CALL : EXIT_FAILURE;
}
