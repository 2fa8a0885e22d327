#include "pipeline/compile.h"

#include "common/base/file.h"
#include "common/base/text.h"
#include "common/level/meta.h"
#include "dynamic/build.h"
#include "tree/mesh/join.h"

bsp_compile_options bsp_compile_defaults(void)
{
    return (bsp_compile_options){.import = bsp_import_defaults(),
                                 .decompose.automatic = BSP_AUTO_DETAIL_MESHES,
                                 .build = bsp_build_defaults()};
}

/* The name goes without its folder, so that the bytes do not depend on where the build ran. */
static void record_source(bsp_arena *arena, const char *path, const bsp_source *source,
                          const char *helper_material, bsp_level *level)
{
    json_t *const meta = bsp_level_meta(arena, level);
    bsp_json_set(arena, meta, "source",
                 json_pack("{ss ss sI ss}", "name", bsp_text_utf8(arena, bsp_path_name(path)),
                           "format", source->format, "size", (json_int_t)source->size, "crc32",
                           bsp_alloc_printf(arena, "%08x", source->crc32)));
    if (helper_material)
        bsp_json_set(arena, json_object_get(meta, "options"), "helper_material",
                     bsp_json_name(arena, helper_material));
    bsp_level_set_meta(level, meta);
}

/* For the files that an editor adds. What is as by default is left out. */
static void record_decomposition(bsp_arena *arena, const bsp_decompose_options *options,
                                 bsp_level *level)
{
    json_t *const meta = bsp_level_meta(arena, level);
    json_t *const recorded = json_object_get(meta, "options");
    if (options->automatic != BSP_AUTO_DETAIL_MESHES)
        bsp_json_set(arena, recorded, "auto_detail",
                     json_string(bsp_auto_detail_names[options->automatic]));
    if (options->occluders > 0)
        bsp_json_set(arena, recorded, "occluders", json_integer(options->occluders));
    if (options->two_way)
        bsp_json_set(arena, recorded, "two_way", json_true());
    json_t *const rules = options->rule_count ? bsp_json_add_array(arena, recorded, "rules") : NULL;
    for (uint32_t i = 0; i < options->rule_count; i++)
        bsp_json_append(arena, rules,
                        json_pack("{so sb}", "name",
                                  bsp_json_name(arena, options->rules[i].pattern), "detail",
                                  options->rules[i].is_detail));
    bsp_level_set_meta(level, meta);
}

bsp_status bsp_compile(bsp_arena *arena, const char *path, const bsp_compile_options *options,
                       bsp_level *level, bsp_source *source, bsp_error *err)
{
    bsp_import_options import = options->import;
    import.finish.workers = options->build.workers;
    import.finish.warnings = options->build.warnings;

    *level = (bsp_level){0};
    bsp_scene scene;
    bsp_status status = bsp_import(arena, path, &import, &scene, source, err);
    if (status != BSP_OK)
        return status;
    if (options->build.viewpoint_count > 0 && !bsp_scene_is_mesh(&scene))
        bsp_warn(&options->build.warnings, BSP_NOWHERE,
                 "ignoring the viewpoints, which are only for meshes");
    bsp_decompose(&scene, &options->decompose, options->build.workers, &options->build.warnings);
    bsp_join_polygons(&scene, options->build.workers);
    status = bsp_build(&scene, &options->build, level, err);
    if (status != BSP_OK)
        return status;
    record_source(arena, path, source, import.overrides.helper_material, level);
    record_decomposition(arena, &options->decompose, level);
    return BSP_OK;
}
