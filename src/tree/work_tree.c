#include "tree/work_tree.h"

bsp_work_tree bsp_work_tree_of(const bsp_job *job, bsp_arena *arena, bsp_branch *roots,
                               uint32_t count)
{
    bsp_work_tree tree = {0};
    BSP_ARRAY(bsp_branch *) pending = {0};
    while (count > 0)
        BSP_PUSH(arena, pending, &roots[--count]);
    while (pending.count > 0) {
        bsp_branch *const branch = BSP_POP(pending);
        if (branch->children) {
            branch->number = tree.node_branches.count;
            BSP_PUSH(arena, tree.node_branches, branch);
            BSP_PUSH(arena, pending, &branch->children[BSP_BACK]);
            BSP_PUSH(arena, pending, &branch->children[BSP_FRONT]);
        } else {
            branch->number = tree.leaves.count | BSP_LEAF_BIT;
            BSP_PUSH(arena, tree.leaves, branch);
        }
    }

    bsp_node *const nodes = BSP_EXTEND(arena, tree.nodes, tree.node_branches.count);
    for (uint32_t i = 0; i < tree.nodes.count; i++) {
        const bsp_branch *const branch = tree.node_branches.items[i];
        nodes[i] = (bsp_node){.plane = branch->plane,
                              .children = {branch->children[0].number, branch->children[1].number}};
    }
    tree.view = bsp_tree_view_of(arena, job->planes, nodes, tree.nodes.count, tree.leaves.count);
    return tree;
}

static uint32_t outermost_leaf(const bsp_work_tree *tree, bsp_child child, uint32_t side)
{
    while (!bsp_is_leaf(child))
        child = tree->nodes.items[child].children[side];
    return bsp_leaf_index(child);
}

bsp_range bsp_work_tree_leaves_below(const bsp_work_tree *tree, bsp_child child)
{
    const uint32_t first = outermost_leaf(tree, child, BSP_FRONT);
    return (bsp_range){first, outermost_leaf(tree, child, BSP_BACK) + 1 - first};
}

typedef struct insertion {
    const bsp_work_tree *tree;
    bsp_tree_kind kind;
} insertion;

/* A piece, and the branch that it is to be added to. */
typedef struct routed_piece {
    bsp_piece piece;
    bsp_branch *destination;
} routed_piece;

static void route_parts(const void *context, bsp_piece *piece, const bsp_worker *worker,
                        bsp_pieces *out)
{
    const insertion *const self = context;
    bsp_tree_filter filter =
        bsp_tree_filter_start(worker->scratch, &self->tree->view, bsp_work_tree_root(self->tree),
                              piece->polygon, BSP_FRONT);
    filter.stops_on_plane = self->kind == BSP_TREE_SOLID;
    for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);) {
        routed_piece *const routed = BSP_NEW(worker->keep, routed_piece, 1);
        *routed = (routed_piece){*piece, bsp_work_tree_branch(self->tree, part.child)};
        if (part.polygon != piece->polygon)
            routed->piece.polygon = bsp_polygon_copy(worker->keep, part.polygon);
        bsp_pieces_add(out, &routed->piece);
    }
}

void bsp_work_tree_insert(const bsp_job *job, bsp_arena *arena, const bsp_work_tree *tree,
                          bsp_tree_kind kind, bsp_pieces pieces)
{
    pieces = bsp_pieces_map(job, arena, pieces, route_parts, &(insertion){tree, kind});
    for (bsp_piece *piece; (piece = bsp_pieces_take(&pieces));)
        bsp_pieces_add(&((routed_piece *)piece)->destination->pieces, piece);
}
