/* Builds the verifier's two partitions: one down to the clusters, one down to the leaves. */
#include "verify/proof.h"

typedef struct partitioner {
    const bsp_level *level;
    bsp_arena *arena;
    verify_partition *partition;
    const uint32_t *rooted_clusters; /* By slot; NULL to go on down to the leaves. */
    uint32_t model;
} partitioner;

static bsp_child add_node(const partitioner *self, bsp_plane_ref plane, bsp_child front,
                          bsp_child back)
{
    verify_partition *const partition = self->partition;
    BSP_PUSH(self->arena, partition->nodes, (bsp_node){.plane = plane, .children = {front, back}});
    BSP_PUSH(self->arena, partition->node_models, self->model);
    return partition->nodes.count - 1;
}

static bsp_child add_region(const partitioner *self, verify_region region)
{
    BSP_PUSH(self->arena, self->partition->regions, region);
    return (self->partition->regions.count - 1) | BSP_LEAF_BIT;
}

static bsp_child add_walled_cell(const partitioner *self, bsp_child cell, bsp_range walls,
                                 uint32_t cluster)
{
    bsp_child inside = add_region(self, (verify_region){cell, BSP_NONE, cluster});
    for (uint32_t wall = walls.count; wall-- > 0;)
        inside = add_node(self, self->level->walls.items[walls.first + wall].plane, inside,
                          add_region(self, (verify_region){cell, wall, BSP_NONE}));
    return inside;
}

/* Returns BSP_NONE if the partition goes on below the cell. */
static bsp_child add_final_cell(const partitioner *self, bsp_child cell)
{
    const bsp_level *const level = self->level;
    const uint32_t cluster =
        self->rooted_clusters ? self->rooted_clusters[verify_slot(level, cell)] : BSP_NONE;
    if (cluster != BSP_NONE)
        return add_walled_cell(self, cell, level->clusters.items[cluster].walls, cluster);
    if (!bsp_is_leaf(cell))
        return BSP_NONE;
    const bsp_range walls =
        self->rooted_clusters ? (bsp_range){0} : level->leaves.items[bsp_leaf_index(cell)].walls;
    return add_walled_cell(self, cell, walls, BSP_NONE);
}

/* Children come before their parents. */
static void add_model(const partitioner *self)
{
    const bsp_level *const level = self->level;
    bsp_child *const entries = self->partition->entries;
    bsp_indices cells = {0};
    BSP_PUSH(self->arena, cells, level->models.items[self->model].root);
    for (uint32_t i = 0; i < cells.count; i++) {
        const bsp_child cell = cells.items[i];
        entries[verify_slot(level, cell)] = add_final_cell(self, cell);
        for (int side = 0; side < 2 && entries[verify_slot(level, cell)] == BSP_NONE; side++)
            BSP_PUSH(self->arena, cells, level->nodes.items[cell].children[side]);
    }
    while (cells.count > 0) {
        const bsp_child cell = BSP_POP(cells);
        if (entries[verify_slot(level, cell)] != BSP_NONE)
            continue;
        const bsp_node *const node = &level->nodes.items[cell];
        entries[cell] =
            add_node(self, node->plane, entries[verify_slot(level, node->children[BSP_FRONT])],
                     entries[verify_slot(level, node->children[BSP_BACK])]);
    }
}

static verify_partition make_partition(const verify_proof *proof, uint32_t model_count,
                                       const uint32_t *rooted_clusters)
{
    const bsp_level *const level = proof->level;
    verify_partition partition = {
        .entries = bsp_alloc_nones(proof->arena, level->nodes.count + level->leaves.count)};
    for (uint32_t model = 0; model < model_count; model++)
        add_model(&(partitioner){level, proof->arena, &partition, rooted_clusters, model});
    partition.tree = bsp_tree_view_of(proof->arena, proof->planes, partition.nodes.items,
                                      partition.nodes.count, partition.regions.count);
    partition.tested = BSP_NEW_ZEROED(proof->arena, atomic_bool, partition.regions.count);
    return partition;
}

void verify_regions(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    uint32_t *const rooted_clusters =
        bsp_alloc_nones(proof->arena, level->nodes.count + level->leaves.count);
    for (uint32_t i = 0; i < level->clusters.count; i++)
        rooted_clusters[verify_slot(level, level->clusters.items[i].root)] = i;
    proof->coarse = make_partition(proof, 1, rooted_clusters);
    proof->fine = make_partition(proof, level->models.count, NULL);
}
