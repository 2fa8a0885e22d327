/* bsp-verify: checks a .bspz, a .bsp or the levels of a WAD, alone or against the source. */
#include "common/base/file.h"
#include "common/level/meta.h"
#include "common/level/storage.h"
#include "formats/bsp/layout.h"
#include "formats/source.h"
#include "pipeline/explorer.h"
#include "tools/cli/commit.h"
#include "tools/cli/inspect.h"
#include "tools/verify/report.h"
#include "verify/bsp/verify.h"
#include "verify/doom/verify.h"
#include "verify/freshness.h"
#include "verify/verify.h"

typedef struct settings {
    tool_call call;
    bsp_verify_options verify;
    const char *source;
    bsp_import_options import;
} settings;

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    tool_add(options, "sight-lines=N", tool_whole_number(&self->verify.sight_lines, 0, UINT32_MAX),
             "test a PVS or a REJECT with N lines (default 100000)");
    options->scope = (tool_scope){"a .bsp or a .bspz", .inputs = BSP_KIND_BIT(BSP_FILE_BSP) |
                                                                 BSP_KIND_BIT(BSP_FILE_BSPZ)};
    tool_add(options, "source=FILE", tool_text(&self->source),
             "check a .bsp against this map; for a .bspz,\ntell whether this source has changed");
    options->scope = (tool_scope){"a .wad", .inputs = BSP_KIND_BIT(BSP_FILE_WAD)};
    tool_add(options, "level=NAME", tool_text(&self->import.level), "check only this level");
}

static const tool_spec spec = {
    .name = "bsp-verify",
    .usage = "FILE...",
    .help = "Check each .bspz, .bsp or Doom .wad, and say what was proved.",
    .example = "  bsp-verify maps/*.bspz\n"
               "  bsp-verify e1m1.bsp --source e1m1.map\n",
    .common = TOOL_JOBS | TOOL_QUIET | TOOL_JSON,
    .output_help = "also write an HTML page that shows the findings in 3D",
    .many_inputs = true,
    .declare = declare,
};

static bsp_status verify_level(const settings *self, bsp_arena *arena, bsp_bytes contents,
                               tool_verified *out, bsp_error *err)
{
    bsp_level level;
    const bsp_status status = bsp_level_decode(arena, contents, self->verify.workers, &level, err);
    if (status != BSP_OK)
        return status;
    out->verdict =
        bsp_verify_sampling(arena, &level, self->verify.workers, self->verify.sight_lines);
    if (!self->source) {
        out->source = bsp_level_source_name(arena, &level);
        return BSP_OK;
    }
    return bsp_verify_freshness(arena, &level, self->source, &out->verdict, err);
}

static bsp_status read_map(const settings *self, bsp_arena *arena, bsp_quake_dialect dialect,
                           bsp_scene *scene, bsp_error *err)
{
    if (bsp_file_kind_by_name(self->source) != BSP_FILE_MAP)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "the source of a .bsp must be a .map");
    bsp_import_options import = self->import;
    import.finish.workers = self->verify.workers;
    /* A map for any game can be compiled to Quake's format. */
    if (bsp_quake_game(dialect) != BSP_GAME_QUAKE)
        import.map.game = bsp_quake_game(dialect);
    bsp_source source;
    const bsp_status status = bsp_import(arena, self->source, &import, scene, &source, err);
    if (status != BSP_OK && !err->file[0])
        snprintf(err->file, sizeof err->file, "%s", self->source);
    return status;
}

static bsp_status verify_bsp(const settings *self, bsp_arena *arena, bsp_bytes contents,
                             tool_verified *out, bsp_error *err)
{
    bsp_quake_file file;
    bsp_scene scene;
    bsp_status status = bsp_quake_decode(arena, contents, &file, err);
    if (status == BSP_OK && self->source)
        status = read_map(self, arena, file.dialect, &scene, err);
    if (status == BSP_OK)
        out->verdict = bsp_verify_quake(arena, &file, self->source ? &scene : NULL, &self->verify);
    return status;
}

static bsp_status verify_quake3(const settings *self, bsp_arena *arena, bsp_bytes contents,
                                tool_verified *out, bsp_error *err)
{
    if (self->source)
        return bsp_fail(
            err, BSP_BAD_CALL, BSP_NOWHERE,
            "a Quake 3 .bsp cannot be checked against its source, which depends on shader scripts");
    bsp_quake3_file file;
    const bsp_status status = bsp_quake3_read(arena, contents, &file, err);
    if (status == BSP_OK)
        out->verdict = bsp_verify_quake3(arena, &file, &self->verify);
    return status;
}

static bsp_status verify_wad(const settings *self, bsp_arena *arena, bsp_bytes contents,
                             tool_verified *out, bsp_error *err)
{
    bsp_doom_wad wad;
    uint32_t only = BSP_NONE;
    bsp_status status = bsp_doom_wad_open(arena, contents, &wad, err);
    if (status == BSP_OK && self->import.level)
        status = bsp_doom_wad_find_level(&wad, self->import.level, &only, err);
    if (status == BSP_OK)
        out->verdict = bsp_verify_wad(arena, &wad, only, &self->verify);
    return status;
}

static bsp_status verify_bytes(const settings *self, bsp_arena *arena, bsp_bytes contents,
                               tool_verified *out, bsp_error *err)
{
    /* The name decides only which reader is to say what is wrong with unknown contents. */
    bsp_file_kind kind = bsp_file_kind_by_contents(contents);
    if (kind != BSP_FILE_BSPZ && kind != BSP_FILE_BSP && kind != BSP_FILE_WAD)
        kind = bsp_file_kind_by_name(out->input);
    tool_use_options(self->call.options, kind, BSP_FILE_UNKNOWN);
    if (bsp_quake3_recognises(contents))
        return verify_quake3(self, arena, contents, out, err);
    if (kind == BSP_FILE_BSP)
        return verify_bsp(self, arena, contents, out, err);
    return (kind == BSP_FILE_WAD ? verify_wad : verify_level)(self, arena, contents, out, err);
}

static bsp_status write_page(const settings *self, bsp_arena *arena, const tool_verified *verified,
                             bsp_error *err)
{
    const bsp_output output = {self->call.output, BSP_FILE_HTML, BSP_OUTPUT_NAMED};
    const bsp_open_options open = {.level = self->import.level, .workers = self->call.workers};
    bsp_transaction transaction = {.arena = arena, .force = self->call.force};
    if (self->source)
        bsp_transaction_reads(&transaction, self->source);
    bsp_inspected file;
    const bsp_status status = tool_open(&transaction, verified->input, &open, &file, err);
    if (status != BSP_OK)
        return status;
    const bsp_explorer_request request = {
        verified->input, &file, tool_findings_for_page(arena, verified), self->call.workers};
    return tool_commit_file(&transaction, &output, bsp_explore(arena, &request), err);
}

static bsp_status verify_input(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    const settings *const self = context;
    tool_verified verified = {input, .source = self->source};
    bsp_bytes contents;
    bsp_status status = bsp_file_read(arena, input, &contents, err);
    if (status == BSP_OK)
        status = verify_bytes(self, arena, contents, &verified, err);
    if (status != BSP_OK) {
        if (self->call.json)
            tool_print_unverified(arena, input, err);
        return status;
    }
    tool_print_verdict(arena, &self->call, &verified);
    if (self->call.output && (status = write_page(self, arena, &verified, err)) != BSP_OK)
        return status;
    return verified.verdict.total == 0 ? BSP_OK : BSP_BAD_INPUT;
}

int main(int argc, char **argv)
{
    settings self = {.verify.sight_lines = BSP_DEFAULT_SIGHT_LINES,
                     .import = bsp_import_defaults()};
    self.call = tool_start(&spec, &self, argc, argv);
    if (self.call.output && self.call.input_count > 1)
        tool_wrong_call("-o takes one input, since a page shows one level");
    self.verify.workers = self.call.workers;
    const bsp_status status = tool_run_each(&self.call, verify_input, &self);
    tool_report_unused(&self.call);
    return tool_finish(status);
}
