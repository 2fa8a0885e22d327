#include "tools/quake/front.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/parallel.h"
#include "common/base/text.h"
#include "tools/cli/save.h"

static const tool_flags common_flags[] = {
    {"threads", TOOL_FLAG_THREADS, true},
    {"quiet", TOOL_FLAG_QUIET, false},
    {"log", TOOL_FLAG_LOG, false},
    {"help h", TOOL_FLAG_HELP, false},
    {"version", TOOL_FLAG_VERSION, false},
    {"nopercent nostat noprogress nocolor noverbose", TOOL_FLAG_MET, false},
    {"verbose v vv lowpriority logappend defaultpaths q2rtx", TOOL_FLAG_IGNORED, false},
    {"logfile gamedir basedir filepriority path tex_saturation_boost", TOOL_FLAG_IGNORED, true},
    {0},
};

static void put_line(tool_front *front, bool shown, const char *line)
{
    line = bsp_text_printable(front->arena, line);
    if (shown)
        puts(line);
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
    const char *const file = warning->file[0] ? warning->file : front->first_file;
    const char *const place =
        warning->line > 0 ? bsp_alloc_printf(front->arena, " (%s:%u)", file, warning->line) : "";
    put_line(front, true, bsp_alloc_printf(front->arena, "WARNING: %s%s", warning->message, place));
}

static bool lists(const char *names, const char *name)
{
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (length == strlen(name) && bsp_text_starts_with(names, name))
            return true;
    }
    return false;
}

static const tool_flags *find_flag(const tool_front *front, const char *name)
{
    const tool_flags *const tables[] = {front->spec->flags, common_flags};
    for (size_t i = 0; i < BSP_COUNT_OF(tables); i++)
        for (const tool_flags *flags = tables[i]; flags->names; flags++)
            if (lists(flags->names, name))
                return flags;
    return NULL;
}

bsp_status tool_front_number(const char *flag, const char *argument, double least, double most,
                             double *value, bsp_error *err)
{
    const char *const end = bsp_text_number(argument, value);
    if (end && !*end && *value >= least && *value <= most)
        return BSP_OK;
    return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "%s takes a number from %g to %g, not '%s'",
                    flag, least, most, argument);
}

static bsp_status obey(tool_front *front, const char *flag, int code, bool on, const char *argument,
                       bsp_error *err)
{
    double threads = 0;
    switch (code) {
    case TOOL_FLAG_MET:
    case TOOL_FLAG_IGNORED:
        if (code == TOOL_FLAG_IGNORED || !on)
            put_line(front, true,
                     bsp_alloc_printf(front->arena, "WARNING: ignoring %s, which %s does not have",
                                      flag, front->spec->name));
        return BSP_OK;
    case TOOL_FLAG_REFUSED:
        return on ? bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "cannot honour %s", flag) : BSP_OK;
    case TOOL_FLAG_THREADS:
        if (tool_front_number(flag, argument, 0, BSP_MOST_WORKERS, &threads, err) != BSP_OK)
            return BSP_BAD_CALL;
        front->workers = (uint32_t)threads;
        return BSP_OK;
    case TOOL_FLAG_QUIET:
        front->quiet = on;
        return BSP_OK;
    case TOOL_FLAG_LOG:
        front->logs = on;
        return BSP_OK;
    case TOOL_FLAG_HELP:
        printf("%s\nExit status: 0 done, 1 failed.\nThe manual is %s(1).\n", front->spec->help,
               front->spec->name);
        exit(tool_finish(BSP_OK));
    case TOOL_FLAG_VERSION:
        printf("%s (%s) %s\n", front->spec->name, PACKAGE_NAME, PACKAGE_VERSION);
        exit(tool_finish(BSP_OK));
    default:
        return front->spec->take_flag(front, code, on, argument, err);
    }
}

/* Moves past the flag and its argument. */
static bsp_status read_flag(tool_front *front, bsp_error *err)
{
    const char *const flag = *front->arguments++;
    const char *const name = flag + strspn(flag, "-");
    const tool_flags *found = find_flag(front, name);
    bool on = found != NULL;
    if (!found && bsp_text_starts_with(name, "no"))
        found = find_flag(front, name + strlen("no"));
    if (!found || (found->has_argument && !on))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "unknown flag %s", flag);

    const char *const next = *front->arguments;
    if (found->has_argument && !next)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "%s needs an argument", flag);
    const bool has_setting = !found->has_argument && next && lists("0 1", next);
    front->arguments += found->has_argument || has_setting;
    on ^= has_setting && *next == '0';
    return obey(front, flag, found->code, on, found->has_argument ? next : NULL, err);
}

static bsp_status read_arguments(tool_front *front, bsp_error *err)
{
    uint32_t file_count = 0;
    while (*front->arguments) {
        if (**front->arguments == '-') {
            if (read_flag(front, err) != BSP_OK)
                return BSP_BAD_CALL;
            continue;
        }
        const char *const file = *front->arguments++;
        if (++file_count > front->spec->most_files)
            return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "'%s' is one file too many", file);
        if (file_count == 1)
            front->first_file = file;
        front->bsp = bsp_path_has_extension(file, ".bsp")
                         ? file
                         : bsp_path_with_extension(front->arena, file, ".bsp");
    }
    return file_count > 0 ? BSP_OK
                          : bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "no input file; try -help");
}

static bsp_status run(void *context, bsp_arena *arena, const char *name, bsp_error *err)
{
    tool_front *const front = context;
    front->arena = arena;
    bsp_status status = read_arguments(front, err);
    if (status != BSP_OK)
        return status;

    tool_front_say(front, "---- %s (%s) ----", name, PACKAGE_STRING);
    tool_warnings warnings;
    front->warnings = tool_warnings_start(&warnings, arena, front->first_file, false);
    warnings.print = print_warning;
    warnings.print_context = front;
    status = front->spec->work(front, err);
    tool_warnings_finish(&warnings);
    if (status != BSP_OK) {
        put_line(front, false, bsp_alloc_printf(arena, "ERROR: %s", err->message));
        (void)fflush(stdout); /* So that the error comes last. tool_finish notices a failure. */
        tool_report(front->first_file, "error", err);
        err->message[0] = '\0';
    }
    if (!front->logs)
        return status;
    const char *const log = bsp_path_with_extension(arena, front->bsp, front->spec->log_suffix);
    bsp_error unsaved;
    const bsp_status saved =
        tool_save(arena, log, bsp_buffer_bytes(&front->log), status == BSP_OK ? err : &unsaved);
    return BSP_MAX(status, saved);
}

int tool_front_main(const tool_front_spec *spec, void *settings, char *const *argv)
{
    tool_catch_signals();
    tool_front front = {spec, settings, .arguments = argv + (argv[0] != NULL), .logs = true};
    return tool_finish(tool_run(run, &front, spec->name)) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
