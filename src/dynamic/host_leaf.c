#include "dynamic/host_leaf.h"

/* What a wall divides of the space in front of the earlier ones; NULL if it only bounds that. */
static const bsp_polygon *wall_section(bsp_arena *arena, const bsp_static_tree *static_tree,
                                       uint32_t leaf, const bsp_wall *walls, uint32_t wall)
{
    const bsp_tree_view *const tree = &static_tree->tree;
    for (uint32_t link = tree->leaf_parents[leaf]; link != BSP_NONE;
         link = tree->node_parents[link / 2])
        if (bsp_plane_same(tree->nodes[link / 2].plane, walls[wall].plane))
            return NULL;
    const bsp_polygon *section =
        bsp_tree_section(arena, tree, leaf | BSP_LEAF_BIT, walls[wall].plane, &BSP_GRID_FRAME);
    for (uint32_t i = 0; section && i < wall; i++)
        section = bsp_polygon_clip(arena, tree->planes, section, bsp_plane_flip(walls[i].plane));
    return section;
}

bsp_host_leaf *bsp_host_leaf_new(bsp_update_context *update, const bsp_static_tree *static_tree,
                                 uint32_t leaf)
{
    const bsp_leaf *const static_leaf = &static_tree->level->leaves.items[leaf];
    bsp_host_leaf *const host = BSP_NEW(update->keep, bsp_host_leaf, 1);
    *host = (bsp_host_leaf){.leaf = leaf,
                            .root = bsp_dyn_node_leaf((uint8_t)static_leaf->contents),
                            .stand_in = leaf | BSP_LEAF_BIT};
    bsp_dyn_node *inside = &host->root;
    for (uint32_t i = 0; i < static_leaf->walls.count; i++) {
        const bsp_wall *const walls = static_tree->level->walls.items + static_leaf->walls.first;
        const bsp_polygon *const section =
            wall_section(update->worker.keep, static_tree, leaf, walls, i);
        if (!section)
            continue;
        const uint32_t front = bsp_plane_is_flipped(walls[i].plane);
        bsp_pieces_add_like(update->keep, &inside->pieces, &(bsp_piece){.surface = BSP_NONE},
                            bsp_polygon_copy(update->keep, section));
        inside->fixed = true;
        inside->plane = walls[i].plane - front;
        inside->children = BSP_NEW(update->keep, bsp_dyn_node, 2);
        inside->children[front] = bsp_dyn_node_leaf(inside->static_contents);
        inside->children[!front] = bsp_dyn_node_leaf((uint8_t)walls[i].behind);
        inside = &inside->children[front];
    }
    return host;
}

/* No border of an instance crosses a leaf, so testing any part of its boundary gives its contents.
 */
typedef struct probe {
    const bsp_polygon *polygon;
    bsp_plane_ref toward; /* Its plane, facing into the cell. */
} probe;

typedef struct visit {
    bsp_dyn_node *node;
    probe boundary;
    bsp_indices objects;
    bool all; /* An ancestor was altered. */
} visit;

static uint8_t contents_of(const bsp_update_context *update, const visit *leaf)
{
    bsp_contents contents = leaf->node->static_contents;
    const bsp_polygon *const polygon = leaf->boundary.polygon;
    if (!polygon || !bsp_contents_is_open(contents))
        return (uint8_t)contents;
    for (uint32_t i = 0; i < leaf->objects.count; i++)
        contents = bsp_stronger_contents(
            contents, bsp_instance_contents(update->worker.scratch, update->job.planes,
                                            &update->instances[leaf->objects.items[i]], polygon,
                                            polygon->plane != leaf->boundary.toward));
    return (uint8_t)contents;
}

static visit visit_child(const bsp_update_context *update, const visit *parent, uint32_t half)
{
    const bsp_dyn_node *const node = parent->node;
    visit child = {.node = &node->children[half],
                   .boundary = {node->pieces.first->polygon, node->plane + half},
                   .all = parent->all || node->altered};
    for (uint32_t i = 0; i < parent->objects.count; i++) {
        const uint32_t object = parent->objects.items[i];
        if (bsp_side_has(
                bsp_box_side(update->job.planes, &update->instances[object].box, node->plane),
                half))
            BSP_PUSH(update->worker.scratch, child.objects, object);
    }
    return child;
}

void bsp_host_leaf_update_contents(bsp_update_context *update, const bsp_static_tree *static_tree,
                                   bsp_host_leaf *host)
{
    bsp_arena *const scratch = update->worker.scratch;
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    visit first = {.node = &host->root, .objects = host->objects};
    const uint32_t link = static_tree->tree.leaf_parents[host->leaf];
    if (!host->root.children && host->objects.count > 0 && link != BSP_NONE) {
        const bsp_plane_ref toward =
            bsp_plane_flip(bsp_tree_parent_plane(&static_tree->tree, link));
        first.boundary = (probe){
            bsp_tree_section(scratch, &static_tree->tree, link / 2, toward, &BSP_GRID_FRAME),
            toward};
    }

    BSP_ARRAY(visit) pending = {0};
    BSP_PUSH(scratch, pending, first);
    while (pending.count > 0) {
        const visit next = BSP_POP(pending);
        bsp_dyn_node *const node = next.node;
        node->reached = true;
        if (!node->children) {
            node->contents = contents_of(update, &next);
            continue;
        }
        for (uint32_t half = 0; half < 2; half++) {
            if (next.all || node->altered || node->children[half].reached) {
                const visit child = visit_child(update, &next, half);
                BSP_PUSH(scratch, pending, child);
            }
        }
    }
    bsp_arena_rewind(scratch, mark);
}

static bool is_unaffected_leaf(const bsp_dyn_node *node)
{
    return !node->children && node->contents == node->static_contents;
}

bool bsp_host_leaf_is_unaffected(const bsp_host_leaf *host)
{
    const bsp_dyn_node *node = &host->root;
    while (node->fixed) {
        const uint32_t inside = bsp_plane_is_flipped(node->pieces.first->polygon->plane);
        if (!is_unaffected_leaf(&node->children[!inside]))
            return false;
        node = &node->children[inside];
    }
    return is_unaffected_leaf(node);
}

/* A face of a solid tree lies within the cell of its node, so only the nodes below that cut it. */
static const bsp_polygon *part_in_cell(bsp_arena *arena, const bsp_tree_view *tree, uint32_t leaf,
                                       const bsp_polygon *polygon)
{
    for (uint32_t link = tree->leaf_parents[leaf];
         polygon && link != BSP_NONE &&
         !bsp_plane_same(tree->nodes[link / 2].plane, polygon->plane);
         link = tree->node_parents[link / 2])
        polygon = bsp_polygon_clip(arena, tree->planes, polygon, bsp_tree_parent_plane(tree, link));
    return polygon;
}

bsp_face_parts bsp_host_leaf_face_parts(bsp_update_context *update,
                                        const bsp_static_tree *static_tree, bsp_host_leaf *host)
{
    const bsp_level *const level = static_tree->level;
    const bool is_sector = level->tree == BSP_TREE_SECTOR;
    const bsp_range listed = level->leaves.items[host->leaf].faces;
    bsp_arena *const scratch = update->worker.scratch;
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    for (uint32_t i = listed.first; !host->has_face_parts && i < bsp_range_end(listed); i++) {
        const uint32_t face = level->leaf_faces.items[i];
        const bsp_range fragments = level->faces.items[face].fragments;
        for (uint32_t j = fragments.first; j < bsp_range_end(fragments); j++) {
            const bsp_fragment *const fragment = &level->fragments.items[j];
            const bsp_polygon *polygon = bsp_ring_polygon(scratch, level, &fragment->ring);
            if (!is_sector)
                polygon = part_in_cell(scratch, &static_tree->tree, host->leaf, polygon);
            if (polygon)
                BSP_PUSH(update->keep, host->face_parts,
                         (bsp_face_part){bsp_polygon_copy(update->keep, polygon),
                                         is_sector ? fragment->surface : face});
            bsp_arena_rewind(scratch, mark);
        }
    }
    host->has_face_parts = true;
    return host->face_parts;
}
