/* bsp-edit: moves, adds and removes the objects of a .bspz, by commands on the standard input. */
#include <stdio.h>

#include "common/base/json.h"
#include "pipeline/edit/editor.h"
#include "pipeline/side_files.h"
#include "tools/cli/commit.h"
#include "tools/cli/lines.h"
#include "tools/cli/tool.h"
#include "tools/cli/warnings.h"
#include "tools/edit/commands.h"

static const tool_spec spec = {
    .name = "bsp-edit",
    .usage = "FILE.bspz",
    .help = "Change the objects of a compiled level: one change a line on the standard input, and\n"
            "one JSON object a line on the standard output. Changes on one line, separated\n"
            "by semicolons, are applied as one. After a bad line nothing is written.\n\n"
            "  move NAME DX DY DZ\n"
            "  rotate NAME YAW PITCH ROLL  in degrees, about its centre\n"
            "  scale NAME FACTOR           about its centre\n"
            "  remove NAME                 with its children\n"
            "  add FILE                    the objects of another source file\n"
            "  reparent NAME PARENT        'world' for none\n"
            "  mobility NAME N             above 0, edits to it need no full build",
    .example = "  echo 'move barrel 0 0 32; rotate barrel 30 0 0' | bsp-edit level.bspz\n",
    .common = TOOL_JOBS | TOOL_QUIET,
    .output_help = "the file to write (default: FILE itself)",
};

/* One run over the standard input. */
typedef struct run {
    bsp_editor *editor;
    bsp_transaction transaction;
    bsp_output output;
    FILE *answers;
    bool changed, full_build, dropped_pvs;
} run;

static void print_report(FILE *out, bsp_arena *arena, const bsp_scene *scene,
                         const bsp_edit_report *report)
{
    const bsp_change_counts *const counts = &report->counts;
    json_t *const answer = bsp_json_own(
        arena,
        json_pack("{sI sI sI sI sb sb sb}", "nodes_rebuilt", (json_int_t)counts->nodes_rebuilt,
                  "nodes_kept", (json_int_t)counts->nodes_kept, "nodes_spliced",
                  (json_int_t)counts->nodes_spliced, "fragments_rejoined",
                  (json_int_t)counts->fragments_rejoined, "regrafted", report->regrafted,
                  "full_build", report->full_build, "pvs_dropped", report->dropped_pvs));
    json_t *const added = bsp_json_add_array(arena, answer, "added");
    for (uint32_t i = 0; i < report->added.count; i++) {
        const bsp_string name = scene->objects.items[report->added.items[i]].name;
        if (name != BSP_EMPTY_STRING)
            bsp_json_append(arena, added, bsp_json_name(arena, bsp_scene_string(scene, name)));
    }
    fprintf(out, "%s\n", bsp_json_text(arena, answer));
}

static bsp_status follow_line(run *self, bsp_arena *arena, const char *line, size_t length,
                              bsp_error *err)
{
    bsp_changes changes;
    const bsp_status status = bsp_read_changes(arena, line, length, &changes, err);
    if (status != BSP_OK || changes.count == 0)
        return status;
    bsp_edit_report report;
    if (bsp_edit(self->editor, changes.items, changes.count, &report, err) != BSP_OK) {
        bsp_error unsaved;
        if (report.leaky && (bsp_update_pointfile(&self->transaction, self->output.path,
                                                  report.leaky, &unsaved) != BSP_OK ||
                             tool_commit(&self->transaction, &unsaved) != BSP_OK))
            tool_report(self->output.path, "error", &unsaved);
        return BSP_BAD_INPUT;
    }
    print_report(self->answers, arena, &bsp_editor_objects(self->editor)->tables, &report);
    self->changed = true;
    self->full_build |= report.full_build;
    self->dropped_pvs |= report.dropped_pvs;
    return BSP_OK;
}

static bsp_status follow_lines(run *self, bsp_arena *arena, bsp_error *err)
{
    bsp_arena *const line_arena = bsp_arena_child(arena);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    uint32_t number = 1;
    for (tool_line line = {0}; tool_read_line(line_arena, &line); number++) {
        bsp_error cause;
        if (follow_line(self, arena, line.items, line.count, &cause) != BSP_OK)
            return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){"<stdin>", number}, "%s",
                            cause.message);
        bsp_arena_rewind(arena, mark);
        if (fflush(stdout) != 0 || ferror(stdout)) {
            clearerr(stdout); /* Or tool_finish would say it again. */
            return bsp_fail_errno(err, spec.name, "write the standard output");
        }
    }
    return feof(stdin) ? BSP_OK : bsp_fail_errno(err, spec.name, "read the standard input");
}

static bsp_status save(run *self, bsp_arena *arena, const bsp_editor_options *options,
                       bsp_error *err)
{
    bsp_transaction *const transaction = &self->transaction;
    bsp_level level;
    bsp_status status = bsp_editor_level(self->editor, arena, &level, err);
    if (status == BSP_OK)
        status =
            bsp_transaction_add_level(transaction, &self->output, &level, options->workers, err);
    if (status == BSP_OK && self->full_build)
        status = bsp_update_pointfile(transaction, self->output.path, &level, err);
    if (status == BSP_OK)
        status = tool_commit(transaction, err);
    if (status == BSP_OK && self->dropped_pvs)
        bsp_warn(&options->warnings, (bsp_place){self->output.path, 0},
                 "the structure changed, so the PVS was dropped; run bsp-vis again");
    return status;
}

static bsp_status edit_file(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    const tool_call *const call = context;
    tool_warnings log;
    const bsp_editor_options options = {
        .workers = call->workers, .warnings = tool_warnings_start(&log, arena, input, call->quiet)};
    run self = {.transaction = {.arena = arena, .force = call->force},
                .output = call->output ? (bsp_output){call->output, BSP_FILE_BSPZ, BSP_OUTPUT_NAMED}
                                       : (bsp_output){input, BSP_FILE_BSPZ, BSP_OUTPUT_RENAMED},
                .answers = call->results};
    bsp_level level;
    bsp_transaction_rewrites(&self.transaction, input);
    bsp_status status = bsp_transaction_load(&self.transaction, input, call->workers, &level, err);
    if (status == BSP_OK)
        status = bsp_transaction_check(&self.transaction, &self.output, err);
    if (status == BSP_OK)
        status = bsp_editor_open(arena, &level, &options, &self.editor, err);
    if (status == BSP_OK)
        status = follow_lines(&self, bsp_arena_child(arena), err);
    if (status == BSP_OK && (self.changed || call->output))
        status = save(&self, arena, &options, err);
    tool_warnings_finish(&log);
    return status;
}

int main(int argc, char **argv)
{
    tool_call call = tool_start(&spec, NULL, argc, argv);
    return tool_finish(tool_run_each(&call, edit_file, &call));
}
