#include "targets/quake/numbering.h"

enum { SHARED_LEAF = -1 };

static bool is_own_leaf(const bsp_level *level, const bsp_leaf *leaf)
{
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++)
        if (bsp_face_is_drawn(&level->faces.items[level->leaf_faces.items[i]]))
            return true;
    return leaf->contents != BSP_CONTENTS_SOLID;
}

static void number_leaves(bsp_quake_numbering *self, const bsp_level *level, bsp_range leaves)
{
    const uint32_t first = self->leaf_count;
    for (uint32_t i = leaves.first; i < bsp_range_end(leaves); i++)
        if (is_own_leaf(level, &level->leaves.items[i]))
            self->leaves[i] = self->leaf_count++;
    if (self->leaf_count == first)
        self->leaves[leaves.first] = self->leaf_count++;
}

static void number_nodes(bsp_quake_numbering *self, const bsp_level *level, bsp_range nodes)
{
    for (uint32_t i = bsp_range_end(nodes); i-- > nodes.first;) {
        const bsp_child *const children = level->nodes.items[i].children;
        if (bsp_quake_number_of(self, children[0]) == SHARED_LEAF &&
            bsp_quake_number_of(self, children[1]) == SHARED_LEAF)
            self->nodes[i] = SHARED_LEAF;
    }
    for (uint32_t i = nodes.first; i < bsp_range_end(nodes); i++)
        if (self->nodes[i] != SHARED_LEAF)
            self->nodes[i] = (int32_t)self->node_count++;
    self->node_count += nodes.count == 0;
}

bsp_quake_numbering bsp_quake_number(bsp_arena *arena, const bsp_level *level)
{
    bsp_quake_numbering self = {.nodes = BSP_NEW_ZEROED(arena, int32_t, level->nodes.count),
                                .leaves = BSP_NEW_ZEROED(arena, uint32_t, level->leaves.count),
                                .headnodes = BSP_NEW(arena, int32_t, level->models.count),
                                .leaf_count = 1};
    for (uint32_t i = 0; i < level->models.count; i++) {
        self.headnodes[i] = (int32_t)self.node_count;
        number_leaves(&self, level, level->models.items[i].leaves);
        number_nodes(&self, level, level->models.items[i].nodes);
    }
    for (uint32_t i = 0; i < level->models.items[0].leaves.count; i++)
        if (self.leaves[i] > 0)
            BSP_PUSH(arena, self.clusters, level->leaves.items[i].cluster);
    return self;
}
