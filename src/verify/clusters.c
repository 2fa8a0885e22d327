/* Checks that the clusters are in order, and each leaf names the one that it is in. */
#include "verify/proof.h"

static bsp_range leaves_of(const verify_proof *proof, uint32_t cluster)
{
    return verify_leaves_below(proof, proof->level->clusters.items[cluster].root);
}

static void check_cluster(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_cluster *const cluster = &proof->level->clusters.items[index];
    const char *fault = NULL;
    if (index > 0 && leaves_of(proof, index).first < bsp_range_end(leaves_of(proof, index - 1)))
        fault = "does not follow the one before it in the tree";
    else if (!bsp_contents_is_open(cluster->contents))
        fault = "is not open";
    else if (proof->level->tree == BSP_TREE_SOLID && cluster->walls.count > 0)
        fault = "has walls, in a solid tree";
    if (fault)
        verify_fail(task, BSP_CHECK_CLUSTERS, VERIFY_NOWHERE, "cluster %u %s", index, fault);
}

static const char *cluster_name(bsp_arena *arena, uint32_t cluster)
{
    return cluster == BSP_NONE ? "no cluster" : bsp_alloc_printf(arena, "cluster %u", cluster);
}

static void check_leaf(const verify_task *task, uint32_t index)
{
    const bsp_level *const level = task->proof->level;
    const bsp_leaf *const leaf = &level->leaves.items[index];
    const uint32_t above = ((const uint32_t *)task->context)[index];
    const bool may_name_none =
        level->tree == BSP_TREE_SECTOR && !bsp_contents_is_open(leaf->contents);
    if (leaf->cluster != above && !(leaf->cluster == BSP_NONE && may_name_none))
        verify_fail(task, BSP_CHECK_CLUSTERS, VERIFY_NOWHERE, "leaf %u names %s, but is in %s",
                    index, cluster_name(task->scratch, leaf->cluster),
                    cluster_name(task->scratch, above));
}

void verify_clusters(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    uint32_t *const clusters_above = bsp_alloc_nones(proof->arena, level->leaves.count);
    for (uint32_t cluster = 0, leaf = 0; cluster < level->clusters.count; cluster++) {
        const bsp_range leaves = leaves_of(proof, cluster);
        for (leaf = BSP_MAX(leaf, leaves.first); leaf < bsp_range_end(leaves); leaf++)
            clusters_above[leaf] = cluster;
    }
    verify_each(proof, level->clusters.count, check_cluster, NULL);
    verify_each(proof, level->leaves.count, check_leaf, clusters_above);
}
