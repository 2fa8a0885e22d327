#include "compile/compile.h"

#include "build/mesh/join.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "common/level/meta.h"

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
    if (status == BSP_OK)
        record_source(arena, path, source, import.overrides.helper_material, level);
    return status;
}
