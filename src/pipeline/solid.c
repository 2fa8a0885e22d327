#include "common/level/meta.h"
#include "dynamic/build.h"
#include "targets/quake/quake.h"
#include "vis/level.h"

static bsp_status add_pvs_like(bsp_arena *arena, const bsp_level *old, bsp_level *level,
                               uint32_t workers, bsp_error *err)
{
    const json_t *const settings = json_object_get(bsp_level_meta(arena, old), "vis");
    const bsp_vis_options options = {.fast = json_is_true(json_object_get(settings, "fast")),
                                     .workers = workers};
    const bool opaque_liquids = json_is_true(json_object_get(settings, "opaque_liquids"));
    bsp_portal_graph graph;
    const bsp_status status = bsp_vis_graph_of(arena, level, opaque_liquids, &graph, err);
    if (status != BSP_OK)
        return status;
    level->pvs = bsp_vis_solve(arena, &graph, &options);
    return BSP_OK;
}

const bsp_level *bsp_quake_solid_level(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                                       bsp_error *err)
{
    if (level->tree == BSP_TREE_SOLID)
        return level;

    /* A build changes nothing in its scene but the planes. */
    bsp_scene scene = level->scene;
    scene.arena = arena;
    scene.planes = (bsp_plane_table){0};
    for (uint32_t i = 0; i < level->scene.planes.list.count; i++)
        BSP_PUSH(arena, scene.planes.list, bsp_level_planes(level)[i]);

    bsp_build_options options = bsp_build_defaults();
    options.allow_leak = true;
    options.workers = workers;
    bsp_level *const solid = BSP_NEW(arena, bsp_level, 1);
    bsp_status status = bsp_build(&scene, &options, solid, err);
    if (status == BSP_OK && level->pvs.count > 0)
        status = add_pvs_like(arena, level, solid, workers, err);
    return status == BSP_OK ? solid : NULL;
}
