#include "vis/level.h"

#include "vis/backfacing_clusters.h"

bsp_status bsp_vis_graph_of(bsp_arena *arena, const bsp_level *level, bool opaque_liquids,
                            bsp_portal_graph *graph, bsp_error *err)
{
    if (level->leak.count > 0) {
        const bsp_vec3 start = level->leak.items[0];
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the map leaks from (%g %g %g) to the void, so it gets no PVS; close the "
                        "gap that bsp-build's .pts file leads through, and build again",
                        start.x, start.y, start.z);
    }
    if (level->clusters.count > BSP_MOST_VIS_CLUSTERS)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the level has %u clusters, and a PVS holds at most %d; make more of it "
                        "detail",
                        level->clusters.count, BSP_MOST_VIS_CLUSTERS);
    const bsp_status status = bsp_portal_graph_of_level(arena, level, opaque_liquids, graph, err);
    if (status == BSP_OK && bsp_scene_is_mesh(&level->scene))
        graph->sees_all = bsp_find_backfacing_clusters(arena, level, graph);
    return status;
}

bsp_buffer bsp_vis_solve(bsp_arena *arena, const bsp_portal_graph *graph,
                         const bsp_vis_options *options)
{
    bsp_arena *const work = bsp_arena_child(arena);
    bsp_vis *const vis = bsp_vis_start(work, graph, options);
    while (bsp_vis_step(vis))
        continue;
    const bsp_buffer rows = bsp_vis_rows(arena, vis);
    bsp_arena_free(work);
    return rows;
}
