#include "pipeline/compile.h"

#include "common/base/file.h"
#include "common/base/text.h"
#include "common/level/meta.h"
#include "common/scene/settings.h"
#include "dynamic/build.h"
#include "tree/mesh_join.h"
#include "vis/level.h"

bsp_status bsp_compile_import(bsp_arena *arena, const char *path,
                              const bsp_compile_options *options, bsp_scene *scene,
                              bsp_source *source, bsp_error *err)
{
    bsp_import_options import = options->import;
    import.finish.workers = options->build.workers;
    import.finish.warnings = options->build.warnings;
    return bsp_import(arena, path, &import, scene, source, err);
}

/* The name goes without its folder, so that the bytes do not depend on where the build ran. */
static void record_source(bsp_arena *arena, const bsp_source *source, bsp_level *level)
{
    const char *const name = bsp_text_utf8(arena, bsp_path_name(source->paths.items[0]));
    json_t *const meta = bsp_level_meta(arena, level);
    bsp_json_set(arena, meta, "source",
                 json_pack("{ss ss sI ss}", "name", name, "format", source->format, "size",
                           (json_int_t)source->size, "crc32",
                           bsp_alloc_printf(arena, "%08x", source->crc32)));
    json_t *const included =
        source->named.count == 0
            ? NULL
            : bsp_json_add_array(arena, json_object_get(meta, "source"), "included");
    for (uint32_t i = 0; i < source->named.count; i++) {
        const bsp_named_file *const file = &source->named.items[i];
        bsp_json_append(arena, included,
                        json_pack("{ss sI ss}", "name", bsp_text_utf8(arena, file->name), "size",
                                  (json_int_t)file->size, "crc32",
                                  bsp_alloc_printf(arena, "%08x", file->crc32)));
    }
    bsp_level_set_meta(level, meta);
}

bsp_status bsp_add_pvs(bsp_arena *scratch, const bsp_pvs_options *options, bsp_level *level,
                       bsp_error *err)
{
    bsp_portal_graph graph;
    const bsp_status status =
        bsp_vis_graph_of(scratch, level, options->opaque_liquids, &graph, err);
    if (status != BSP_OK)
        return status;
    const bsp_vis_driver driver = options->driver;
    bsp_arena *const arena = level->scene.arena;
    level->pvs = driver.run ? driver.run(driver.context, arena, &graph, &options->solver)
                            : bsp_vis_solve(arena, &graph, &options->solver);
    bsp_record_pvs_options(scratch, options, level);
    return BSP_OK;
}

static bsp_status add_wanted_pvs(bsp_arena *scratch, const bsp_compile_options *options,
                                 bsp_level *level, bsp_error *err)
{
    bsp_pvs_options pvs = options->pvs;
    pvs.solver.workers = options->build.workers;
    return pvs.wanted ? bsp_add_pvs(scratch, &pvs, level, err) : BSP_OK;
}

static bsp_compile_options with_worldspawn_keys(const bsp_scene *scene, bsp_compile_options options)
{
    const bsp_settings keys = {scene, options.import.map.given_flags, &options.build.warnings};
    options.build.no_fill |= bsp_setting_is_on(&keys, "nofill");
    options.pvs.opaque_liquids |= bsp_setting_is_off(&keys, "transwater");
    return options;
}

bsp_status bsp_compile_scene(bsp_scene *scene, const bsp_source *source,
                             const bsp_compile_options *options, bsp_level *level, bsp_error *err)
{
    const bsp_compile_options with_keys = with_worldspawn_keys(scene, *options);
    options = &with_keys;
    const bsp_build_options *const build = &options->build;
    bsp_decompose(scene, &options->decompose, build->workers, &build->warnings);
    bsp_join_polygons(scene, build->workers);
    const bsp_status status = bsp_build(scene, build, level, err);
    if (status != BSP_OK)
        return status;
    bsp_record_options(scene->arena, options, level);
    record_source(scene->arena, source, level);
    return add_wanted_pvs(scene->arena, options, level, err);
}

bsp_status bsp_compile(bsp_arena *arena, const char *path, const bsp_compile_options *options,
                       bsp_level *level, bsp_source *source, bsp_error *err)
{
    *level = (bsp_level){0};
    bsp_scene scene;
    const bsp_status status = bsp_compile_import(arena, path, options, &scene, source, err);
    return status == BSP_OK ? bsp_compile_scene(&scene, source, options, level, err) : status;
}

bsp_status bsp_build_again(bsp_arena *arena, const bsp_level *level,
                           const bsp_build_options *options, bsp_level *again, bsp_error *err)
{
    /* A build changes nothing in its scene but the planes. */
    bsp_scene scene = level->scene;
    scene.arena = arena;
    scene.planes = (bsp_plane_table){0};
    for (uint32_t i = 0; i < level->scene.planes.list.count; i++)
        BSP_PUSH(arena, scene.planes.list, bsp_level_planes(level)[i]);
    return bsp_build(&scene, options, again, err);
}

const bsp_level *bsp_solid_level(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                                 bsp_error *err)
{
    if (level->tree == BSP_TREE_SOLID)
        return level;

    bsp_compile_options options = bsp_restore_options(arena, level);
    options.build.tree = BSP_TREE_SOLID;
    options.build.workers = workers;
    bsp_level *const solid = BSP_NEW(arena, bsp_level, 1);
    return bsp_build_again(arena, level, &options.build, solid, err) == BSP_OK &&
                   add_wanted_pvs(arena, &options, solid, err) == BSP_OK
               ? solid
               : NULL;
}
