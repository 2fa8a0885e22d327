#include "dynamic/strip.h"

#include "common/base/sort.h"
#include "common/scene/mobility.h"
#include "dynamic/emit.h"
#include "dynamic/rejoin.h"
#include "dynamic/renumber.h"

typedef struct stripper {
    const bsp_level *level;
    bsp_level working;
    bsp_tree_view tree;
    bsp_worker worker;
    const uint32_t *mobilities;
    uint32_t next_leaf; /* Grafts are in order, and none is below another. */
} stripper;

static bool is_static(const stripper *self, uint32_t surface)
{
    return surface == BSP_NONE ||
           self->mobilities[self->level->scene.surfaces.items[surface].object] == 0;
}

/* A subtree's nodes and leaves are consecutive. */
static bsp_range leaves_below(const bsp_level *level, bsp_child root)
{
    bsp_child ends[2] = {root, root};
    for (uint32_t side = 0; side < 2; side++)
        while (!bsp_is_leaf(ends[side]))
            ends[side] = level->nodes.items[ends[side]].children[side];
    return (bsp_range){bsp_leaf_index(ends[BSP_FRONT]), ends[BSP_BACK] - ends[BSP_FRONT] + 1};
}

static void relist_faces(stripper *self, bsp_range leaves)
{
    const bsp_level *const level = self->level;
    BSP_ARRAY(bsp_keyed) faces = {0};
    for (uint32_t i = leaves.first; i < bsp_range_end(leaves); i++) {
        const bsp_range listed = level->leaves.items[i].faces;
        for (uint32_t j = listed.first; j < bsp_range_end(listed); j++)
            if (is_static(self, level->faces.items[level->leaf_faces.items[j]].surface))
                BSP_PUSH(self->worker.keep, faces, (bsp_keyed){.key = level->leaf_faces.items[j]});
    }
    bsp_sort(self->worker.scratch, faces.items, faces.count);
    for (uint32_t i = 0; i < faces.count; i++)
        if (i == 0 || faces.items[i].key != faces.items[i - 1].key)
            BSP_PUSH(self->working.scene.arena, self->working.leaf_faces, faces.items[i].key);
}

static bsp_pieces static_pieces(const stripper *self, const bsp_leaf *leaf)
{
    const bsp_level *const level = self->level;
    bsp_pieces pieces = {0};
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++) {
        const bsp_range own = level->faces.items[level->leaf_faces.items[i]].fragments;
        for (uint32_t j = own.first; j < bsp_range_end(own); j++) {
            const bsp_fragment *const fragment = &level->fragments.items[j];
            const bsp_piece piece = {.surface = fragment->surface, .roles = BSP_ROLE_FACE};
            const bsp_polygon *const polygon =
                is_static(self, piece.surface)
                    ? bsp_ring_polygon(self->worker.keep, level, &fragment->ring)
                    : NULL;
            if (polygon)
                bsp_pieces_add_like(self->worker.keep, &pieces, &piece, polygon);
        }
    }
    return pieces;
}

/* In a sector tree the graft's nodes cut the static faces. */
static void rejoin_faces(stripper *self, bsp_child root, bsp_range leaves)
{
    const bsp_level *const level = self->level;
    const uint32_t node_count = leaves.count - 1;
    bsp_pieces *const below = BSP_NEW(self->worker.keep, bsp_pieces, leaves.count);
    if (node_count == 0)
        below[0] = static_pieces(self, &level->leaves.items[leaves.first]);
    uint32_t joins = 0;
    for (uint32_t i = node_count; i-- > 0;) {
        const bsp_node *const node = &level->nodes.items[root + i];
        bsp_pieces halves[2];
        for (uint32_t side = 0; side < 2; side++) {
            const bsp_child child = node->children[side];
            halves[side] = bsp_is_leaf(child)
                               ? static_pieces(self, &level->leaves.items[bsp_leaf_index(child)])
                               : below[child - root];
        }
        below[i] = bsp_rejoin(self->tree.planes, &self->worker, node->plane, halves[BSP_FRONT],
                              halves[BSP_BACK], &joins);
    }
    const bsp_job job = {.scene = &level->scene, .planes = self->tree.planes, .workers = 1};
    const uint32_t first = self->working.faces.count;
    bsp_append_faces(&job, &self->worker, below[0], BSP_NONE, &self->working);
    for (uint32_t face = first; face < self->working.faces.count; face++)
        BSP_PUSH(self->working.scene.arena, self->working.leaf_faces, face);
}

static bool remove_graft(stripper *self, const bsp_graft *graft)
{
    bsp_level *const working = &self->working;
    const bsp_range leaves = leaves_below(self->level, graft->root);
    if (leaves.first < self->next_leaf)
        return false;
    self->next_leaf = bsp_range_end(leaves);

    bsp_leaf leaf = working->leaves.items[leaves.first];
    leaf.contents = graft->contents;
    leaf.cluster = graft->cluster;
    leaf.walls = graft->walls;
    leaf.faces.first = working->leaf_faces.count;
    if (working->tree == BSP_TREE_SECTOR)
        rejoin_faces(self, graft->root, leaves);
    else
        relist_faces(self, leaves);
    leaf.faces.count = working->leaf_faces.count - leaf.faces.first;
    working->leaves.items[leaves.first] = leaf;
    bsp_relink(working, bsp_tree_parent(&self->tree, graft->root), graft->cluster, graft->root,
               leaves.first | BSP_LEAF_BIT);
    return true;
}

bool bsp_strip(bsp_arena *arena, const bsp_level *level, uint32_t workers, bsp_level *static_level)
{
    *static_level = *level;
    if (level->grafts.count == 0 && !bsp_scene_has_mobile_surfaces(arena, &level->scene))
        return true;
    bsp_arena *const scratch = bsp_arena_child(arena);
    stripper self = {.level = level,
                     .working = bsp_level_working_copy(scratch, level),
                     .tree = bsp_level_view(scratch, level),
                     .worker = {.keep = scratch, .scratch = bsp_arena_child(scratch)},
                     .mobilities = bsp_scene_mobilities(scratch, &level->scene)};
    bool intact = true;
    for (uint32_t i = 0; intact && i < level->grafts.count; i++)
        intact = remove_graft(&self, &level->grafts.items[i]);
    bsp_indices surfaces = {0};
    for (uint32_t i = 0; i < level->scene.surfaces.count; i++)
        if (is_static(&self, i))
            BSP_PUSH(scratch, surfaces, i);
    intact = intact && bsp_renumber(arena, &self.working, &surfaces, workers, static_level);
    if (intact)
        bsp_carry_splits(scratch, level, static_level);
    bsp_arena_free(scratch);
    return intact;
}
