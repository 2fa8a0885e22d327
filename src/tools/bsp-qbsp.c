/* bsp-qbsp: compiles a .map to a .bsp and a .prt, with the command line of Quake's qbsp. */
#include "common/scene/settings.h"
#include "formats/bsp/decoded.h"
#include "pipeline/compile.h"
#include "pipeline/export.h"
#include "pipeline/side_files.h"
#include "targets/quake/entities.h"
#include "targets/quake/settings.h"
#include "targets/quake/submodels.h"
#include "tools/cli/commit.h"
#include "tools/quake/front.h"

typedef struct settings {
    bsp_compile_options compile;
    bsp_export_options export;
    bool only_entities;
} settings;

static bsp_status take_subdivision(const tool_value *value, const tool_argument *argument,
                                   bsp_error *err)
{
    const double most = 1e9;
    double texels = 0;
    if (argument->text && tool_parse(tool_number(&texels, 0, most), argument, err) != BSP_OK)
        return BSP_BAD_CALL;
    *(double *)value->target = argument->on ? bsp_quake_most_texels(texels) : 0;
    return BSP_OK;
}

static bsp_status take_lit_specials(const tool_value *value, const tool_argument *argument,
                                    bsp_error *err)
{
    (void)err;
    bsp_quake_options *const quake = value->target;
    quake->lit_sky = argument->on;
    quake->unlit_liquids = !argument->on;
    return BSP_OK;
}

static bsp_status take_only_brushes(const tool_value *value, const tool_argument *argument,
                                    bsp_error *err)
{
    (void)err;
    bsp_quake_options *const quake = value->target;
    quake->brush_list = quake->no_hulls = argument->on;
    return BSP_OK;
}

static bsp_status take_most_corners(const tool_value *value, const tool_argument *argument,
                                    bsp_error *err)
{
    uint32_t *const most = value->target;
    const bsp_status status = tool_parse(tool_whole_number(most, 0, INT32_MAX), argument, err);
    return status == BSP_OK && *most > 0 && *most < 3
               ? bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "%s takes 0, or at least 3",
                          argument->option)
               : status;
}

static void declare_lacking_flags(tool_front *front, tool_options *flags)
{
    /* -nosoftware allows faces too large for software renderers, but does not ask for them. */
    tool_add(flags, "oldaxis software nosoftware", tool_flag_met(front), NULL);
    tool_add(flags, BSP_QBSP_IGNORED_SWITCHES, tool_flag_ignored(front), NULL);
    tool_add(flags, BSP_QBSP_IGNORED_VALUES "=X", tool_flag_ignored(front), NULL);
    tool_add(flags, BSP_QBSP_REFUSED_SWITCHES, tool_flag_refused(front), NULL);
    tool_add(flags, BSP_QBSP_REFUSED_VALUES "=X", tool_flag_refused(front), NULL);
}

static void declare_map_flags(tool_options *flags, bsp_map_options *map)
{
    tool_add(flags, "add=MAP", tool_text(&map->added), "append another map");
    tool_add(flags, "nodetail", tool_switch(&map->no_detail), "make structure of all detail");
    tool_add(flags, "omitdetail", tool_switch(&map->omit_detail), "leave out all detail");
    tool_add(flags, "omitdetailwall", tool_switch(&map->omit_detail_wall),
             "leave out func_detail_wall");
    tool_add(flags, "omitdetailfence", tool_switch(&map->omit_detail_fence),
             "leave out func_detail_fence");
    tool_add(flags, "omitdetailillusionary", tool_switch(&map->omit_detail_illusionary),
             "leave out func_detail_illusionary");
    tool_add(flags, "noskip", tool_switch(&map->no_skip), "draw the faces that have skip textures");
    tool_add(flags, "bmodelcontents", tool_switch(&map->bmodel_contents),
             "let brush entities hold liquids");
    tool_add(flags, "notriggermodels", tool_switch(&map->no_trigger_models),
             "give triggers mins and maxs, and no model");
}

static void declare_texture_flags(tool_options *flags, bsp_export_options *export)
{
    tool_add(flags, "wadpath=FOLDER", tool_text_list(&export->textures.wads),
             "also look for WADs there");
    tool_add(flags, "xwadpath=FOLDER", tool_text_list(&export->textures.external_wads),
             "the same, but leave their pixels out");
    tool_add(flags, "path=FOLDER", tool_text_list(&export->textures.games),
             "look for loose PNG and TGA files in its textures/");
    tool_add(flags, "notex", tool_switch(&export->quake.no_pixels),
             "store only the names and sizes of textures");
    tool_add(flags, "missing_textures_as_zero_size",
             tool_switch(&export->quake.missing_as_zero_size), "store a missing texture as 0 by 0");
}

static void declare(tool_front *front, tool_options *flags)
{
    settings *const self = front->settings;
    bsp_build_options *const build = &self->compile.build;
    bsp_quake_options *const quake = &self->export.quake;
    tool_add(flags, "allowupgrade", tool_inverse_switch(&quake->no_upgrade),
             "move to BSP2 where BSP29 will not do (default)");
    tool_add(flags, "bsp2", tool_switch(&quake->bsp2), "write BSP2 even where BSP29 would do");
    tool_add(flags, "2psb", tool_switch(&quake->use_2psb), "write 2PSB, the forerunner of BSP2");
    tool_add(flags, "leaktest", tool_inverse_switch(&build->allow_leak), "fail if the map leaks");
    tool_add(flags, "litwater splitturb", tool_inverse_switch(&quake->unlit_liquids),
             "give liquids lightmaps (default)");
    tool_add(flags, "noclip", tool_switch(&quake->no_hulls), "leave the collision hulls empty");
    tool_add(flags, "nofill", tool_switch(&build->no_fill), "keep the outside");
    tool_add(flags, "onlyents", tool_switch(&self->only_entities),
             "replace only the entities of the .bsp");
    tool_add(flags, "splitsky", tool_switch(&quake->lit_sky), "give sky lightmaps");
    tool_add(flags, "splitspecial", tool_custom(take_lit_specials, quake),
             "give sky and liquids lightmaps");
    tool_add(flags, "subdivide=N", tool_custom(take_subdivision, &quake->most_texels),
             "cut faces to N texels (default 240; 0 for no limit)");
    tool_add(flags, "nosubdivide", tool_custom(take_subdivision, &quake->most_texels), NULL);
    tool_add(flags, "transwater", tool_inverse_switch(&quake->opaque_liquids),
             "let vis see through the surfaces of liquids (default)");
    tool_add(flags, "wrbrushes bspx", tool_switch(&quake->brush_list),
             "add the BSPX lump BRUSHLIST");
    tool_add(flags, "wrbrushesonly bspxonly", tool_custom(take_only_brushes, quake),
             "the same, with -noclip");
    tool_add(flags, "maxedges=N", tool_custom(take_most_corners, &quake->most_corners),
             "split faces that have more edges");
    tool_add(flags, "noedgereuse", tool_switch(&quake->no_edge_reuse),
             "give each face its own edges");
    tool_add(flags, "forceprt1", tool_switch(&quake->force_prt1),
             "write a PRT1 for an editor, which vis may refuse");
    declare_map_flags(flags, &self->compile.import.map);
    declare_texture_flags(flags, &self->export);
    declare_lacking_flags(front, flags);
}

static bsp_status replace_entities(tool_front *front, bsp_scene *scene, bsp_error *err)
{
    const char *const path = front->bsp.path;
    bsp_quake_file file;
    bsp_transaction_rewrites(&front->transaction, path);
    bsp_status status = bsp_quake_load(front->arena, path, &file, err);
    if (status != BSP_OK)
        return status;
    if (bsp_quake_is_quake2(file.dialect))
        return bsp_fail(
            err, BSP_BAD_INPUT, (bsp_place){path, 0},
            "-onlyents cannot update a .bsp of Quake 2, whose areas depend on its entities");
    status = bsp_quake_match_submodels(front->arena, scene, &file, &front->warnings, err);
    if (status != BSP_OK)
        return status;
    file.entity_text = bsp_quake_entity_lump(front->arena, scene, &front->warnings);
    status = bsp_transaction_add(&front->transaction, &front->bsp,
                                 bsp_quake_encode(front->arena, &file), err);
    if (status == BSP_OK)
        tool_front_say(front, "%s: replaced the entities", path);
    return status;
}

/* Editors look for these words. */
static void announce_leak_file(tool_front *front)
{
    tool_front_say(front, "Leak file written to %s",
                   bsp_path_with_extension(front->arena, front->bsp.path, ".pts"));
}

static bsp_output portal_file(const tool_front *front)
{
    return bsp_side_file(front->arena, front->bsp.path, ".prt", BSP_FILE_PRT);
}

static bsp_status add_level(tool_front *front, const bsp_level *level, bsp_error *err)
{
    const bsp_export_options *const options = &((const settings *)front->settings)->export;
    const bsp_output portals = portal_file(front);
    const bool leaks = level->leak.count > 0;
    bsp_status status =
        leaks ? BSP_OK : bsp_add_level(&front->transaction, &portals, level, options, err);
    if (status == BSP_OK)
        status = bsp_add_level(&front->transaction, &front->bsp, level, options, err);
    if (status != BSP_OK)
        return status;
    if (leaks) {
        tool_front_say(front, "%s: leaks, so it is unfilled and has no portal file",
                       front->bsp.path);
        announce_leak_file(front);
    } else {
        tool_front_say(front, "%s: %u models, %u clusters, %u portals", front->bsp.path,
                       level->models.count, level->clusters.count, level->portals.count);
    }
    return BSP_OK;
}

/* With -leaktest a leak fails the run, but its point file is still written. */
static void write_leak_file(tool_front *front, const bsp_level *level)
{
    bsp_error unsaved;
    if (bsp_update_pointfile(&front->transaction, front->bsp.path, level, &unsaved) == BSP_OK &&
        tool_commit(&front->transaction, &unsaved) == BSP_OK)
        announce_leak_file(front);
    else
        tool_report(front->input, "error", &unsaved);
}

static const char *given_flags(const tool_front *front)
{
    bsp_buffer names = {0};
    for (uint32_t i = 0; i < front->flags->list.count; i++)
        if (front->flags->list.items[i].given)
            bsp_buffer_printf(front->arena, &names, "%s ", front->flags->list.items[i].name);
    BSP_PUSH(front->arena, names, '\0');
    return (const char *)names.items;
}

static bsp_status work(tool_front *front, bsp_error *err)
{
    settings *const self = front->settings;
    self->export.input = front->input;
    self->export.quake.given_flags = self->compile.import.map.given_flags = given_flags(front);
    if (bsp_file_stamp_of("qbsp.ini").type == BSP_FILE_REGULAR)
        bsp_warn(&front->warnings, BSP_NOWHERE,
                 "ignoring qbsp.ini; give its flags on the command line");
    self->export.workers = self->compile.build.workers = front->workers;
    self->export.warnings = self->compile.build.warnings = front->warnings;

    const bsp_output portals = portal_file(front);
    bsp_scene scene;
    bsp_source source;
    bsp_transaction_reads(&front->transaction, front->input);
    bsp_status status = bsp_check_level_output(&front->transaction, &front->bsp, err);
    if (status == BSP_OK && !self->only_entities)
        status = bsp_transaction_check(&front->transaction, &portals, err);
    if (status == BSP_OK)
        status =
            bsp_compile_import(front->arena, front->input, &self->compile, &scene, &source, err);
    if (status != BSP_OK)
        return status;
    bsp_transaction_reads_source(&front->transaction, &source);
    if (self->only_entities)
        return replace_entities(front, &scene, err);

    const bsp_settings keys = {&scene, self->export.quake.given_flags, &front->warnings};
    self->compile.build.allow_leak &= !bsp_setting_is_on(&keys, "leaktest");
    bsp_level level = {0};
    status = bsp_compile_scene(&scene, &source, &self->compile, &level, err);
    if (status != BSP_OK && level.leak.count > 0)
        write_leak_file(front, &level);
    return status == BSP_OK ? add_level(front, &level, err) : status;
}

static const tool_front_spec spec = {
    .name = "bsp-qbsp",
    .usage = "INPUT[.map] [OUTPUT.bsp]",
    .help = "Compile a map into a Quake .bsp and a .prt, with the command line of qbsp.",
    .example = "  bsp-qbsp -wadpath wads e1m1.map e1m1.bsp\n",
    .log_suffix = ".log",
    .source_extension = ".map",
    .declare = declare,
    .work = work,
};

int main(int argc, char **argv)
{
    (void)argc;
    settings self = {.compile = bsp_compile_defaults()};
    self.compile.build.allow_leak = true;
    return tool_front_main(&spec, &self, argv);
}
