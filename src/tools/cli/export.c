#include "tools/cli/export.h"

static void declare_quake_options(tool_options *options, bsp_export_options *export)
{
    bsp_quake_options *const quake = &export->quake;
    options->scope = (tool_scope){"a .bsp or a .glb", .outputs = BSP_KIND_BIT(BSP_FILE_BSP) |
                                                                 BSP_KIND_BIT(BSP_FILE_GLB)};
    tool_add(options, "wad-path=A;B", tool_text_list(&export->textures.wads),
             "also look for WADs in these folders");
    tool_add(options, "game-path=A;B", tool_text_list(&export->textures.games),
             "look for loose PNG and TGA files in their textures/");

    options->scope = (tool_scope){"a .bsp", .outputs = BSP_KIND_BIT(BSP_FILE_BSP)};
    tool_add(options, "external-wad-path=A;B", tool_text_list(&export->textures.external_wads),
             "look for WADs here too, but leave their pixels out");
    tool_add(options, "no-pixels", tool_switch(&quake->no_pixels),
             "store only the names and sizes of textures");
    tool_add(options, "no-placeholders", tool_switch(&quake->missing_as_zero_size),
             "store a missing texture as 0 by 0");
    tool_add(options, "bsp2", tool_switch(&quake->bsp2), "write BSP2 even where BSP29 would do");
    tool_add(options, "2psb", tool_switch(&quake->use_2psb), "write 2PSB, the forerunner of BSP2");
    tool_add(options, "brush-list", tool_switch(&quake->brush_list),
             "add the BSPX lump BRUSHLIST, for boxes of any size");

    options->scope = (tool_scope){"a .prt", .outputs = BSP_KIND_BIT(BSP_FILE_PRT)};
    tool_add(options, "opaque-liquids", tool_switch(&quake->opaque_liquids),
             "no portals in the surfaces of liquids");
}

static void declare_doom_options(tool_options *options, bsp_doom_options *doom)
{
    static const char *const node_formats[] = {"vanilla", "extended", "gl"};
    options->scope = (tool_scope){"a .wad as output", .outputs = BSP_KIND_BIT(BSP_FILE_WAD)};
    tool_add(options, "nodes=FORMAT", TOOL_CHOICE(&doom->format, node_formats),
             "vanilla (default), extended or gl");
    tool_add(options, "compress", tool_switch(&doom->compressed), "compress the nodes");
    tool_add(options, "reject", tool_switch(&doom->reject), "compute REJECT from the PVS");
    tool_add(options, "zero-reject", tool_switch(&doom->zero_reject),
             "write a REJECT that hides nothing");
    tool_add(options, "gl-lumps", tool_switch(&doom->gl_lumps),
             "add glBSP's GL_* lumps beside the nodes");
}

static bsp_status take_model(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    bsp_mesh_options *const mesh = value->target;
    mesh->one_model = true;
    return tool_parse(tool_whole_number(&mesh->model, 0, INT32_MAX), argument, err);
}

static bsp_status take_chunks(const tool_value *value, const tool_argument *argument,
                              bsp_error *err)
{
    bsp_mesh_options *const mesh = value->target;
    mesh->has_chunks = true;
    return tool_parse(tool_whole_number(&mesh->chunks, 0, 1 << 16), argument, err);
}

static void declare_mesh_options(tool_options *options, bsp_mesh_options *mesh)
{
    options->scope =
        (tool_scope){"an .obj or a .glb as output",
                     .outputs = BSP_KIND_BIT(BSP_FILE_OBJ) | BSP_KIND_BIT(BSP_FILE_GLB)};
    tool_add(options, "shapes=WHAT", TOOL_CHOICE(&mesh->shapes, bsp_mesh_shapes_names),
             "surface (default), sectors, solids or portals");
    tool_add(options, "model=N", tool_custom(take_model, mesh), "only this model; 0 is the world");
    tool_add(options, "texture-size=N", tool_whole_number(&mesh->texture_size, 1, INT32_MAX),
             "texels in a texture that is not found (default 64)");

    options->scope = (tool_scope){"a .glb as output", .outputs = BSP_KIND_BIT(BSP_FILE_GLB)};
    tool_add(options, "chunks=N", tool_custom(take_chunks, mesh),
             "add at most N draw calls, for culling (default 256)");
}

void tool_declare_export_options(tool_options *options, tool_export_settings *settings)
{
    options->scope = (tool_scope){0};
    tool_add(options, "format=KIND", TOOL_CHOICE(&settings->format, bsp_level_format_names),
             "bspz, bsp, prt, obj, glb or wad, whatever the output's name");
    declare_quake_options(options, &settings->options);
    declare_doom_options(options, &settings->options.doom);
    declare_mesh_options(options, &settings->options.mesh);
}

bsp_output tool_named_level_output(const tool_export_settings *settings, const char *path,
                                   bsp_file_kind otherwise)
{
    if (settings->format != BSP_FILE_UNKNOWN)
        return (bsp_output){path, settings->format, BSP_OUTPUT_RENAMED};
    const bsp_file_kind named = bsp_file_kind_by_name(path);
    return (bsp_output){path, bsp_level_format_names[named] ? named : otherwise, BSP_OUTPUT_NAMED};
}
