#include "tree/output.h"

#include "tree/faces.h"
#include "tree/walls.h"

static void add_leaves(bsp_arena *scratch, const bsp_work_tree *tree, bsp_level *level)
{
    bsp_leaf *const leaves = BSP_EXTEND(level->scene.arena, level->leaves, tree->leaves.count);
    for (uint32_t i = 0; i < tree->leaves.count; i++) {
        const bsp_branch *const leaf = tree->leaves.items[i];
        leaves[i] = (bsp_leaf){.contents = leaf->contents, .cluster = BSP_NONE};
        if (leaf->pieces.first)
            leaves[i].walls =
                bsp_add_walls(scratch, leaf, BSP_ROLES_OF_SECOND_ROUND, BSP_ROLE_BORDER, level);
    }
}

/* In a sector tree, a cluster's cell reaches behind its walls, where leaves may only divide sky
 * from solid. */
static bool is_behind_the_walls(const bsp_level *level, const bsp_leaf *leaf)
{
    return level->tree == BSP_TREE_SECTOR && !bsp_contents_is_open(leaf->contents) &&
           leaf->faces.count == 0;
}

static void root_cluster(const bsp_work_tree *tree, const bsp_branch *branch, bsp_level *level)
{
    if (branch->cluster == BSP_NONE)
        return;
    level->clusters.items[branch->cluster].root = branch->number;
    const bsp_range leaves = bsp_work_tree_leaves_below(tree, branch->number);
    for (uint32_t i = leaves.first; i < bsp_range_end(leaves); i++)
        if (!is_behind_the_walls(level, &level->leaves.items[i]))
            level->leaves.items[i].cluster = branch->cluster;
}

static void assign_clusters(const bsp_work_tree *tree, bsp_level *level)
{
    const bsp_model *const world = &level->models.items[0];
    for (uint32_t i = 0; i < world->nodes.count; i++)
        root_cluster(tree, tree->node_branches.items[i], level);
    for (uint32_t i = 0; i < world->leaves.count; i++)
        root_cluster(tree, tree->leaves.items[i], level);
    for (uint32_t i = 0; (world->flags & BSP_MODEL_FILLED) && i < world->leaves.count; i++) {
        bsp_leaf *const leaf = &level->leaves.items[i];
        if (leaf->contents == BSP_CONTENTS_SOLID && leaf->cluster == BSP_NONE)
            leaf->flags |= BSP_LEAF_FILLED;
    }
}

static uint32_t count_fragments(const bsp_level *level, bsp_range faces)
{
    uint32_t count = 0;
    for (uint32_t i = faces.first; i < bsp_range_end(faces); i++)
        count += level->faces.items[i].fragments.count;
    return count;
}

void bsp_output_trees(const bsp_job *job, bsp_arena *scratch, const bsp_work_tree *tree,
                      const bsp_branch *roots, bsp_level *level)
{
    bsp_arena *const arena = level->scene.arena;
    for (uint32_t i = 0; i < level->models.count; i++) {
        bsp_model *const model = &level->models.items[i];
        model->root = roots[i].number;
        model->leaves = bsp_work_tree_leaves_below(tree, model->root);
        /* Each tree has one more leaf than it has nodes. */
        model->nodes = (bsp_range){model->leaves.first - i, model->leaves.count - 1};
    }
    bsp_node *const nodes = BSP_EXTEND(arena, level->nodes, tree->nodes.count);
    for (uint32_t i = 0; i < tree->nodes.count; i++)
        nodes[i] = tree->nodes.items[i];
    add_leaves(scratch, tree, level);
    bsp_add_faces(job, scratch, tree, level);
    assign_clusters(tree, level);
    bsp_add_bounds(level);
    for (uint32_t i = 0; i < level->models.count; i++) {
        bsp_model *const model = &level->models.items[i];
        model->splits = count_fragments(level, model->faces) - model->splits;
    }
}
