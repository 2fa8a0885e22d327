/* bsp-export: .bspz files into other programs' formats. */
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
    tool_declare_export_options(options, &((settings *)context)->export);
}

static const tool_spec spec = {
    .name = "bsp-export",
    .usage = "FILE -o OUTPUT",
    .help = "Write a compiled level in the format that the output's extension names.",
    .example = "  bsp-export e1m1.bspz -o e1m1.bsp\n",
    .common = TOOL_JOBS | TOOL_QUIET,
    .output_help = "the file to write",
    .declare = declare,
};

static bsp_status export_level(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    bsp_transaction transaction = {.arena = arena, .force = self->call.force};
    bsp_level level;
    bsp_status status = bsp_transaction_load(&transaction, input, self->call.workers, &level, err);
    if (status == BSP_OK)
        status = bsp_check_level_output(&transaction, &self->output, err);
    if (status != BSP_OK)
        return status;

    tool_warnings log;
    bsp_export_options *const options = &self->export.options;
    options->input = input;
    options->workers = self->call.workers;
    options->warnings = tool_warnings_start(&log, arena, input, self->call.quiet);
    status = bsp_add_level(&transaction, &self->output, &level, options, err);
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
    return tool_finish(tool_run_each(&self.call, export_level, &self));
}
