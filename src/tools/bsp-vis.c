/* bsp-vis: the potentially visible set of a level or a portal file. */
#include <stdio.h>

#include "common/base/file.h"
#include "common/base/json.h"
#include "common/base/text.h"
#include "common/level/pvs.h"
#include "common/level/storage.h"
#include "formats/prt.h"
#include "tools/cli/save.h"
#include "tools/cli/tool.h"
#include "tools/quake/revis.h"
#include "tools/vis/run.h"
#include "vis/picture.h"

enum { FAST = TOOL_FIRST_CODE, MATRIX, OPAQUE_LIQUIDS, PORTABLE, SAVE_EVERY };

typedef struct settings {
    tool_call call;
    tool_vis_options vis;
    const char *matrix; /* Or NULL. */
} settings;

static const struct option options[] = {
    {"fast", no_argument, NULL, FAST},
    {"matrix", required_argument, NULL, MATRIX},
    {"opaque-liquids", no_argument, NULL, OPAQUE_LIQUIDS},
    {"portable", no_argument, NULL, PORTABLE},
    {"save-every", required_argument, NULL, SAVE_EVERY},
    {0},
};

static void take_option(void *context, int code, const char *argument)
{
    const double longest_interval = 1e9;
    settings *const self = context;
    switch (code) {
    case FAST:
        self->vis.solver.fast = true;
        break;
    case MATRIX:
        self->matrix = argument;
        break;
    case OPAQUE_LIQUIDS:
        self->vis.opaque_liquids = true;
        break;
    case PORTABLE:
        self->vis.solver.portable = true;
        break;
    default:
        self->vis.save_interval = tool_number("--save-every", argument, 0, longest_interval);
    }
}

static const tool_spec spec = {
    .name = "bsp-vis",
    .usage = "FILE",
    .help = "Work out which clusters of a .bspz, .bsp or .prt file may see each other.\n\n"
            "      --fast              settle for a looser set\n"
            "      --matrix=FILE       also draw the result as a PBM picture\n"
            "      --opaque-liquids    let no sight through the surface of a liquid\n"
            "      --portable          do without AVX2; the result is the same\n"
            "      --save-every=SECS   how often to save a state to resume from (default 30)\n",
    .example = "  bsp-vis e1m1.bspz\n  bsp-vis e1m1.prt --matrix e1m1.pbm\n",
    .common = TOOL_OUTPUT | TOOL_JOBS | TOOL_QUIET | TOOL_JSON,
    .output_help = "the level to write (default: FILE); for a .prt, the picture",
    .options = options,
    .take_option = take_option,
};

typedef struct result {
    const char *name; /* Of the main output, or of the input if there is none. */
    uint32_t clusters, portals;
    bsp_buffer rows;
} result;

static bsp_status save_picture(bsp_arena *arena, const char *path, const result *done,
                               bsp_error *err)
{
    return tool_save(arena, path, bsp_vis_picture(arena, done->rows.items, done->clusters), err);
}

static bsp_status solve_portal_file(const settings *self, bsp_arena *arena, const char *input,
                                    result *done, bsp_error *err)
{
    const char *const output = self->call.output;
    if (output && bsp_path_has_extension(output, ".bspz"))
        tool_wrong_call("a portal file gives only a picture, which will not be written to a .bspz");
    if (output)
        tool_refuse_overwriting(input, output);
    bsp_bytes text;
    bsp_prt prt;
    bsp_status status = bsp_file_read(arena, input, &text, err);
    if (status == BSP_OK)
        status = bsp_prt_read(arena, text, &prt, err);
    if (status != BSP_OK)
        return status;
    const char *const picture = output ? output : self->matrix;
    *done =
        (result){picture ? picture : input, prt.graph.cluster_count, prt.graph.portals.count, {0}};
    done->rows = tool_vis_graph(arena, &prt.graph, done->name, &self->vis);
    return output ? save_picture(arena, output, done, err) : BSP_OK;
}

static bsp_status solve_bsp(const settings *self, bsp_arena *arena, const char *input, result *done,
                            bsp_error *err)
{
    const char *const output = self->call.output ? self->call.output : input;
    tool_revised revised = {0};
    const bsp_status status = tool_revis(arena, input, output, &self->vis, 0, &revised, err);
    *done = (result){output, revised.clusters, revised.portals, revised.rows};
    return status;
}

static bsp_status solve_level(const settings *self, bsp_arena *arena, const char *input,
                              result *done, bsp_error *err)
{
    const char *const output = self->call.output ? self->call.output : input;
    bsp_level level;
    bsp_status status = bsp_level_load(arena, input, self->call.workers, &level, err);
    if (status == BSP_OK)
        status = tool_vis_level(arena, &level, output, &self->vis, err);
    if (status != BSP_OK)
        return status;
    *done = (result){output, level.clusters.count, level.portals.count, level.pvs};
    return tool_save_level(arena, output, &level, self->call.workers, err);
}

static void print_result(bsp_arena *arena, const tool_call *call, const char *input,
                         const result *done)
{
    const uint64_t pairs = bsp_pvs_count_pairs(&done->rows, done->clusters);
    if (call->json)
        puts(bsp_json_text(
            arena,
            bsp_json_own(arena, json_pack("{ss sI sI sI}", "input", bsp_text_utf8(arena, input),
                                          "clusters", (json_int_t)done->clusters, "portals",
                                          (json_int_t)done->portals, "visible_pairs",
                                          (json_int_t)pairs))));
    else if (!call->quiet)
        printf("%s: %u clusters, %u portals; a cluster sees %.1f on average\n",
               bsp_text_printable(arena, input), done->clusters, done->portals,
               (double)pairs / BSP_MAX(done->clusters, 1));
}

static bsp_status solve(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    const settings *const self = context;
    if (self->matrix)
        tool_refuse_overwriting(input, self->matrix);
    result done = {0};
    const bool is_bsp = bsp_path_has_extension(input, ".bsp");
    const bool is_prt = bsp_path_has_extension(input, ".prt");
    if (self->vis.opaque_liquids && (is_bsp || is_prt))
        tool_wrong_call("a portal file does not say where liquids are");
    bsp_status status = is_bsp   ? solve_bsp(self, arena, input, &done, err)
                        : is_prt ? solve_portal_file(self, arena, input, &done, err)
                                 : solve_level(self, arena, input, &done, err);
    if (status == BSP_OK && self->matrix)
        status = save_picture(arena, self->matrix, &done, err);
    if (status != BSP_OK)
        return status;
    tool_vis_forget(arena, done.name);
    print_result(arena, &self->call, input, &done);
    return BSP_OK;
}

int main(int argc, char **argv)
{
    settings self = {.vis = tool_vis_defaults()};
    self.call = tool_start(&spec, &self, argc, argv);
    if (self.matrix && bsp_path_has_extension(self.matrix, ".bspz"))
        tool_wrong_call("a picture is not a level: it will not be written to a .bspz");
    self.vis.solver.workers = self.call.workers;
    self.vis.quiet = self.call.quiet;
    return tool_finish(tool_run_each(&self.call, solve, &self));
}
