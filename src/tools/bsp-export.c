/* bsp-export: .bspz files into other programs' formats, and a .bsp's textures into a WAD. */
#include "common/base/file.h"
#include "pipeline/export_textures.h"
#include "tools/cli/commit.h"
#include "tools/cli/export.h"
#include "tools/cli/warnings.h"

typedef struct settings {
    tool_call call;
    tool_export_settings export;
    bsp_output output;
} settings;

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    tool_declare_export_options(options, &self->export);
    options->scope = (tool_scope){"a .glb as output", .outputs = BSP_KIND_BIT(BSP_FILE_GLB)};
    tool_add(options, "source=FILE", tool_text(&self->export.options.mesh.source),
             "what the level was compiled from, to keep its looks");
}

static const tool_spec spec = {
    .name = "bsp-export",
    .usage = "FILE -o OUTPUT",
    .help = "Write a compiled level in the format that the output's extension names, or the\n"
            "textures of a .bsp as a WAD.",
    .example = "  bsp-export e1m1.bspz -o e1m1.bsp\n  bsp-export e1m1.bsp -o textures.wad\n",
    .common = TOOL_JOBS | TOOL_QUIET,
    .output_help = "the file to write",
    .declare = declare,
};

static bsp_status export_textures(const settings *self, bsp_transaction *transaction, bsp_bytes bsp,
                                  bsp_error *err)
{
    if (self->output.kind != BSP_FILE_WAD)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "from a .bsp only the textures can be exported, to a .wad");
    const bsp_output output = {self->output.path, BSP_FILE_TEXTURE_WAD, self->output.role};
    return bsp_add_texture_wad(transaction, &output, bsp, &self->export.options.warnings, err);
}

/* The transaction keeps the level, to protect its source. */
static bsp_status export_level(const settings *self, bsp_transaction *transaction, bsp_bytes bspz,
                               bsp_error *err)
{
    bsp_level *const level = BSP_NEW(transaction->arena, bsp_level, 1);
    bsp_status status = bsp_level_decode(transaction->arena, bspz, self->call.workers, level, err);
    if (status != BSP_OK)
        return status;
    transaction->level = level;
    transaction->level_path = self->export.options.input;
    status = bsp_check_level_output(transaction, &self->output, err);
    return status == BSP_OK
               ? bsp_add_level(transaction, &self->output, level, &self->export.options, err)
               : status;
}

static bsp_status export_file(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    bsp_transaction transaction = {.arena = arena, .force = self->call.force};
    bsp_transaction_reads(&transaction, input);
    bsp_bytes bytes;
    bsp_status status = bsp_file_read(arena, input, &bytes, err);
    if (status != BSP_OK)
        return status;

    tool_warnings log;
    bsp_export_options *const options = &self->export.options;
    options->input = input;
    options->workers = self->call.workers;
    options->warnings = tool_warnings_start(&log, arena, input, self->call.quiet);
    status = bsp_file_kind_by_contents(bytes) == BSP_FILE_BSP
                 ? export_textures(self, &transaction, bytes, err)
                 : export_level(self, &transaction, bytes, err);
    tool_warnings_finish(&log);
    return status == BSP_OK ? tool_commit(&transaction, err) : status;
}

int main(int argc, char **argv)
{
    settings self = {0};
    self.call = tool_start(&spec, &self, argc, argv);
    if (self.call.output)
        self.output = tool_named_level_output(&self.export, self.call.output, BSP_FILE_UNKNOWN);
    if (self.output.kind == BSP_FILE_UNKNOWN ||
        (self.output.kind == BSP_FILE_BSPZ && self.export.format == BSP_FILE_UNKNOWN))
        tool_wrong_call("-o must name a file that ends in one of .bsp, .glb, .obj, .prt, .wad, "
                        "unless --format gives its kind");
    tool_use_options(self.call.options, BSP_FILE_BSPZ, self.output.kind);
    tool_report_unused(&self.call);
    return tool_finish(tool_run_each(&self.call, export_file, &self));
}
