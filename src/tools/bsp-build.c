/* bsp-build: level sources into .bspz files. */
#include <stdlib.h>
#include <string.h>

#include "common/scene/mobility.h"
#include "tools/cli/export.h"
#include "tools/compile/batch.h"
#include "tools/compile/meshes.h"

enum {
    TREE = TOOL_FIRST_CODE,
    SPLITTER,
    BALANCE,
    ALLOW_LEAK,
    VIS,
    MOBILITY,
    HELPER,
    UP,
    LEVEL,
    WELD,
    CRACK,
    DEPFILE
};

static const struct option options[] = {
    {"tree", required_argument, NULL, TREE},
    {"splitter", required_argument, NULL, SPLITTER},
    {"balance", required_argument, NULL, BALANCE},
    {"allow-leak", no_argument, NULL, ALLOW_LEAK},
    {"vis", no_argument, NULL, VIS},
    {"mobility", required_argument, NULL, MOBILITY},
    {"helper-material", required_argument, NULL, HELPER},
    {"up", required_argument, NULL, UP},
    {"level", required_argument, NULL, LEVEL},
    {"weld", required_argument, NULL, WELD},
    {"crack", required_argument, NULL, CRACK},
    {"depfile", required_argument, NULL, DEPFILE},
    TOOL_MESH_OPTIONS,
    TOOL_EXPORT_OPTIONS,
    {0},
};

static void add_mobility(tool_batch *batch, const char *argument)
{
    bsp_overrides *const overrides = &batch->options.import.overrides;
    const char *const sign = strrchr(argument, '=');
    if (!sign || sign == argument)
        tool_wrong_call("--mobility takes NAME=N, not '%s'", argument);
    overrides->mobilities = batch->mobilities;
    batch->mobilities[overrides->mobility_count++] =
        (bsp_named_mobility){argument, (size_t)(sign - argument),
                             tool_whole_number("--mobility", sign + 1, 0, BSP_MOST_MOBILITY)};
}

static void take_option(void *settings, int code, const char *argument)
{
    static const char *const up_axes[] = {"y", "z"};
    const double most_tolerance = 4;
    tool_batch *const batch = settings;
    bsp_build_options *const build = &batch->options.build;
    bsp_import_options *const import = &batch->options.import;
    switch (code) {
    case TREE:
        build->tree =
            tool_choice("--tree", argument, bsp_tree_kind_names, BSP_COUNT_OF(bsp_tree_kind_names));
        break;
    case SPLITTER:
        build->splitter = tool_choice("--splitter", argument, bsp_splitter_rule_names,
                                      BSP_COUNT_OF(bsp_splitter_rule_names));
        break;
    case BALANCE:
        build->balance = tool_number("--balance", argument, 0, 1);
        break;
    case ALLOW_LEAK:
        build->allow_leak = true;
        break;
    case VIS:
        batch->vis = true;
        break;
    case MOBILITY:
        add_mobility(batch, argument);
        break;
    case HELPER:
        import->overrides.helper_material = argument;
        break;
    case UP:
        import->up = BSP_UP_Y + tool_choice("--up", argument, up_axes, BSP_COUNT_OF(up_axes));
        break;
    case LEVEL:
        import->level = argument;
        break;
    case WELD:
        import->finish.weld = tool_number("--weld", argument, 0, most_tolerance);
        break;
    case CRACK:
        import->finish.crack = tool_number("--crack", argument, 0, most_tolerance);
        break;
    case DEPFILE:
        batch->depfile = argument;
        break;
    default:
        if (code >= TOOL_WAD_PATH)
            tool_take_export_option(&batch->export, code, argument);
        else
            tool_take_mesh_option(&batch->options, code, argument);
    }
}

static const tool_spec spec = {
    .name = "bsp-build",
    .usage = "INPUT...",
    .help = "Compile each .map, .obj, .gltf, .glb or .json file, or a level of a .wad, into\n"
            "a BSP tree with portals.\n\n"
            "      --tree=KIND         solid (default) or sector\n"
            "      --splitter=RULE     auto (default), weights or first\n"
            "      --balance=B         for auto: 0 for fewest splits, 1 for least depth\n"
            "      --allow-leak        write a leaking map anyway, unfilled\n"
            "      --vis               add the PVS too, as bsp-vis does\n"
            "      --mobility=NAME=N   how readily an object moves, for bsp-edit (default 0)\n"
            "      --helper-material=M polygons of a mesh that are only splitters\n"
            "      --up=AXIS           which way is up in an OBJ file: y (default) or z\n"
            "      --level=NAME        only this level of a WAD\n"
            "      --weld=DISTANCE     how far an off-grid face may move (default 0.1)\n"
            "      --crack=WIDTH       close leaks narrower than this (default 0.2)\n"
            "      --depfile=FILE      list the files read, for make and ninja\n" TOOL_MESH_HELP
                TOOL_EXPORT_HELP,
    .example = "  bsp-build e1m1.map\n  bsp-build maps/*.map -o compiled/\n",
    .common = TOOL_OUTPUT | TOOL_JOBS | TOOL_QUIET | TOOL_JSON,
    .output_help = "the file or folder to write (default: INPUT as .bspz)",
    .many_inputs = true,
    .options = options,
    .take_option = take_option,
};

int main(int argc, char **argv)
{
    tool_batch batch = {.options = bsp_compile_defaults()};
    batch.mobilities = calloc((size_t)argc, sizeof *batch.mobilities);
    if (!batch.mobilities)
        return BSP_SYSTEM_FAILURE;
    batch.call = tool_start(&spec, &batch, argc, argv);
    const bsp_status status = tool_run(tool_run_batch, &batch, spec.name);
    free(batch.mobilities);
    return tool_finish(status);
}
