#include "dynamic/build.h"

#include "common/base/parallel.h"
#include "common/scene/mobility.h"
#include "dynamic/dynamic_tree.h"

/* The importer welded everything together, so the static part is first finished again alone. */
static bsp_status build_with_mobile_objects(const bsp_scene *scene,
                                            const bsp_build_options *options, bsp_level *level,
                                            bsp_error *err)
{
    bsp_arena *const scratch = bsp_arena_child(scene->arena);
    const uint32_t workers = bsp_worker_count(options->workers);
    const bsp_source_objects sources = bsp_source_objects_of(scratch, scene);
    const bsp_scene static_scene = bsp_static_scene_of(scene->arena, &sources, workers);
    const bsp_status status = bsp_build_static(&static_scene, options, level, err);
    if (status == BSP_OK) {
        const bsp_level static_level = *level;
        bsp_dynamic_tree *const dynamic = bsp_dynamic_tree_new(scratch, &static_level, options);
        bsp_dynamic_tree_add_objects(dynamic, bsp_arena_child(scratch), &sources);
        bsp_dynamic_tree_level(scene->arena, dynamic, workers, level);
    }
    bsp_arena_free(scratch);
    return status;
}

bsp_status bsp_build(const bsp_scene *scene, const bsp_build_options *options, bsp_level *level,
                     bsp_error *err)
{
    return bsp_scene_has_mobile_surfaces(scene->arena, scene)
               ? build_with_mobile_objects(scene, options, level, err)
               : bsp_build_static(scene, options, level, err);
}
