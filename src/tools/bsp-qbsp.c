/* bsp-qbsp: the command line of Quake's qbsp. */
#include <unistd.h>

#include "common/base/file.h"
#include "dynamic/build.h"
#include "formats/bsp/file.h"
#include "formats/source.h"
#include "targets/quake/entities.h"
#include "tools/cli/export.h"
#include "tools/cli/save.h"
#include "tools/compile/pointfile.h"
#include "tools/quake/front.h"

enum {
    ALLOW_UPGRADE = TOOL_FIRST_CODE,
    BSP2,
    LEAK_TEST,
    LIT_LIQUIDS,
    LIT_SKY,
    LIT_SKY_AND_LIQUIDS,
    NO_CLIP,
    NO_FILL,
    NO_SUBDIVIDE,
    NO_TEXTURES,
    ONLY_ENTITIES,
    SUBDIVIDE,
    TRANSPARENT_WATER,
    WAD_PATH
};

typedef struct settings {
    bsp_export_options export;
    bool leak_test, no_fill, only_entities;
} settings;

static const tool_flags flags[] = {
    {"allowupgrade", ALLOW_UPGRADE, false},
    {"bsp2", BSP2, false},
    {"leaktest", LEAK_TEST, false},
    {"litwater splitturb", LIT_LIQUIDS, false},
    {"splitsky", LIT_SKY, false},
    {"splitspecial", LIT_SKY_AND_LIQUIDS, false},
    {"noclip", NO_CLIP, false},
    {"nofill", NO_FILL, false},
    {"nosubdivide", NO_SUBDIVIDE, false},
    {"notex", NO_TEXTURES, false},
    {"onlyents", ONLY_ENTITIES, false},
    {"subdivide", SUBDIVIDE, true},
    {"transwater", TRANSPARENT_WATER, false},
    {"wadpath", WAD_PATH, true},
    {"oldaxis software", TOOL_FLAG_MET, false},
    {"bmodelcontents chop chopfragment contenthack debugchop debugleak filldetail fixupdetailfence "
     "forcegoodtree includeskip keepprt logbmodels loghulls nodetail noedgereuse "
     "noextendedcontentflags noextendedsurfflags nomerge nomergeacrossliquids noskip notjunc "
     "notriggermodels objexport oldleak oldrottex omitdetail omitdetailfence omitdetailillusionary "
     "omitdetailwall outsidedebug transsky wrbrushes bspx",
     TOOL_FLAG_IGNORED, false},
    {"epsilon filltype leakdist lmscale maxedges maxnodesize microvolume midsplitbrushfraction "
     "midsplitsurffraction tjunc worldextent xwadpath",
     TOOL_FLAG_IGNORED, true},
    {"2psb expand forceprt1 hexen2 hlbsp q2bsp qbism wrbrushesonly bspxonly", TOOL_FLAG_REFUSED,
     false},
    {"add aliasdef convert scale texturedefs", TOOL_FLAG_REFUSED, true},
    {0},
};

static bsp_status take_subdivision(bsp_quake_options *quake, const char *argument, bsp_error *err)
{
    const double least = 16;
    const double most = 1e9;
    double texels = 0;
    if (tool_front_number("-subdivide", argument, 0, most, &texels, err) != BSP_OK)
        return BSP_BAD_CALL;
    quake->most_texels = texels == 0 ? HUGE_VAL : fmax(texels, least);
    return BSP_OK;
}

static bsp_status take_flag(tool_front *front, int code, bool on, const char *argument,
                            bsp_error *err)
{
    settings *const self = front->settings;
    bsp_quake_options *const quake = &self->export.quake;
    if (code == LIT_SKY || code == LIT_SKY_AND_LIQUIDS)
        quake->lit_sky = on;
    switch (code) {
    case ALLOW_UPGRADE:
        quake->only_bsp29 = !on;
        break;
    case BSP2:
        quake->bsp2 = on;
        break;
    case LEAK_TEST:
        self->leak_test = on;
        break;
    case LIT_LIQUIDS:
    case LIT_SKY_AND_LIQUIDS:
        quake->unlit_liquids = !on;
        break;
    case NO_CLIP:
        quake->no_hulls = on;
        break;
    case NO_FILL:
        self->no_fill = on;
        break;
    case NO_SUBDIVIDE:
        quake->most_texels = on ? HUGE_VAL : 0;
        break;
    case NO_TEXTURES:
        quake->no_pixels = on;
        break;
    case ONLY_ENTITIES:
        self->only_entities = on;
        break;
    case SUBDIVIDE:
        return take_subdivision(quake, argument, err);
    case TRANSPARENT_WATER:
        quake->opaque_liquids = !on;
        break;
    case WAD_PATH:
        quake->wad_folders = quake->wad_folders ? bsp_alloc_printf(front->arena, "%s;%s",
                                                                   quake->wad_folders, argument)
                                                : argument;
        break;
    default:
        break;
    }
    return BSP_OK;
}

static bsp_status replace_entities(tool_front *front, const bsp_scene *scene, bsp_error *err)
{
    enum { MODEL_SIZE = 64 };
    bsp_quake_file file;
    bsp_status status = bsp_quake_file_load(front->arena, front->bsp, &file, err);
    if (status != BSP_OK)
        return status;
    if (bsp_quake_is_quake2(file.dialect) ||
        file.lumps[BSP_QUAKE_MODELS].size != (size_t)scene->model_count * MODEL_SIZE)
        return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){front->bsp, 0},
                        "its models are not the map's %u; build it again without -onlyents",
                        scene->model_count);
    file.lumps[BSP_QUAKE_ENTITIES] = bsp_quake_entity_lump(front->arena, scene, &front->warnings);
    status = tool_save(front->arena, front->bsp, bsp_quake_file_bytes(front->arena, &file), err);
    if (status == BSP_OK)
        tool_front_say(front, "%s: replaced the entities", front->bsp);
    return status;
}

static bsp_status save_level(tool_front *front, const bsp_level *level, bsp_error *err)
{
    const settings *const self = front->settings;
    const char *const portals = bsp_path_with_extension(front->arena, front->bsp, ".prt");
    bsp_status status = tool_export(front->arena, front->bsp, level, &self->export, err);
    if (status != BSP_OK)
        return status;
    unlink(portals);
    if (level->leak.count == 0)
        status = tool_export(front->arena, portals, level, &self->export, err);
    if (status == BSP_OK && level->leak.count == 0)
        tool_front_say(front, "%s: %u models, %u clusters, %u portals", front->bsp,
                       level->models.count, level->clusters.count, level->portals.count);
    else if (status == BSP_OK)
        tool_front_say(front, "%s: leaks, so it is unfilled and has no portal file", front->bsp);
    return status;
}

static bsp_status build(tool_front *front, bsp_scene *scene, bsp_error *err)
{
    const settings *const self = front->settings;
    bsp_build_options options = bsp_build_defaults();
    options.allow_leak = !self->leak_test;
    options.workers = front->workers;
    options.warnings = front->warnings;
    for (uint32_t i = 0; self->no_fill && i < scene->entities.count; i++)
        scene->entities.items[i].flags &= ~(uint32_t)(BSP_ENTITY_SEED | BSP_ENTITY_PLAYER);

    bsp_level level;
    bsp_status status = bsp_build(scene, &options, &level, err);
    if (status == BSP_OK)
        status = save_level(front, &level, err);
    if (status != BSP_OK && level.leak.count == 0)
        return status;
    const bsp_status saved = tool_update_pointfile(front->arena, front->bsp, &level, err);
    if (saved == BSP_OK && level.leak.count > 0)
        tool_front_say(front, "Leak file written to %s",
                       bsp_path_with_extension(front->arena, front->bsp, ".pts"));
    return BSP_MAX(status, saved);
}

static bsp_status work(tool_front *front, bsp_error *err)
{
    settings *const self = front->settings;
    if (!bsp_path_has_extension(front->first_file, ".map"))
        front->first_file = bsp_path_with_extension(front->arena, front->first_file, ".map");
    self->export.input = front->first_file;
    self->export.workers = front->workers;
    self->export.warnings = front->warnings;

    bsp_import_options options = bsp_import_defaults();
    options.finish.workers = front->workers;
    options.finish.warnings = front->warnings;
    bsp_scene scene;
    bsp_source source;
    const bsp_status status =
        bsp_import(front->arena, front->first_file, &options, &scene, &source, err);
    if (status != BSP_OK)
        return status;
    return self->only_entities ? replace_entities(front, &scene, err) : build(front, &scene, err);
}

static const tool_front_spec spec = {
    .name = "bsp-qbsp",
    .help = "Usage: bsp-qbsp [FLAG]... INPUT[.map] [OUTPUT.bsp]\n"
            "Compile a map into a Quake .bsp and a .prt, with the command line of qbsp.\n\n"
            "  -bsp2                   write BSP2 even where BSP29 would do\n"
            "  -leaktest               fail if the map leaks\n"
            "  -noclip                 leave the collision hulls empty\n"
            "  -nofill                 keep the outside\n"
            "  -nolitwater             give liquids no lightmaps\n"
            "  -notranswater           let vis see nothing through a liquid's surface\n"
            "  -onlyents               replace only the entities of the .bsp\n"
            "  -subdivide N            cut faces to N texels (default 240; 0 for no limit)\n"
            "  -wadpath FOLDER         also look for WADs there\n"
            "  -threads N              use N threads (default: all cores)\n"
            "  -quiet, -nolog          print only warnings; write no log\n\n"
            "Example:\n  bsp-qbsp -wadpath wads e1m1.map e1m1.bsp\n",
    .log_suffix = ".log",
    .most_files = 2,
    .flags = flags,
    .take_flag = take_flag,
    .work = work,
};

int main(int argc, char **argv)
{
    (void)argc;
    return tool_front_main(&spec, &(settings){0}, argv);
}
