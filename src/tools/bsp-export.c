/* bsp-export: .bspz files into other programs' formats. */
#include "common/level/storage.h"
#include "tools/cli/export.h"
#include "tools/cli/tool.h"
#include "tools/cli/warnings.h"

enum { OPAQUE_LIQUIDS = TOOL_FIRST_CODE, SHAPES, MODEL, TEXTURE_SIZE };

typedef struct settings {
    tool_call call;
    bsp_export_options options;
} settings;

static const struct option options[] = {
    TOOL_EXPORT_OPTIONS,
    {"opaque-liquids", no_argument, NULL, OPAQUE_LIQUIDS},
    {"shapes", required_argument, NULL, SHAPES},
    {"model", required_argument, NULL, MODEL},
    {"texture-size", required_argument, NULL, TEXTURE_SIZE},
    {0},
};

static void take_option(void *context, int code, const char *argument)
{
    settings *const self = context;
    switch (code) {
    case OPAQUE_LIQUIDS:
        self->options.quake.opaque_liquids = true;
        break;
    case SHAPES:
        self->options.mesh.shapes =
            tool_choice("--shapes", argument, bsp_mesh_shapes_names, BSP_MESH_SHAPES_COUNT);
        break;
    case MODEL:
        self->options.mesh.model = tool_whole_number("--model", argument, 0, INT32_MAX);
        break;
    case TEXTURE_SIZE:
        self->options.mesh.texture_size =
            tool_whole_number("--texture-size", argument, 1, INT32_MAX);
        break;
    default:
        tool_take_export_option(&self->options, code, argument);
    }
}

static const tool_spec spec = {
    .name = "bsp-export",
    .usage = "FILE -o OUTPUT",
    .help = "Write a compiled level in the format that the output's extension "
            "names.\n\n" TOOL_EXPORT_HELP
            "      --opaque-liquids    for a .prt: no portals in the surfaces of liquids\n"
            "      --shapes=WHAT       for .obj or .glb: surface, sectors, solids or portals\n"
            "      --model=N           for those: a brush entity's model, not the world\n"
            "      --texture-size=N    for those: texels in a map's textures (default 64)\n",
    .example = "  bsp-export e1m1.bspz -o e1m1.bsp\n",
    .common = TOOL_OUTPUT | TOOL_JOBS | TOOL_QUIET,
    .output_help = "the file to write",
    .options = options,
    .take_option = take_option,
};

static bsp_status export_level(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    const char *const output = self->call.output;
    if (!output || !bsp_export_writer_for(output))
        tool_wrong_call("-o must name a file that ends in one of %s", bsp_export_extensions(arena));
    tool_refuse_overwriting(input, output);

    bsp_level level;
    bsp_status status = bsp_level_load(arena, input, self->call.workers, &level, err);
    if (status != BSP_OK)
        return status;
    tool_warnings log;
    self->options.input = input;
    self->options.workers = self->call.workers;
    self->options.warnings = tool_warnings_start(&log, arena, input, self->call.quiet);
    status = tool_export(arena, output, &level, &self->options, err);
    tool_warnings_finish(&log);
    return status;
}

int main(int argc, char **argv)
{
    settings self = {0};
    self.call = tool_start(&spec, &self, argc, argv);
    return tool_finish(tool_run_each(&self.call, export_level, &self));
}
