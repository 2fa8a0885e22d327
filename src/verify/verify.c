#include "verify/verify.h"

#include "common/base/parallel.h"
#include "verify/proof.h"

const char *bsp_check_name(bsp_check check)
{
    static const char *const names[BSP_CHECK_COUNT] = {
        [BSP_CHECK_SCENE] = "scene",       [BSP_CHECK_VERTICES] = "vertices",
        [BSP_CHECK_FACES] = "faces",       [BSP_CHECK_JUNCTIONS] = "junctions",
        [BSP_CHECK_CELLS] = "cells",       [BSP_CHECK_LEAF_FACES] = "leaf-faces",
        [BSP_CHECK_BOUNDS] = "bounds",     [BSP_CHECK_SECTORS] = "sectors",
        [BSP_CHECK_CONTENTS] = "contents", [BSP_CHECK_SURFACE] = "surface",
        [BSP_CHECK_FILL] = "fill",         [BSP_CHECK_CLUSTERS] = "clusters",
        [BSP_CHECK_PORTALS] = "portals",   [BSP_CHECK_SIGHT] = "sight",
    };
    return names[check];
}

/* A stage may use what earlier ones left in the proof, but must not assume that they passed. */
static void (*const stages[])(verify_proof *) = {
    verify_source,   verify_faces, verify_placement, verify_sectors,  verify_regions,
    verify_clusters, verify_fill,  verify_surface,   verify_contents, verify_portals,
};

bsp_verdict bsp_verify_sampling(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                                uint32_t sight_lines)
{
    verify_proof proof = {
        .level = level,
        .planes = bsp_level_planes(level),
        .filled = level->models.items[0].flags & BSP_MODEL_FILLED,
        .structure_outside = bsp_structure_outside(&level->scene),
        .arena = bsp_arena_child(arena),
        .workers = bsp_worker_count(workers),
        .verdict_arena = arena,
    };
    proof.tree = bsp_level_view(proof.arena, level);

    for (size_t i = 0; i < BSP_COUNT_OF(stages); i++)
        stages[i](&proof);
    if (proof.verdict.total == 0 && level->pvs.count > 0)
        verify_sight(&proof, sight_lines);
    bsp_arena_free(proof.arena);
    return proof.verdict;
}
