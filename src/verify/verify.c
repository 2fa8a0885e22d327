#include "verify/verify.h"

#include "common/base/parallel.h"
#include "verify/proof.h"

/* A stage may use what earlier ones left in the proof, but must not assume that they passed. */
static void (*const stages[])(verify_proof *) = {
    verify_source,   verify_faces, verify_placement, verify_sectors,  verify_regions,
    verify_clusters, verify_fill,  verify_surface,   verify_contents, verify_portals,
};

static void add_tallies(const verify_run *run, const bsp_level *level)
{
    const bool has_sectors = level->tree == BSP_TREE_SECTOR;
    verify_tally(run, BSP_CHECK_SURFACE, "surfaces whose visible parts are covered once",
                 level->scene.surfaces.count);
    verify_tally(run, BSP_CHECK_FACES, "flat, convex faces", level->faces.count);
    verify_tally(run, BSP_CHECK_JUNCTIONS, "vertices that make no T-junction",
                 level->vertices.count);
    verify_tally(run, BSP_CHECK_CELLS, "nodes that hold their faces", level->nodes.count);
    if (has_sectors)
        verify_tally(run, BSP_CHECK_SECTORS, "convex sectors", level->leaves.count);
    verify_tally(run, BSP_CHECK_CONTENTS,
                 has_sectors ? "sectors with the scene's contents throughout"
                             : "convex leaves with the scene's contents throughout",
                 level->leaves.count);
    verify_tally(run, BSP_CHECK_CLUSTERS, "clusters of one contents", level->clusters.count);
    verify_tally(run, BSP_CHECK_PORTALS, "portals, which cover every opening",
                 level->portals.count);
}

bsp_verdict bsp_verify_sampling(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                                uint32_t sight_lines)
{
    bsp_verdict verdict = {0};
    bsp_arena *const scratch = bsp_arena_child(arena);
    verify_proof proof = {
        .level = level,
        .planes = bsp_level_planes(level),
        .filled = level->models.items[0].flags & BSP_MODEL_FILLED,
        .structure_outside = bsp_structure_outside(&level->scene),
        .arena = scratch,
        .run = {scratch, bsp_worker_count(workers), arena, &verdict, NULL},
    };
    proof.tree = bsp_level_view(proof.arena, level);

    for (size_t i = 0; i < BSP_COUNT_OF(stages); i++)
        stages[i](&proof);
    add_tallies(&proof.run, level);
    if (verdict.total == 0 && level->pvs.count > 0)
        verify_sight(&proof, sight_lines);
    bsp_arena_free(scratch);
    return verdict;
}
