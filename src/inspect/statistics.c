#include "inspect/statistics.h"

#include "common/base/text.h"
#include "common/level/pvs.h"
#include "inspect/descent.h"
#include "inspect/describe.h"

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
    const bsp_level *const level = &statistics->file->level;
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

static void count_in_bspz(bsp_arena *arena, bsp_statistics *statistics)
{
    const bsp_level *const level = &statistics->file->level;
    bsp_error unused; /* The level was decoded from these very bytes. */
    bsp_container_open(arena, statistics->file->bytes, &statistics->chunks, &unused);
    for (uint32_t i = 0; i < statistics->world->faces.count; i++)
        statistics->fragments += level->faces.items[i].fragments.count;
    statistics->splits = statistics->world->splits;
    statistics->portals = level->portals.count;
    statistics->brushes = level->scene.brushes.count;
    statistics->materials = level->scene.materials.count;
    statistics->object_counts = bsp_count_objects(arena, level);
}

static void count_in_other(bsp_statistics *statistics)
{
    const bsp_inspected *const file = statistics->file;
    statistics->fragments = statistics->splits = statistics->portals = BSP_NONE;
    statistics->brushes = file->quake && bsp_quake_is_quake2(file->quake->dialect)
                              ? file->quake->brushes.count
                              : BSP_NONE;
    statistics->materials = file->quake && file->quake->textures.count > 0
                                ? file->quake->textures.count
                                : statistics->inventory.textures.count;
    statistics->costs.sources.count = 0;
    if (statistics->clusters == 0)
        statistics->clusters = BSP_NONE;
    if (file->quake && file->hull == 0)
        statistics->faces = file->quake->models.items[0].faces.count;
    if (file->kind == BSP_INSPECTED_DOOM) {
        statistics->size = 0;
        for (uint32_t i = 0; i < statistics->inventory.lumps.count; i++)
            statistics->size += statistics->inventory.lumps.items[i].size;
    }
}

bsp_statistics bsp_statistics_of(bsp_arena *arena, const bsp_inspected *file, uint32_t top)
{
    const bsp_level *const level = &file->level;
    bsp_statistics statistics = {file,
                                 file->bytes.size,
                                 bsp_inventory_of(arena, file),
                                 .world = &level->models.items[0],
                                 .clusters = level->clusters.count,
                                 .visible_pairs =
                                     bsp_pvs_count_pairs(&level->pvs, level->clusters.count),
                                 .costs = bsp_costs_find(arena, level, top),
                                 .top = top};
    for (uint32_t i = 0; i < statistics.world->faces.count; i++)
        statistics.faces += bsp_face_is_drawn(&level->faces.items[i]);
    measure_tree(arena, &statistics);
    if (level->pvs.count > 0)
        statistics.views = bsp_views_find(arena, level, statistics.faces, top);
    if (file->kind == BSP_INSPECTED_BSPZ)
        count_in_bspz(arena, &statistics);
    else
        count_in_other(&statistics);
    return statistics;
}

const char *bsp_statistics_title(bsp_arena *arena, const bsp_statistics *statistics,
                                 const char *name)
{
    if (statistics->file->kind == BSP_INSPECTED_DOOM)
        name = bsp_alloc_printf(arena, "%s %s", name, statistics->file->doom.level.name);
    return bsp_text_printable(arena, name);
}
