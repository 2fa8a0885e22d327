#include "common/level/portal_graph.h"

static bool divides_contents(const bsp_level *level, const bsp_portal *portal)
{
    return level->clusters.items[portal->clusters[BSP_FRONT]].contents !=
           level->clusters.items[portal->clusters[BSP_BACK]].contents;
}

static void add_portal(bsp_arena *arena, const bsp_level *level, const bsp_portal *portal,
                       const bsp_polygon *polygon, bsp_portal_graph *graph)
{
    BSP_PUSH(arena, graph->portals,
             (bsp_graph_portal){bsp_plane_normal(bsp_level_planes(level), polygon->plane),
                                {graph->corners.count, polygon->count},
                                {portal->clusters[BSP_FRONT], portal->clusters[BSP_BACK]},
                                portal->flags});
    for (uint32_t i = 0; i < polygon->count; i++)
        BSP_PUSH(arena, graph->corners, bsp_vec3_scale(polygon->corners[i].at, graph->step));
}

bsp_status bsp_portal_graph_of_level(bsp_arena *arena, const bsp_level *level, bool opaque_liquids,
                                     bsp_portal_graph *graph, bsp_error *err)
{
    *graph = (bsp_portal_graph){.step = level->scene.precision.step,
                                .cluster_count = level->clusters.count};
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_status status = BSP_OK;
    for (uint32_t i = 0; i < level->portals.count && status == BSP_OK; i++) {
        const bsp_portal *const portal = &level->portals.items[i];
        const bsp_polygon *const polygon = bsp_ring_polygon(scratch, level, &portal->ring);
        if (!polygon)
            status = bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                              "the file is damaged: portal %u is no polygon", i);
        else if (!opaque_liquids || !divides_contents(level, portal))
            add_portal(arena, level, portal, polygon, graph);
    }
    bsp_arena_free(scratch);
    return status;
}
