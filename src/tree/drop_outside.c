#include "tree/drop_outside.h"

#include "tree/classify_sides.h"

/* Which kinds of open leaf a subtree holds, or a surface faces. */
enum open_kinds { SOME_INSIDE = 1, SOME_FILLED = 2, BOTH_KINDS = SOME_INSIDE | SOME_FILLED };

typedef struct filling {
    bsp_work_tree tree;     /* Pruned. */
    int32_t *filled;        /* By leaf. */
    uint8_t *surface_kinds; /* By surface, for its pieces that seal. */
    bool has_plugs;
} filling;

/* Returns false if the piece has no role left. */
static bool fill_beside(bsp_piece *piece, const int32_t filled[2])
{
    for (int side = 0; side < 2; side++)
        if (filled[side] && piece->contents[side] != BSP_CONTENTS_SKY)
            piece->contents[side] = BSP_CONTENTS_SOLID;
    if (filled[BSP_FRONT])
        piece->roles &= BSP_ROLE_BORDER;
    if (piece->contents[BSP_FRONT] == piece->contents[BSP_BACK])
        piece->roles &= (uint8_t)~BSP_ROLES_OF_BORDERS;
    return piece->roles != 0;
}

static void keep_inside(const void *context, bsp_piece *piece, const bsp_worker *worker,
                        bsp_pieces *out)
{
    const filling *const self = context;
    const uint8_t kinds = bsp_piece_seals(piece) ? self->surface_kinds[piece->surface] : BOTH_KINDS;
    if (kinds != BOTH_KINDS) {
        if (fill_beside(piece, (const int32_t[]){kinds == SOME_FILLED, false}))
            bsp_pieces_add(out, piece);
        return;
    }
    /* Only across a plug can open space be filled on just one side of a piece. */
    const bsp_classified_parts parts = bsp_classify_sides(
        worker->scratch, &self->tree, self->filled, piece->polygon, self->has_plugs);
    for (const bsp_classified *part = parts.items; part < parts.items + parts.count; part++) {
        bsp_piece kept = *piece;
        if (!fill_beside(&kept, part->values))
            continue;
        if (parts.count == 1) {
            *piece = kept;
            bsp_pieces_add(out, piece);
        } else {
            bsp_pieces_add_like(worker->keep, out, &kept,
                                bsp_polygon_copy(worker->keep, part->polygon));
        }
    }
}

/* A view of the tree in which one leaf stands for each subtree whose leaves all have one value. A
 * value of 0 agrees with any other if `zero_is_any`. */
static bsp_tree_view pruned(bsp_arena *arena, const bsp_work_tree *tree, const int32_t *values,
                            bool zero_is_any)
{
    bsp_node *const nodes =
        bsp_alloc_copy(arena, tree->nodes.items, tree->nodes.count, sizeof *nodes);
    for (uint32_t link = 2 * tree->nodes.count; link-- > 0;) {
        bsp_child *const child = &nodes[link / 2].children[link % 2];
        if (bsp_is_leaf(*child))
            continue;
        const bsp_child *const below = nodes[*child].children;
        if (!bsp_is_leaf(below[0]) || !bsp_is_leaf(below[1]))
            continue;
        const int32_t front = values[bsp_leaf_index(below[BSP_FRONT])];
        const int32_t back = values[bsp_leaf_index(below[BSP_BACK])];
        if (front == back || (zero_is_any && (front == 0 || back == 0)))
            *child = below[front == 0];
    }
    bsp_tree_view view = tree->view;
    view.nodes = nodes;
    return view;
}

/* The tree holds the pieces that seal, so these need not be filtered from its root. Most lie at a
 * node with only one kind of open leaf in front. */
static uint8_t *find_surface_kinds(const bsp_flood *flood, bsp_arena *arena)
{
    const bsp_work_tree *const tree = &flood->tree;
    int32_t *const leaf_kinds = BSP_NEW_ZEROED(arena, int32_t, tree->leaves.count);
    for (uint32_t i = 0; i < tree->leaves.count; i++)
        if (bsp_contents_is_open(tree->leaves.items[i]->contents))
            leaf_kinds[i] = flood->inside[i] ? SOME_INSIDE : SOME_FILLED;
    const bsp_tree_view view = pruned(arena, tree, leaf_kinds, true);

    uint8_t *const kinds = BSP_NEW_ZEROED(arena, uint8_t, flood->job->scene->surfaces.count);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const bsp_node *const node = &view.nodes[i];
        const bsp_pieces held = tree->node_branches.items[i]->pieces;
        for (const bsp_piece *piece = held.first; piece; piece = piece->next) {
            const bsp_child front = node->children[piece->polygon->plane != node->plane];
            bsp_tree_filter filter =
                bsp_tree_filter_start(arena, &view, front, piece->polygon, BSP_FRONT);
            uint8_t *const own = &kinds[piece->surface];
            for (bsp_filtered_polygon part;
                 *own != BOTH_KINDS && bsp_tree_filter_next(&filter, &part);)
                *own |= (uint8_t)leaf_kinds[bsp_leaf_index(part.child)];
            bsp_arena_rewind(arena, mark);
        }
    }
    return kinds;
}

bsp_pieces bsp_drop_outside(const bsp_flood *flood, bsp_arena *arena, bsp_pieces pieces,
                            bool has_plugs)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_work_tree *const tree = &flood->tree;
    filling self = {*tree, BSP_NEW(scratch, int32_t, tree->leaves.count),
                    find_surface_kinds(flood, scratch), has_plugs};
    for (uint32_t i = 0; i < tree->leaves.count; i++)
        self.filled[i] = !flood->inside[i] && bsp_contents_is_open(tree->leaves.items[i]->contents);
    self.tree.view = pruned(scratch, tree, self.filled, false);
    pieces = bsp_pieces_map(flood->job, arena, pieces, keep_inside, &self);
    bsp_arena_free(scratch);
    return pieces;
}
