#include "tree/work_tree.h"

bsp_work_tree bsp_work_tree_of(const bsp_job *job, bsp_arena *arena, bsp_branch *roots,
                               uint32_t count)
{
    bsp_work_tree draft = {0};
    BSP_ARRAY(bsp_branch *) pending = {0};
    while (count > 0)
        BSP_PUSH(arena, pending, &roots[--count]);
    while (pending.count > 0) {
        bsp_branch *const branch = BSP_POP(pending);
        if (branch->children) {
            branch->number = draft.node_branches.count;
            BSP_PUSH(arena, draft.node_branches, branch);
            BSP_PUSH(arena, pending, &branch->children[BSP_BACK]);
            BSP_PUSH(arena, pending, &branch->children[BSP_FRONT]);
        } else {
            branch->number = draft.leaves.count | BSP_LEAF_BIT;
            BSP_PUSH(arena, draft.leaves, branch);
        }
    }

    bsp_node *const nodes = BSP_EXTEND(arena, draft.nodes, draft.node_branches.count);
    for (uint32_t i = 0; i < draft.nodes.count; i++) {
        const bsp_branch *const branch = draft.node_branches.items[i];
        nodes[i] = (bsp_node){.plane = branch->plane,
                              .children = {branch->children[0].number, branch->children[1].number}};
    }
    draft.view = bsp_tree_view_of(arena, job->planes, nodes, draft.nodes.count, draft.leaves.count);
    return draft;
}

static uint32_t outermost_leaf(const bsp_work_tree *draft, bsp_child child, uint32_t side)
{
    while (!bsp_is_leaf(child))
        child = draft->nodes.items[child].children[side];
    return bsp_leaf_index(child);
}

bsp_range bsp_work_tree_leaves_below(const bsp_work_tree *draft, bsp_child child)
{
    const uint32_t first = outermost_leaf(draft, child, BSP_FRONT);
    return (bsp_range){first, outermost_leaf(draft, child, BSP_BACK) + 1 - first};
}

typedef struct insertion {
    const bsp_work_tree *draft;
    bsp_tree_kind kind;
} insertion;

/* A piece on its way, with its address. */
typedef struct parcel {
    bsp_piece piece;
    bsp_branch *destination;
} parcel;

static void address_parts(const void *context, bsp_piece *piece, const bsp_worker *worker,
                          bsp_pieces *out)
{
    const insertion *const self = context;
    bsp_tree_filter sieve =
        bsp_tree_filter_start(worker->scratch, &self->draft->view, bsp_work_tree_root(self->draft),
                              piece->polygon, BSP_FRONT);
    sieve.stops_on_plane = self->kind == BSP_TREE_SOLID;
    for (bsp_filtered_polygon part; bsp_tree_filter_next(&sieve, &part);) {
        parcel *const sent = BSP_NEW(worker->keep, parcel, 1);
        *sent = (parcel){*piece, bsp_work_tree_branch(self->draft, part.child)};
        if (part.polygon != piece->polygon)
            sent->piece.polygon = bsp_polygon_copy(worker->keep, part.polygon);
        bsp_pieces_add(out, &sent->piece);
    }
}

void bsp_work_tree_insert(const bsp_job *job, bsp_arena *arena, const bsp_work_tree *draft,
                          bsp_tree_kind kind, bsp_pieces pieces)
{
    pieces = bsp_pieces_sift(job, arena, pieces, address_parts, &(insertion){draft, kind});
    for (bsp_piece *piece; (piece = bsp_pieces_take(&pieces));)
        bsp_pieces_add(&((parcel *)piece)->destination->pieces, piece);
}
