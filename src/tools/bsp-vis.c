/* bsp-vis: the potentially visible set of a level or a portal file. */
#include "common/base/json.h"
#include "common/base/text.h"
#include "common/level/pvs.h"
#include "formats/prt.h"
#include "pipeline/compile.h"
#include "tools/cli/commit.h"
#include "tools/cli/tool.h"
#include "tools/quake/revis.h"
#include "tools/vis/run.h"
#include "vis/picture.h"

typedef struct settings {
    tool_call call;
    bsp_pvs_options pvs;
    tool_vis_run run;
    const char *matrix; /* Or NULL. */
} settings;

static void declare(tool_options *options, void *context)
{
    const double longest_interval = 1e9;
    settings *const self = context;
    tool_add(options, "fast", tool_switch(&self->pvs.solver.fast), "settle for a looser set");
    tool_add(options, "thorough", tool_switch(&self->pvs.solver.thorough),
             "take as long as a tight set needs");
    tool_add(options, "matrix=FILE", tool_text(&self->matrix),
             "also draw the result as a PBM picture");
    tool_add(options, "opaque-liquids", tool_switch(&self->pvs.opaque_liquids),
             "let no sight through the surface of a liquid");
    tool_add(options, "portable", tool_switch(&self->pvs.solver.portable),
             "do without AVX2; the result is the same");
    tool_add(options, "save-every=SECS", tool_number(&self->run.save_interval, 0, longest_interval),
             "how often to save a state to resume from (default 30)");
}

static const tool_spec spec = {
    .name = "bsp-vis",
    .usage = "FILE",
    .help = "Work out which clusters of a .bspz, .bsp or .prt file may see each other.",
    .example = "  bsp-vis e1m1.bspz\n  bsp-vis e1m1.prt --matrix e1m1.pbm\n",
    .common = TOOL_JOBS | TOOL_QUIET | TOOL_JSON,
    .output_help = "the level to write (default: FILE); for a .prt, the picture",
    .declare = declare,
};

static bsp_output picture_at(const char *path)
{
    return (bsp_output){path, BSP_FILE_PBM, BSP_OUTPUT_NAMED};
}

static bsp_status add_picture(bsp_transaction *transaction, const char *path,
                              const tool_vis_result *done, bsp_error *err)
{
    const bsp_output picture = picture_at(path);
    return bsp_transaction_add(
        transaction, &picture,
        bsp_vis_picture(transaction->arena, done->rows.items, done->clusters), err);
}

static bsp_status solve_portal_file(const settings *self, bsp_transaction *transaction,
                                    const char *input, tool_vis_result *done, bsp_error *err)
{
    bsp_arena *const arena = transaction->arena;
    const bsp_output picture = picture_at(self->call.output);
    bsp_bytes text;
    bsp_prt prt;
    bsp_status status = picture.path ? bsp_transaction_check(transaction, &picture, err) : BSP_OK;
    if (status == BSP_OK)
        status = bsp_file_read(arena, input, &text, err);
    if (status == BSP_OK)
        status = bsp_prt_read(arena, text, &prt, err);
    if (status != BSP_OK)
        return status;
    *done = (tool_vis_result){prt.graph.cluster_count, prt.graph.portals.count,
                              tool_vis_solve(&self->run, arena, &prt.graph, &self->pvs.solver)};
    return picture.path ? add_picture(transaction, picture.path, done, err) : BSP_OK;
}

/* The name of the input says nothing new, so it need not suit the kind. */
static bsp_output level_output(const settings *self, bsp_file_kind kind)
{
    return (bsp_output){self->run.output, kind,
                        self->call.output ? BSP_OUTPUT_NAMED : BSP_OUTPUT_RENAMED};
}

static bsp_status solve_level(const settings *self, bsp_transaction *transaction, const char *input,
                              tool_vis_result *done, bsp_error *err)
{
    const bsp_output output = level_output(self, BSP_FILE_BSPZ);
    bsp_level *const level = BSP_NEW(transaction->arena, bsp_level, 1);
    bsp_transaction_rewrites(transaction, input);
    bsp_status status = bsp_transaction_load(transaction, input, self->call.workers, level, err);
    if (status == BSP_OK)
        status = bsp_transaction_check(transaction, &output, err);
    if (status == BSP_OK)
        status = bsp_add_pvs(transaction->arena, &self->pvs, level, err);
    if (status != BSP_OK)
        return status;
    *done = (tool_vis_result){level->clusters.count, level->portals.count, level->pvs};
    return bsp_transaction_add_level(transaction, &output, level, self->call.workers, err);
}

static void print_result(bsp_arena *arena, const settings *self, const char *input,
                         const tool_vis_result *done)
{
    FILE *const out =
        self->matrix && tool_is_stdout(arena, self->matrix) ? stderr : self->call.results;
    const uint64_t pairs = bsp_pvs_count_pairs(&done->rows, done->clusters);
    if (self->call.json) {
        const json_t *const line = bsp_json_own(
            arena, json_pack("{ss sI sI sI}", "input", bsp_text_utf8(arena, input), "clusters",
                             (json_int_t)done->clusters, "portals", (json_int_t)done->portals,
                             "visible_pairs", (json_int_t)pairs));
        fprintf(out, "%s\n", bsp_json_text(arena, line));
    } else if (!self->call.quiet) {
        fprintf(out, "%s: %s\n", bsp_text_printable(arena, input), tool_vis_summary(arena, done));
    }
}

static bsp_status solve(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    const bsp_file_kind kind = bsp_file_kind_by_name(input);
    if (self->pvs.opaque_liquids && (kind == BSP_FILE_BSP || kind == BSP_FILE_PRT))
        tool_wrong_call("a portal file does not say where liquids are");
    const char *const unless_named = kind == BSP_FILE_PRT && self->matrix ? self->matrix : input;
    self->run.output = self->call.output ? self->call.output : unless_named;

    bsp_transaction transaction = {.arena = arena, .force = self->call.force};
    bsp_transaction_reads(&transaction, input);
    const bsp_output matrix = picture_at(self->matrix);
    const bsp_output bsp = level_output(self, BSP_FILE_BSP);
    tool_vis_result done = {0};
    bsp_status status = self->matrix ? bsp_transaction_check(&transaction, &matrix, err) : BSP_OK;
    if (status != BSP_OK)
        return status;
    if (kind == BSP_FILE_BSP)
        status = tool_revis(&transaction, input, &bsp, &self->pvs, 0, &done, err);
    else if (kind == BSP_FILE_PRT)
        status = solve_portal_file(self, &transaction, input, &done, err);
    else
        status = solve_level(self, &transaction, input, &done, err);
    if (status == BSP_OK && self->matrix)
        status = add_picture(&transaction, self->matrix, &done, err);
    if (status != BSP_OK)
        return status;
    tool_vis_remove_state(&transaction, self->run.output);
    status = tool_commit(&transaction, err);
    if (status == BSP_OK)
        print_result(arena, self, input, &done);
    return status;
}

int main(int argc, char **argv)
{
    settings self = {.run = tool_vis_defaults(NULL)};
    self.call = tool_start(&spec, &self, argc, argv);
    self.pvs.solver.workers = self.call.workers;
    self.pvs.driver = tool_vis_driver(&self.run);
    self.run.quiet = self.call.quiet;
    return tool_finish(tool_run_each(&self.call, solve, &self));
}
