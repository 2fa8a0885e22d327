#include "dynamic/subtree.h"

#include "common/base/sort.h"
#include "dynamic/rejoin.h"
#include "tree/partition.h"

bsp_dyn_nodes bsp_subtree_nodes(bsp_arena *arena, bsp_dyn_node *root, bool only_reached)
{
    bsp_dyn_nodes list = {0};
    BSP_PUSH(arena, list, root);
    for (uint32_t i = 0; i < list.count; i++) {
        bsp_dyn_node *const children = list.items[i]->children;
        for (uint32_t half = 0; children && half < 2; half++)
            if (children[half].reached || !only_reached)
                BSP_PUSH(arena, list, &children[half]);
    }
    return list;
}

void bsp_dyn_node_drop_faces(bsp_update_context *update, bsp_dyn_node *node)
{
    for (uint32_t i = node->faces.first; i < bsp_range_end(node->faces); i++)
        BSP_PUSH(update->worker.keep, update->faces_gone, i);
    node->faces.count = 0;
}

void bsp_subtree_mark(bsp_update_context *update, bsp_dyn_node *root, const bsp_box *box)
{
    bsp_arena *const scratch = update->worker.scratch;
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_dyn_nodes pending = {0};
    BSP_PUSH(scratch, pending, root);
    while (pending.count > 0) {
        bsp_dyn_node *const node = BSP_POP(pending);
        node->reached = true;
        if (!node->children)
            continue;
        const bsp_side side = bsp_box_side(update->job.planes, box, node->plane);
        for (uint32_t half = 0; half < 2; half++)
            if (bsp_side_has(side, half))
                BSP_PUSH(scratch, pending, &node->children[half]);
    }
    bsp_arena_rewind(scratch, mark);
}

static uint32_t object_of(const bsp_update_context *update, const bsp_piece *piece)
{
    return update->job.scene->surfaces.items[piece->surface].object;
}

static bsp_rank rank_of(const bsp_update_context *update, const bsp_piece *piece)
{
    const uint32_t object = object_of(update, piece);
    const uint32_t tier = 2 * update->instances[object].mobility + !piece->leads;
    return (bsp_rank)tier << 32 | update->job.scene->objects.items[object].last_edit;
}

static void add_to_node(const bsp_update_context *update, bsp_dyn_node *node, bsp_piece *piece)
{
    const bsp_rank rank = rank_of(update, piece);
    node->rank = node->pieces.first ? BSP_MIN(node->rank, rank) : rank;
    bsp_pieces_add(&node->pieces, piece);
}

static void keep_on_node(const bsp_update_context *update, bsp_dyn_node *node,
                         const bsp_piece *piece)
{
    bsp_piece *const kept = bsp_alloc_copy(update->keep, piece, 1, sizeof *piece);
    kept->polygon = bsp_polygon_copy(update->keep, piece->polygon);
    add_to_node(update, node, kept);
    node->altered = true;
}

/* Returns whether there were any. */
static bool drop_dead_pieces(const bsp_update_context *update, bsp_dyn_node *node)
{
    bsp_pieces before = node->pieces;
    node->pieces = (bsp_pieces){0};
    bool dropped = false;
    for (bsp_piece *piece; (piece = bsp_pieces_take(&before));) {
        const bsp_range alive = update->instances[object_of(update, piece)].surfaces;
        if (piece->surface - alive.first < alive.count)
            add_to_node(update, node, piece);
        else
            dropped = true;
    }
    return dropped;
}

/* With nothing on one side, the plane has cut nothing, and the other side's tree will do as it is.
 */
static void splice(bsp_update_context *update, bsp_dyn_node *node)
{
    bsp_dyn_node *const children = node->children;
    const uint32_t survivor = children[BSP_BACK].children != NULL;
    bsp_dyn_node_drop_faces(update, node);
    bsp_dyn_node_drop_faces(update, &children[!survivor]);
    *node = children[survivor];
    node->reached = node->altered = true;
    update->counts.nodes_spliced++;
}

void bsp_subtree_remove_stale(bsp_update_context *update, bsp_dyn_node *root)
{
    const bsp_arena_mark mark = bsp_arena_here(update->worker.scratch);
    bsp_dyn_nodes reached = bsp_subtree_nodes(update->worker.scratch, root, true);
    while (reached.count > 0) {
        bsp_dyn_node *const node = BSP_POP(reached);
        if (!node->children || node->fixed || !drop_dead_pieces(update, node))
            continue;
        node->altered = true;
        if (node->pieces.first)
            update->counts.nodes_kept++;
        else if (!node->children[BSP_FRONT].children || !node->children[BSP_BACK].children)
            splice(update, node);
    }
    bsp_arena_rewind(update->worker.scratch, mark);
}

static bool needs_rebuilding(const bsp_dyn_node *node)
{
    return node->waiting.first || (node->children && !node->pieces.first);
}

typedef struct descent {
    bsp_dyn_node *at;
    bsp_piece *piece;
} descent;

typedef BSP_ARRAY(descent) descents;

static void pass_node(const bsp_update_context *update, descent one, descents *pending)
{
    bsp_arena *const arena = update->worker.keep;
    const bsp_polygon *parts[2];
    bsp_polygon_split(arena, update->job.planes, one.piece->polygon, one.at->plane, parts);
    for (uint32_t half = 0; half < 2; half++) {
        if (!parts[half])
            continue;
        bsp_piece *const part =
            parts[!half] ? bsp_pieces_add_like(arena, &(bsp_pieces){0}, one.piece, parts[half])
                         : one.piece;
        BSP_PUSH(update->worker.scratch, *pending, (descent){&one.at->children[half], part});
    }
}

/* If `stops` is given, adds the nodes at which a piece is the first to wait. */
static void send_down(bsp_update_context *update, descent first, bsp_dyn_nodes *stops)
{
    const bsp_arena_mark mark = bsp_arena_here(update->worker.scratch);
    const bsp_rank rank = rank_of(update, first.piece);
    descents pending = {0};
    BSP_PUSH(update->worker.scratch, pending, first);
    while (pending.count > 0) {
        const descent next = BSP_POP(pending);
        bsp_dyn_node *const node = next.at;
        const bsp_polygon *const polygon = next.piece->polygon;
        const bool passable = node->children && !needs_rebuilding(node);
        const bool in_plane = passable && bsp_plane_same(polygon->plane, node->plane);
        node->reached = true;
        if (in_plane && !node->fixed) {
            keep_on_node(update, node, next.piece);
        } else if (in_plane) {
            if (next.piece->roles & BSP_ROLE_FACE)
                BSP_PUSH(update->worker.scratch, pending,
                         (descent){&node->children[polygon->plane != node->plane], next.piece});
        } else if (passable && node->rank <= rank) {
            pass_node(update, next, &pending);
        } else if (bsp_contents_is_open(node->static_contents)) {
            if (stops && !node->waiting.first)
                BSP_PUSH(update->worker.keep, *stops, node);
            bsp_pieces_add(&node->waiting, next.piece);
        }
    }
    bsp_arena_rewind(update->worker.scratch, mark);
}

void bsp_subtree_insert(bsp_update_context *update, bsp_dyn_node *root, bsp_piece *piece)
{
    send_down(update, (descent){root, piece}, NULL);
}

/* Makes a leaf of the node, and returns all the pieces that were at it and below. */
static bsp_pieces collapse(bsp_update_context *update, bsp_dyn_node *root)
{
    bsp_dyn_nodes all = bsp_subtree_nodes(update->worker.keep, root, false);
    while (all.count > 0) {
        bsp_dyn_node *const node = BSP_POP(all);
        bsp_dyn_node_drop_faces(update, node);
        bsp_pieces_join(&node->waiting, node->pieces);
        if (node->children)
            bsp_pieces_join(&node->waiting,
                            bsp_rejoin(update->job.planes, &update->worker, node->plane,
                                       node->children[0].waiting, node->children[1].waiting,
                                       &update->counts.fragments_rejoined));
    }
    const bsp_pieces pieces = root->waiting;
    *root = bsp_dyn_node_leaf(root->static_contents);
    return pieces;
}

/* Partitions the pieces that wait at the leaves, and copies the result into dynamic nodes. */
static void partition_leaves(bsp_update_context *update, bsp_dyn_nodes nodes)
{
    bsp_arena *const scratch = bsp_arena_child(update->worker.keep);
    BSP_ARRAY(bsp_branch *) branches = {0};
    for (uint32_t i = 0; i < nodes.count; i++) {
        BSP_PUSH(scratch, branches, BSP_NEW(scratch, bsp_branch, 1));
        *BSP_LAST(branches) = bsp_branch_holding(nodes.items[i]->waiting);
    }
    bsp_partition(&update->job, scratch, update->policy, branches.items, branches.count);
    while (nodes.count > 0) {
        bsp_dyn_node *const node = BSP_POP(nodes);
        const bsp_branch *const branch = BSP_POP(branches);
        *node = bsp_dyn_node_leaf(node->static_contents);
        if (!branch->children)
            continue;
        node->plane = branch->plane;
        for (const bsp_piece *piece = branch->pieces.first; piece; piece = piece->next)
            keep_on_node(update, node, piece);
        node->children = BSP_NEW(update->keep, bsp_dyn_node, 2);
        for (uint32_t half = 0; half < 2; half++) {
            node->children[half].static_contents = node->static_contents;
            BSP_PUSH(update->worker.keep, nodes, &node->children[half]);
            BSP_PUSH(scratch, branches, &branch->children[half]);
        }
        update->counts.nodes_rebuilt++;
    }
    bsp_arena_free(scratch);
}

/* Builds the subtree anew, one rank after another, so the more mobile objects lie deeper. */
static void rebuild(bsp_update_context *update, bsp_dyn_node *root)
{
    bsp_arena *const arena = update->worker.keep;
    bsp_pieces collected = collapse(update, root);
    BSP_ARRAY(bsp_piece *) pieces = {0};
    for (bsp_piece *piece; (piece = bsp_pieces_take(&collected));)
        BSP_PUSH(arena, pieces, piece);
    bsp_keyed *const order = BSP_NEW(arena, bsp_keyed, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        order[i] = (bsp_keyed){(uint32_t)rank_of(update, pieces.items[i]), i};
    bsp_sort(update->worker.scratch, order, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        order[i].key = (uint32_t)(rank_of(update, pieces.items[order[i].item]) >> 32);
    bsp_sort(update->worker.scratch, order, pieces.count);

    for (uint32_t i = 0; i < pieces.count;) {
        const bsp_rank rank = rank_of(update, pieces.items[order[i].item]);
        bsp_dyn_nodes leaves = {0};
        for (; i < pieces.count && rank_of(update, pieces.items[order[i].item]) == rank; i++)
            send_down(update, (descent){root, pieces.items[order[i].item]}, &leaves);
        partition_leaves(update, leaves);
    }
}

void bsp_subtree_rebuild(bsp_update_context *update, bsp_dyn_node *root)
{
    bsp_dyn_nodes pending = {0};
    BSP_PUSH(update->worker.keep, pending, root);
    while (pending.count > 0) {
        bsp_dyn_node *const node = BSP_POP(pending);
        if (needs_rebuilding(node)) {
            rebuild(update, node);
            continue;
        }
        for (uint32_t half = 0; node->children && half < 2; half++)
            if (node->children[half].reached)
                BSP_PUSH(update->worker.keep, pending, &node->children[half]);
    }
}
