/* bsp-build: level sources into .bspz files, or straight into an engine's format. */
#include <string.h>

#include "common/scene/mobility.h"
#include "tools/compile/batch.h"
#include "tools/compile/map_options.h"
#include "tools/light/flags.h"

enum {
    MAPS = BSP_KIND_BIT(BSP_FILE_MAP),
    MESHES = BSP_KIND_BIT(BSP_FILE_OBJ) | BSP_KIND_BIT(BSP_FILE_GLTF) | BSP_KIND_BIT(BSP_FILE_GLB)
};

/* The lists that repeated options add to. */
typedef struct settings {
    tool_batch batch;
    BSP_ARRAY(bsp_named_mobility) mobilities;
    BSP_ARRAY(bsp_detail_rule) rules;
    BSP_ARRAY(bsp_vec3) viewpoints;
} settings;

static bsp_status take_mobility(const tool_value *value, const tool_argument *argument,
                                bsp_error *err)
{
    settings *const self = value->target;
    const char *const sign = strrchr(argument->text, '=');
    if (!sign || sign == argument->text)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "--mobility takes NAME=N, not '%s'",
                        argument->text);
    BSP_PUSH(argument->arena, self->mobilities,
             (bsp_named_mobility){argument->text, (size_t)(sign - argument->text), 0});
    tool_argument number = *argument;
    number.text = sign + 1;
    return tool_parse(tool_whole_number(&BSP_LAST(self->mobilities).mobility, 0, BSP_MOST_MOBILITY),
                      &number, err);
}

static bsp_status take_rule(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    (void)err;
    settings *const self = value->target;
    const bool is_detail = strcmp(argument->option, "--detail") == 0;
    BSP_PUSH(argument->arena, self->rules, (bsp_detail_rule){argument->text, is_detail});
    return BSP_OK;
}

static bsp_status take_exclusion(const tool_value *value, const tool_argument *argument,
                                 bsp_error *err)
{
    (void)err;
    bsp_overrides *const overrides = value->target;
    BSP_PUSH(argument->arena, overrides->exclusions, argument->text);
    return BSP_OK;
}

static bsp_status take_viewpoint(const tool_value *value, const tool_argument *argument,
                                 bsp_error *err)
{
    settings *const self = value->target;
    return tool_parse(tool_point(BSP_EXTEND(argument->arena, self->viewpoints, 1)), argument, err);
}

static void declare_tree_options(tool_options *options, settings *self)
{
    bsp_compile_options *const compile = &self->batch.options;
    tool_add(options, "splitter=RULE",
             TOOL_CHOICE(&compile->build.splitter, bsp_splitter_rule_names),
             "auto (default), weights or first");
    tool_add(options, "balance=B", tool_number(&compile->build.balance, 0, 1),
             "for auto: 0 for fewest splits, 1 for least depth");
    tool_add(options, "depfile=FILE", tool_text(&self->batch.depfile),
             "list the files read, for make and ninja");

    options->scope =
        (tool_scope){"a .bspz, a .bsp, a .glb or a .wad as output",
                     .outputs = ~(BSP_KIND_BIT(BSP_FILE_OBJ) | BSP_KIND_BIT(BSP_FILE_PRT))};
    tool_add(options, "vis", tool_switch(&compile->pvs.wanted), "add the PVS too, as bsp-vis does");

    options->scope = (tool_scope){"a .bsp", .outputs = BSP_KIND_BIT(BSP_FILE_BSP)};
    tool_add(options, "light[=FLAGS]",
             tool_custom(tool_take_light_flags, &self->batch.export.options.light),
             "light it, with the flags of bsp-light");

    options->scope = (tool_scope){"a .bspz, an .obj or a .glb as output",
                                  .outputs = BSP_KIND_BIT(BSP_FILE_BSPZ) | MESHES};
    tool_add(options, "tree=KIND", TOOL_CHOICE(&compile->build.tree, bsp_tree_kind_names),
             "solid (default) or sector");
}

static void declare_source_options(tool_options *options, settings *self)
{
    static const char *const up_axes[] = {[BSP_UP_Y] = "y", [BSP_UP_Z] = "z"};
    const double most_tolerance = 4;
    bsp_import_options *const import = &self->batch.options.import;
    bsp_decompose_options *const detail = &self->batch.options.decompose;

    options->scope = (tool_scope){"maps", .inputs = MAPS};
    tool_add(options, "game=GAME", TOOL_CHOICE(&import->map.game, bsp_game_names),
             "quake, hexen2, halflife, quake2 or quake3 (default: guess)");
    tool_declare_map_options(options, &import->map);
    tool_add(options, "allow-leak", tool_switch(&self->batch.options.build.allow_leak),
             "write a leaking map anyway, unfilled");
    tool_add(options, "weld=DISTANCE", tool_number(&import->finish.weld, 0, most_tolerance),
             "how far an off-grid face may move (default 0.1)");
    tool_add(options, "crack=WIDTH", tool_number(&import->finish.crack, 0, most_tolerance),
             "close leaks narrower than this (default 0.2)");

    options->scope = (tool_scope){"maps and meshes", .inputs = MAPS | MESHES};
    tool_add(options, "mobility=NAME=N", tool_custom(take_mobility, self),
             "how readily an object moves, for bsp-edit (default 0)");
    tool_add(options, "auto-detail=WHERE", TOOL_CHOICE(&detail->automatic, bsp_auto_detail_names),
             "find detail in none, meshes (default) or all");
    tool_add(options, "detail=NAME", tool_custom(take_rule, self),
             "make detail of an object or material; * and ? match");
    tool_add(options, "structure=NAME", tool_custom(take_rule, self), "make structure of one");
    tool_add(options, "exclude=NAME", tool_custom(take_exclusion, &import->overrides),
             "leave one out of the compile");

    options->scope = (tool_scope){"meshes", .inputs = MESHES};
    tool_add(options, "helper-material=M", tool_text(&import->overrides.helper_material),
             "polygons that are only splitters");
    tool_add(options, "occluders=N", tool_whole_number(&detail->occluders, 1, INT32_MAX),
             "choose at most N flat regions as structure");
    tool_add(options, "two-way", tool_switch(&detail->two_way),
             "faces block sight from behind too");
    tool_add(options, "viewpoint=X,Y,Z", tool_custom(take_viewpoint, self),
             "drop what cannot be reached from such points");

    options->scope = (tool_scope){"an .obj as input", .inputs = BSP_KIND_BIT(BSP_FILE_OBJ)};
    tool_add(options, "up=AXIS", TOOL_CHOICE(&import->up, up_axes),
             "which way is up: y (default) or z");

    options->scope = (tool_scope){"a .wad as input", .inputs = BSP_KIND_BIT(BSP_FILE_WAD)};
    tool_add(options, "level=NAME", tool_text(&import->level), "only this level");
}

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    declare_tree_options(options, self);
    declare_source_options(options, self);
    tool_declare_export_options(options, &self->batch.export);
}

static const tool_spec spec = {
    .name = "bsp-build",
    .usage = "INPUT...",
    .help = "Compile each .map, .obj, .gltf, .glb or .json file, or a level of a .wad, into\n"
            "a BSP tree with portals.",
    .example = "  bsp-build e1m1.map\n  bsp-build --vis --format=bsp maps/*.map -o compiled/\n",
    .common = TOOL_JOBS | TOOL_QUIET | TOOL_JSON,
    .output_help = "the file or folder to write (default: INPUT as .bspz)",
    .many_inputs = true,
    .declare = declare,
};

int main(int argc, char **argv)
{
    settings self = {.batch.options = bsp_compile_defaults()};
    self.batch.call = tool_start(&spec, &self, argc, argv);
    bsp_compile_options *const options = &self.batch.options;
    options->import.overrides.mobilities = self.mobilities.items;
    options->import.overrides.mobility_count = self.mobilities.count;
    options->decompose.rules = self.rules.items;
    options->decompose.rule_count = self.rules.count;
    options->build.viewpoints = self.viewpoints.items;
    options->build.viewpoint_count = self.viewpoints.count;
    if (options->build.splitter != BSP_SPLITTER_AUTO)
        tool_rule_out(self.batch.call.options, "balance", "--splitter=auto");
    return tool_finish(tool_run(tool_run_batch, &self.batch, spec.name));
}
