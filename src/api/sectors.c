/* Each leaf's walls and each cluster's portals, listed in advance for bspz_locate to hand out. */
#include "api/handle.h"

void bsp_sector_lists_extend(bsp_arena *arena, const bsp_index *index, bsp_sector_lists *lists)
{
    const bsp_indices *const listed = &index->level->leaf_faces;
    for (uint32_t i = lists->wall_offsets.count - 1; i < listed->count; i++) {
        const uint32_t number = index->trace_faces[listed->items[i]].number;
        if (number != BSP_NONE)
            BSP_PUSH(arena, lists->walls, number);
        BSP_PUSH(arena, lists->wall_offsets, lists->walls.count);
    }
}

/* As the cluster on one side sees it. */
static bspz_portal portal_from(bsp_arena *arena, const bsp_portal *portal, bsp_trace_face polygon,
                               uint32_t side)
{
    bspz_vec3 *const points = BSP_NEW(arena, bspz_vec3, polygon.count);
    for (uint32_t i = 0; i < polygon.count; i++)
        points[i] = bsp_vec3_out(polygon.points[side == BSP_FRONT ? polygon.count - 1 - i : i]);
    const uint32_t open =
        side == BSP_FRONT ? BSP_PORTAL_OPEN_FROM_FRONT : BSP_PORTAL_OPEN_FROM_BACK;
    return (bspz_portal){
        bsp_plane_out(side == BSP_FRONT ? bsp_opposite(polygon.plane) : polygon.plane), points,
        polygon.count, portal->clusters[!side], portal->flags & open};
}

static void list_portals(bsp_arena *arena, const bsp_level *level, bsp_sector_lists *lists)
{
    /* A counting sort: offsets start at the end of each cluster's run, and count down. */
    uint32_t *const offsets = BSP_NEW_ZEROED(arena, uint32_t, (size_t)level->clusters.count + 1);
    for (uint32_t i = 0; i < 2 * level->portals.count; i++)
        offsets[level->portals.items[i / 2].clusters[i % 2]]++;
    for (uint32_t i = 0; i < level->clusters.count; i++)
        offsets[i + 1] += offsets[i];

    bspz_portal *const portals = BSP_NEW(arena, bspz_portal, 2 * (size_t)level->portals.count);
    bsp_arena *const scratch = bsp_arena_child(arena);
    for (uint32_t i = level->portals.count; i-- > 0;) {
        const bsp_portal *const portal = &level->portals.items[i];
        const bsp_trace_face polygon = bsp_portal_trace_face(scratch, level, i);
        for (uint32_t side = 0; side < 2; side++)
            portals[--offsets[portal->clusters[side]]] = portal_from(arena, portal, polygon, side);
    }
    bsp_arena_free(scratch);
    lists->portals = portals;
    lists->portal_offsets = offsets;
}

bsp_sector_lists bsp_sector_lists_of(bsp_arena *arena, const bsp_index *index)
{
    bsp_sector_lists lists = {0};
    BSP_RESERVE(arena, lists.walls, index->level->leaf_faces.count);
    BSP_PUSH(arena, lists.wall_offsets, 0);
    bsp_sector_lists_extend(arena, index, &lists);
    list_portals(arena, index->level, &lists);
    return lists;
}
