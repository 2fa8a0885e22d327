#include "dynamic/subtree.h"

#include "common/base/sort.h"
#include "dynamic/rejoin.h"
#include "tree/partition.h"

bsp_side bsp_box_side(const bsp_plane *planes, const bsp_box *box, bsp_plane_ref ref)
{
    const bsp_vec3 normal = bsp_plane_normal(planes, ref);
    const bsp_vec3 size = bsp_vec3_sub(box->max, box->min);
    const double reach =
        bsp_vec3_dot(bsp_vec3_of(fabs(normal.x), fabs(normal.y), fabs(normal.z)), size) / 2;
    const double height = bsp_plane_height(planes, ref, bsp_vec3_lerp(box->min, box->max, 0.5));
    return height > reach ? BSP_SIDE_FRONT : height < -reach ? BSP_SIDE_BACK : BSP_SIDE_ACROSS;
}

bsp_dyn_nodes bsp_dyn_node_list(bsp_arena *arena, bsp_dyn_node *root, bool only_reached)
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

void bsp_dyn_node_shed_faces(bsp_update_context *season, bsp_dyn_node *twig)
{
    for (uint32_t i = twig->faces.first; i < bsp_range_end(twig->faces); i++)
        BSP_PUSH(season->worker.keep, season->faces_gone, i);
    twig->faces.count = 0;
}

void bsp_dyn_node_reach(bsp_update_context *season, bsp_dyn_node *root, const bsp_box *box)
{
    bsp_arena *const scratch = season->worker.scratch;
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_dyn_nodes pending = {0};
    BSP_PUSH(scratch, pending, root);
    while (pending.count > 0) {
        bsp_dyn_node *const twig = BSP_POP(pending);
        twig->reached = true;
        if (!twig->children)
            continue;
        const bsp_side side = bsp_box_side(season->job.planes, box, twig->plane);
        for (uint32_t half = 0; half < 2; half++)
            if (bsp_side_has(side, half))
                BSP_PUSH(scratch, pending, &twig->children[half]);
    }
    bsp_arena_rewind(scratch, mark);
}

static uint32_t object_of(const bsp_update_context *season, const bsp_piece *piece)
{
    return season->job.scene->surfaces.items[piece->surface].object;
}

static bsp_rank rank_of(const bsp_update_context *season, const bsp_piece *piece)
{
    const uint32_t object = object_of(season, piece);
    const uint32_t tier = 2 * season->props[object].mobility + !piece->leads;
    return (bsp_rank)tier << 32 | season->job.scene->objects.items[object].last_edit;
}

static void add_to_node(const bsp_update_context *season, bsp_dyn_node *node, bsp_piece *piece)
{
    const bsp_rank rank = rank_of(season, piece);
    node->rank = node->pieces.first ? BSP_MIN(node->rank, rank) : rank;
    bsp_pieces_add(&node->pieces, piece);
}

static void settle(const bsp_update_context *season, bsp_dyn_node *node, const bsp_piece *piece)
{
    bsp_piece *const kept = bsp_alloc_copy(season->keep, piece, 1, sizeof *piece);
    kept->polygon = bsp_polygon_copy(season->keep, piece->polygon);
    add_to_node(season, node, kept);
    node->altered = true;
}

/* Returns whether there were any. */
static bool drop_dead_pieces(const bsp_update_context *season, bsp_dyn_node *node)
{
    bsp_pieces before = node->pieces;
    node->pieces = (bsp_pieces){0};
    bool dropped = false;
    for (bsp_piece *piece; (piece = bsp_pieces_take(&before));) {
        const bsp_range alive = season->props[object_of(season, piece)].surfaces;
        if (piece->surface - alive.first < alive.count)
            add_to_node(season, node, piece);
        else
            dropped = true;
    }
    return dropped;
}

/* With nothing on one side, the plane has cut nothing, and the other side's tree will do as it is.
 */
static void splice(bsp_update_context *season, bsp_dyn_node *node)
{
    bsp_dyn_node *const children = node->children;
    const uint32_t heir = children[BSP_BACK].children != NULL;
    bsp_dyn_node_shed_faces(season, node);
    bsp_dyn_node_shed_faces(season, &children[!heir]);
    *node = children[heir];
    node->reached = node->altered = true;
    season->tally.nodes_spliced++;
}

void bsp_dyn_node_prune(bsp_update_context *season, bsp_dyn_node *root)
{
    const bsp_arena_mark mark = bsp_arena_here(season->worker.scratch);
    bsp_dyn_nodes reached = bsp_dyn_node_list(season->worker.scratch, root, true);
    while (reached.count > 0) {
        bsp_dyn_node *const twig = BSP_POP(reached);
        if (!twig->children || twig->fixed || !drop_dead_pieces(season, twig))
            continue;
        twig->altered = true;
        if (twig->pieces.first)
            season->tally.nodes_kept++;
        else if (!twig->children[BSP_FRONT].children || !twig->children[BSP_BACK].children)
            splice(season, twig);
    }
    bsp_arena_rewind(season->worker.scratch, mark);
}

static bool needs_regrowing(const bsp_dyn_node *twig)
{
    return twig->waiting.first || (twig->children && !twig->pieces.first);
}

typedef struct traveller {
    bsp_dyn_node *at;
    bsp_piece *piece;
} traveller;

typedef BSP_ARRAY(traveller) travellers;

static void pass_node(const bsp_update_context *season, traveller one, travellers *pending)
{
    bsp_arena *const arena = season->worker.keep;
    const bsp_polygon *parts[2];
    bsp_polygon_split(arena, season->job.planes, one.piece->polygon, one.at->plane, parts);
    for (uint32_t half = 0; half < 2; half++) {
        if (!parts[half])
            continue;
        bsp_piece *const part =
            parts[!half] ? bsp_pieces_add_like(arena, &(bsp_pieces){0}, one.piece, parts[half])
                         : one.piece;
        BSP_PUSH(season->worker.scratch, *pending, (traveller){&one.at->children[half], part});
    }
}

/* If `stops` is given, adds the twigs at which a piece is the first to wait. */
static void send_down(bsp_update_context *season, traveller first, bsp_dyn_nodes *stops)
{
    const bsp_arena_mark mark = bsp_arena_here(season->worker.scratch);
    const bsp_rank rank = rank_of(season, first.piece);
    travellers pending = {0};
    BSP_PUSH(season->worker.scratch, pending, first);
    while (pending.count > 0) {
        const traveller next = BSP_POP(pending);
        bsp_dyn_node *const twig = next.at;
        const bsp_polygon *const polygon = next.piece->polygon;
        const bool passable = twig->children && !needs_regrowing(twig);
        const bool in_plane = passable && bsp_plane_same(polygon->plane, twig->plane);
        twig->reached = true;
        if (in_plane && !twig->fixed) {
            settle(season, twig, next.piece);
        } else if (in_plane) {
            if (next.piece->roles & BSP_ROLE_FACE)
                BSP_PUSH(season->worker.scratch, pending,
                         (traveller){&twig->children[polygon->plane != twig->plane], next.piece});
        } else if (passable && twig->rank <= rank) {
            pass_node(season, next, &pending);
        } else if (bsp_contents_is_open(twig->ground)) {
            if (stops && !twig->waiting.first)
                BSP_PUSH(season->worker.keep, *stops, twig);
            bsp_pieces_add(&twig->waiting, next.piece);
        }
    }
    bsp_arena_rewind(season->worker.scratch, mark);
}

void bsp_dyn_node_insert(bsp_update_context *season, bsp_dyn_node *root, bsp_piece *piece)
{
    send_down(season, (traveller){root, piece}, NULL);
}

/* Makes a leaf of the twig, and returns all the pieces that were at it and below. */
static bsp_pieces fell(bsp_update_context *season, bsp_dyn_node *root)
{
    bsp_dyn_nodes all = bsp_dyn_node_list(season->worker.keep, root, false);
    while (all.count > 0) {
        bsp_dyn_node *const twig = BSP_POP(all);
        bsp_dyn_node_shed_faces(season, twig);
        bsp_pieces_join(&twig->waiting, twig->pieces);
        if (twig->children)
            bsp_pieces_join(&twig->waiting,
                            bsp_rejoin(season->job.planes, &season->worker, twig->plane,
                                       twig->children[0].waiting, twig->children[1].waiting,
                                       &season->tally.fragments_rejoined));
    }
    const bsp_pieces pieces = root->waiting;
    *root = bsp_dyn_node_leaf(root->ground);
    return pieces;
}

/* Divides what waits at the leaves as the builder would, and copies the branches into twigs. */
static void sprout(bsp_update_context *season, bsp_dyn_nodes twigs)
{
    bsp_arena *const scratch = bsp_arena_child(season->worker.keep);
    BSP_ARRAY(bsp_branch *) branches = {0};
    for (uint32_t i = 0; i < twigs.count; i++) {
        BSP_PUSH(scratch, branches, BSP_NEW(scratch, bsp_branch, 1));
        *BSP_LAST(branches) = bsp_branch_holding(twigs.items[i]->waiting);
    }
    bsp_partition(&season->job, scratch, season->policy, branches.items, branches.count);
    while (twigs.count > 0) {
        bsp_dyn_node *const twig = BSP_POP(twigs);
        const bsp_branch *const branch = BSP_POP(branches);
        *twig = bsp_dyn_node_leaf(twig->ground);
        if (!branch->children)
            continue;
        twig->plane = branch->plane;
        for (const bsp_piece *piece = branch->pieces.first; piece; piece = piece->next)
            settle(season, twig, piece);
        twig->children = BSP_NEW(season->keep, bsp_dyn_node, 2);
        for (uint32_t half = 0; half < 2; half++) {
            twig->children[half].ground = twig->ground;
            BSP_PUSH(season->worker.keep, twigs, &twig->children[half]);
            BSP_PUSH(scratch, branches, &branch->children[half]);
        }
        season->tally.nodes_rebuilt++;
    }
    bsp_arena_free(scratch);
}

/* Each rank divides the leaves that those before it left. */
static void rebuild(bsp_update_context *season, bsp_dyn_node *root)
{
    bsp_arena *const arena = season->worker.keep;
    bsp_pieces felled = fell(season, root);
    BSP_ARRAY(bsp_piece *) pieces = {0};
    for (bsp_piece *piece; (piece = bsp_pieces_take(&felled));)
        BSP_PUSH(arena, pieces, piece);
    bsp_keyed *const order = BSP_NEW(arena, bsp_keyed, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        order[i] = (bsp_keyed){(uint32_t)rank_of(season, pieces.items[i]), i};
    bsp_sort(season->worker.scratch, order, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        order[i].key = (uint32_t)(rank_of(season, pieces.items[order[i].item]) >> 32);
    bsp_sort(season->worker.scratch, order, pieces.count);

    for (uint32_t i = 0; i < pieces.count;) {
        const bsp_rank rank = rank_of(season, pieces.items[order[i].item]);
        bsp_dyn_nodes leaves = {0};
        for (; i < pieces.count && rank_of(season, pieces.items[order[i].item]) == rank; i++)
            send_down(season, (traveller){root, pieces.items[order[i].item]}, &leaves);
        sprout(season, leaves);
    }
}

void bsp_dyn_node_regrow(bsp_update_context *season, bsp_dyn_node *root)
{
    bsp_dyn_nodes pending = {0};
    BSP_PUSH(season->worker.keep, pending, root);
    while (pending.count > 0) {
        bsp_dyn_node *const twig = BSP_POP(pending);
        if (needs_regrowing(twig)) {
            rebuild(season, twig);
            continue;
        }
        for (uint32_t half = 0; twig->children && half < 2; half++)
            if (twig->children[half].reached)
                BSP_PUSH(season->worker.keep, pending, &twig->children[half]);
    }
}
