/* Checks that each face is where the tree says: in its cell, in the lists of its leaves, and within
 * bounds. */
#include "verify/proof.h"

typedef struct placement {
    verify_groups listing_leaves; /* By face: the leaves that list it, in order. */
    uint32_t *holders;            /* By face: twice its node plus the way it faces, or BSP_NONE. */
    bsp_box *boxes;               /* By slot: around the faces held there and below. */
} placement;

static verify_location face_location(const verify_proof *proof, uint32_t face,
                                     const bsp_polygon *part)
{
    return verify_location_of(proof, proof->level->faces.items[face].surface, part);
}

static bool in_range(uint32_t index, bsp_range range)
{
    return index - range.first < range.count;
}

/* The leaves that a face may look into. */
static bsp_range check_holder(const verify_task *task, uint32_t face)
{
    const verify_proof *const proof = task->proof;
    const placement *const self = task->context;
    const bsp_polygon *const polygon = proof->faces[face];
    const uint32_t link = self->holders[face];
    if (link == BSP_NONE) {
        const bsp_range listing_leaves = verify_group_range(&self->listing_leaves, face);
        if (listing_leaves.count == 1)
            return (bsp_range){self->listing_leaves.items[listing_leaves.first], 1};
        verify_fail(task, BSP_CHECK_LEAF_FACES, face_location(proof, face, polygon),
                    "face %u is held by %u sectors", face, listing_leaves.count);
        return (bsp_range){0};
    }
    if (polygon->plane == bsp_plane_flip(bsp_tree_parent_plane(&proof->tree, link)))
        return verify_leaves_below(proof, proof->tree.nodes[link / 2].children[link % 2]);
    verify_fail(task, BSP_CHECK_CELLS, face_location(proof, face, polygon),
                "face %u does not lie in the plane of node %u, facing %s it", face, link / 2,
                link % 2 == BSP_FRONT ? "with" : "against");
    return (bsp_range){0};
}

static void check_face(const verify_task *task, uint32_t face)
{
    const verify_proof *const proof = task->proof;
    const placement *const self = task->context;
    const bsp_polygon *const polygon = proof->faces[face];
    const bsp_range cell = polygon ? check_holder(task, face) : (bsp_range){0};
    if (cell.count == 0)
        return;

    /* The filter meets leaves in the order of their numbers. */
    const bsp_range listing_leaves = verify_group_range(&self->listing_leaves, face);
    uint32_t next = listing_leaves.first;
    const bsp_child root = proof->level->models.items[proof->face_models[face]].root;
    bsp_tree_filter filter =
        bsp_tree_filter_start(task->scratch, &proof->tree, root, polygon, BSP_FRONT);
    for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);) {
        const uint32_t leaf = bsp_leaf_index(part.child);
        const uint32_t listing_leaf =
            next < bsp_range_end(listing_leaves) ? self->listing_leaves.items[next] : BSP_NONE;
        if (!in_range(leaf, cell)) {
            const bool by_node = self->holders[face] != BSP_NONE;
            verify_fail(task, BSP_CHECK_CELLS, face_location(proof, face, part.polygon),
                        "face %u reaches out of the cell of %s %u, into that of leaf %u", face,
                        by_node ? "node" : "sector", by_node ? self->holders[face] / 2 : cell.first,
                        leaf);
            return;
        }
        if (listing_leaf > leaf)
            verify_fail(task, BSP_CHECK_LEAF_FACES, face_location(proof, face, part.polygon),
                        "face %u looks into leaf %u, which does not list it", face, leaf);
        next += listing_leaf == leaf;
    }
    if (next < bsp_range_end(listing_leaves))
        verify_fail(task, BSP_CHECK_LEAF_FACES, face_location(proof, face, polygon),
                    "leaf %u lists face %u needlessly", self->listing_leaves.items[next], face);
}

static void add_face(const bsp_level *level, uint32_t index, bsp_box *box)
{
    const bsp_face *const face = &level->faces.items[index];
    for (uint32_t i = 0; i < face->corners.count; i++)
        bsp_box_add(box, bsp_face_point(level, face, i));
}

static void gather_leaves(const verify_proof *proof, placement *self)
{
    const bsp_level *const level = proof->level;
    verify_members listings = {0};
    for (uint32_t leaf = 0; leaf < level->leaves.count; leaf++) {
        const bsp_range faces = level->leaves.items[leaf].faces;
        bsp_box *const box = &self->boxes[verify_slot(level, leaf | BSP_LEAF_BIT)];
        *box = bsp_box_empty();
        for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
            BSP_PUSH(proof->arena, listings, (bsp_keyed){level->leaf_faces.items[i], leaf});
            if (level->tree == BSP_TREE_SECTOR)
                add_face(level, level->leaf_faces.items[i], box);
        }
    }
    self->listing_leaves = verify_group(proof->arena, &listings, level->faces.count);
}

static void gather_nodes(const bsp_level *level, const placement *self)
{
    for (uint32_t index = level->nodes.count; index-- > 0;) {
        const bsp_node *const node = &level->nodes.items[index];
        bsp_box *const box = &self->boxes[index];
        *box = bsp_box_empty();
        uint32_t face = node->first_face;
        for (uint32_t side = 0; side < 2; side++) {
            bsp_box_add_box(box, &self->boxes[verify_slot(level, node->children[side])]);
            for (uint32_t i = 0; i < node->face_counts[side]; i++, face++) {
                self->holders[face] = 2 * index + side;
                add_face(level, face, box);
            }
        }
    }
}

static bool fits(const verify_task *task, const bsp_bounds *bounds, bsp_child child)
{
    const placement *const self = task->context;
    const bsp_box *const faces = &self->boxes[verify_slot(task->proof->level, child)];
    const bsp_box stored = bsp_box_of_bounds(bounds);
    if (bsp_box_is_empty(faces))
        return bsp_box_is_empty(&stored);
    for (int axis = 0; axis < 3; axis++)
        if (stored.min.v[axis] > faces->min.v[axis] || stored.max.v[axis] < faces->max.v[axis])
            return false;
    return true;
}

static void check_node_bounds(const verify_task *task, uint32_t node)
{
    const bsp_level *const level = task->proof->level;
    for (uint32_t side = 0; side < 2; side++)
        if (!fits(task, &level->node_bounds.items[node].children[side],
                  level->nodes.items[node].children[side]))
            verify_fail(task, BSP_CHECK_BOUNDS, VERIFY_NOWHERE,
                        "the bounds of the %s of node %u do not fit the faces there",
                        side == BSP_FRONT ? "front" : "back", node);
}

static void check_model_bounds(const verify_task *task, uint32_t index)
{
    const bsp_model *const model = &task->proof->level->models.items[index];
    if (!fits(task, &model->bounds, model->root))
        verify_fail(task, BSP_CHECK_BOUNDS, VERIFY_NOWHERE,
                    "the bounds of model %u do not fit its faces", index);
}

static void find_leaves_below(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    proof->leaves_below = BSP_NEW(proof->arena, bsp_range, level->nodes.count);
    for (uint32_t node = level->nodes.count; node-- > 0;) {
        const bsp_child *const children = level->nodes.items[node].children;
        proof->leaves_below[node] = verify_leaves_below(proof, children[BSP_FRONT]);
        proof->leaves_below[node].count += verify_leaves_below(proof, children[BSP_BACK]).count;
    }
}

void verify_placement(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    placement self = {
        .holders = bsp_alloc_nones(proof->arena, level->faces.count),
        .boxes = BSP_NEW(proof->arena, bsp_box, level->nodes.count + level->leaves.count),
    };
    find_leaves_below(proof);
    gather_leaves(proof, &self);
    gather_nodes(level, &self);
    verify_each(proof, level->faces.count, check_face, &self);
    verify_each(proof, level->nodes.count, check_node_bounds, &self);
    verify_each(proof, level->models.count, check_model_bounds, &self);
}
