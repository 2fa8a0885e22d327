/* bsp-edit: one change a line in, one JSON object a line out. */
#include <stdio.h>
#include <stdlib.h>

#include "common/base/json.h"
#include "common/level/storage.h"
#include "edit/editor.h"
#include "edit/lines.h"
#include "tools/cli/save.h"
#include "tools/cli/tool.h"
#include "tools/cli/warnings.h"

static const tool_spec spec = {
    .name = "bsp-edit",
    .usage = "FILE.bspz",
    .help = "Change the objects of a compiled level: one change a line on the standard input, and\n"
            "one JSON object a line on the standard output. Changes on one line, parted by\n"
            "semicolons, are applied as one. After a bad line nothing is written.\n\n"
            "  move NAME DX DY DZ\n"
            "  rotate NAME YAW PITCH ROLL  in degrees, about its centre\n"
            "  scale NAME FACTOR           about its centre\n"
            "  remove NAME                 with all that it carries\n"
            "  add FILE                    the objects of another source file\n"
            "  reparent NAME PARENT        'world' for none\n"
            "  mobility NAME N             what is above 0 changes without a full build\n\n",
    .example = "  echo 'move crate 64 0 0; rotate crate 30 0 0' | bsp-edit level.bspz\n",
    .common = TOOL_OUTPUT | TOOL_JOBS | TOOL_QUIET,
    .output_help = "the file to write (default: FILE itself)",
};

static void print_report(bsp_arena *arena, const bsp_edit_report *report)
{
    const bsp_tally *const tally = &report->tally;
    json_t *const answer = json_pack(
        "{sI sI sI sI sb sb sb}", "nodes_rebuilt", (json_int_t)tally->nodes_rebuilt, "nodes_kept",
        (json_int_t)tally->nodes_kept, "nodes_spliced", (json_int_t)tally->nodes_spliced,
        "fragments_rejoined", (json_int_t)tally->fragments_rejoined, "regrafted", report->regrafted,
        "full_build", report->rebuilt_still, "pvs_dropped", report->dropped_pvs);
    puts(bsp_json_text(arena, bsp_json_own(arena, answer)));
    fflush(stdout); /* tool_finish reports a failure. */
}

static void free_line(void *line)
{
    free(*(char **)line);
}

static bsp_status edit_all(bsp_editor *editor, bsp_arena *arena, bool *changed, bool *dropped_pvs,
                           bsp_error *err)
{
    char **const line = BSP_NEW_ZEROED(arena, char *, 1);
    bsp_arena_defer(arena, free_line, line);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    size_t capacity = 0;
    uint32_t number = 1;
    for (ssize_t length; (length = getline(line, &capacity, stdin)) >= 0; number++) {
        bsp_changes changes;
        bsp_edit_report report = {0};
        bsp_error cause;
        if (bsp_read_changes(arena, *line, (size_t)length, &changes, &cause) != BSP_OK ||
            (changes.count > 0 &&
             bsp_edit(editor, changes.items, changes.count, &report, &cause) != BSP_OK))
            return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){"<stdin>", number}, "%s",
                            cause.message);
        if (changes.count > 0)
            print_report(arena, &report);
        *changed |= changes.count > 0;
        *dropped_pvs |= report.dropped_pvs;
        bsp_arena_rewind(arena, mark);
    }
    return feof(stdin) ? BSP_OK : bsp_fail_errno(err, spec.name, "read the standard input");
}

static bsp_status edit_file(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    const tool_call *const call = context;
    tool_warnings log;
    const bsp_editor_options options = {
        .workers = call->workers, .warnings = tool_warnings_start(&log, arena, input, call->quiet)};
    bsp_level level;
    bsp_editor *editor = NULL;
    bool wants_saving = call->output;
    bool dropped_pvs = false;
    bsp_status status = bsp_level_load(arena, input, call->workers, &level, err);
    if (status == BSP_OK)
        status = bsp_editor_open(arena, &level, &options, &editor, err);
    if (status == BSP_OK)
        status = edit_all(editor, bsp_arena_child(arena), &wants_saving, &dropped_pvs, err);
    if (status == BSP_OK && wants_saving)
        status = bsp_editor_level(editor, arena, &level, err);
    if (status == BSP_OK && wants_saving)
        status =
            tool_save_level(arena, call->output ? call->output : input, &level, call->workers, err);
    if (status == BSP_OK && dropped_pvs)
        bsp_warn(&options.warnings, (bsp_place){call->output, 0},
                 "the structure changed, so the PVS was dropped; run bsp-vis again");
    tool_warnings_finish(&log);
    return status;
}

int main(int argc, char **argv)
{
    tool_call call = tool_start(&spec, NULL, argc, argv);
    return tool_finish(tool_run_each(&call, edit_file, &call));
}
