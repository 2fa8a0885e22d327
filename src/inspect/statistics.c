#include "inspect/statistics.h"

#include "common/level/pvs.h"
#include "common/level/storage.h"
#include "inspect/describe.h"
#include "inspect/subtree.h"

/* The sum of the leaves' depths in a tree whose levels are all full but the last. */
static uint64_t least_depth_sum(uint64_t leaves)
{
    uint32_t full_levels = 0;
    while (leaves >> (full_levels + 1) != 0)
        full_levels++;
    return leaves * full_levels + 2 * (leaves - (UINT64_C(1) << full_levels));
}

static void measure_tree(bsp_arena *arena, bsp_statistics *statistics)
{
    const bsp_level *const level = &statistics->level;
    uint64_t depth_sum = 0;
    bsp_descent descent = bsp_descent_start(arena, level, statistics->world->root, BSP_ANY_DEPTH);
    for (bsp_visit visit; bsp_descent_next(&descent, &visit);) {
        if (bsp_is_leaf(visit.child)) {
            const bsp_leaf *const leaf = &level->leaves.items[bsp_leaf_index(visit.child)];
            statistics->sectors += leaf->contents != BSP_CONTENTS_SOLID;
            statistics->depth_max = BSP_MAX(statistics->depth_max, visit.depth);
            depth_sum += visit.depth;
        }
    }
    const uint32_t leaves = statistics->world->leaves.count;
    statistics->depth_mean = (double)depth_sum / leaves;
    statistics->balance = depth_sum > 0 ? (double)least_depth_sum(leaves) / (double)depth_sum : 1;
}

bsp_status bsp_statistics_gather(bsp_arena *arena, bsp_bytes file, uint32_t top,
                                 bsp_statistics *statistics, bsp_error *err)
{
    *statistics = (bsp_statistics){.file_size = file.size};
    bsp_status status = bsp_container_open(arena, file, &statistics->chunks, err);
    if (status == BSP_OK)
        status = bsp_level_decode(arena, file, 1, &statistics->level, err);
    if (status != BSP_OK)
        return status;

    const bsp_level *const level = &statistics->level;
    statistics->world = &level->models.items[0];
    for (uint32_t i = 0; i < statistics->world->faces.count; i++) {
        statistics->faces += bsp_face_is_drawn(&level->faces.items[i]);
        statistics->fragments += level->faces.items[i].fragments.count;
    }
    statistics->shares = bsp_object_shares(arena, level);
    measure_tree(arena, statistics);
    statistics->visible_pairs = bsp_pvs_count_pairs(&level->pvs, level->clusters.count);
    if (level->pvs.count > 0)
        statistics->views = bsp_views_find(arena, level, statistics->faces, top);
    statistics->costs = bsp_costs_find(arena, level, top);
    return BSP_OK;
}
