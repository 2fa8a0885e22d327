/* The contents of leaves. A subtree that holds no border has the same contents throughout, and
 * takes them from its parent's plane: from a border in it, or else from what lies across it. */
#include "tree/work_tree.h"

typedef struct contents_search {
    const bsp_work_tree *tree;
    bsp_arena *scratch;
    unsigned border_role;
} contents_search;

static const bsp_piece *first_border(const contents_search *self, const bsp_branch *branch)
{
    const bsp_piece *piece = branch->pieces.first;
    while (piece && !(piece->roles & self->border_role))
        piece = piece->next;
    return piece;
}

/* The contents just behind a polygon that faces into a leaf from the boundary of its cell. Only
 * the leaves of a sector tree have borders to consult. */
static uint8_t contents_behind(const contents_search *self, const bsp_branch *leaf,
                               const bsp_polygon *probe)
{
    uint8_t contents = leaf->contents;
    for (const bsp_piece *wall = leaf->pieces.first; wall; wall = wall->next) {
        if (!(wall->roles & self->border_role))
            continue;
        const bsp_side side =
            bsp_polygon_side(self->tree->view.planes, probe, wall->polygon->plane);
        if (side == BSP_SIDE_ON)
            return wall->contents[BSP_BACK];
        if (side & BSP_SIDE_BACK)
            contents = wall->contents[BSP_BACK];
    }
    return contents;
}

static uint8_t contents_beside(const contents_search *self, uint32_t node, uint32_t side)
{
    const bsp_tree_view *const view = &self->tree->view;
    const bsp_plane_ref toward_side = view->nodes[node].plane ^ side;
    const bsp_piece *const border = first_border(self, self->tree->node_branches.items[node]);
    if (border)
        return border->contents[border->polygon->plane != toward_side];

    const bsp_arena_mark mark = bsp_arena_here(self->scratch);
    const bsp_polygon *const section =
        bsp_tree_section(self->scratch, view, node, bsp_plane_flip(toward_side), &BSP_GRID_FRAME);
    bsp_tree_filter filter = bsp_tree_filter_start(
        self->scratch, view, view->nodes[node].children[side ^ 1], section, BSP_FRONT);
    bsp_filtered_polygon across;
    bsp_tree_filter_next(&filter, &across);
    const uint8_t contents =
        contents_behind(self, bsp_work_tree_branch(self->tree, across.child), across.polygon);
    bsp_arena_rewind(self->scratch, mark);
    return contents;
}

static void fill_subtree(const bsp_work_tree *tree, bsp_child child, uint8_t contents)
{
    const bsp_range leaves = bsp_work_tree_leaves_below(tree, child);
    for (uint32_t i = leaves.first; i < bsp_range_end(leaves); i++)
        tree->leaves.items[i]->contents = contents;
}

void bsp_work_tree_find_contents(const bsp_work_tree *tree, bsp_arena *scratch,
                                 unsigned border_role, bsp_contents otherwise)
{
    const contents_search self = {tree, scratch, border_role};
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bool *const known_nodes = BSP_NEW(scratch, bool, tree->nodes.count);
    bool *const known_leaves = BSP_NEW(scratch, bool, tree->leaves.count);
    for (uint32_t i = 0; i < tree->leaves.count; i++) {
        bsp_branch *const leaf = tree->leaves.items[i];
        const bsp_piece *const wall = first_border(&self, leaf);
        known_leaves[i] = wall != NULL;
        leaf->contents = wall ? wall->contents[BSP_FRONT] : (uint8_t)otherwise;
    }

    /* Children are numbered after their parents. */
    for (uint32_t node = tree->nodes.count; node-- > 0;) {
        const bsp_child *const children = tree->nodes.items[node].children;
        bool known[2];
        for (uint32_t side = 0; side < 2; side++)
            known[side] =
                (bsp_is_leaf(children[side]) ? known_leaves
                                             : known_nodes)[bsp_leaf_index(children[side])];
        known_nodes[node] =
            known[0] || known[1] || first_border(&self, tree->node_branches.items[node]);
        for (uint32_t side = 0; side < 2 && known_nodes[node]; side++)
            if (!known[side])
                fill_subtree(tree, children[side], contents_beside(&self, node, side));
    }
    bsp_arena_rewind(scratch, mark);
}
