#include "dynamic/host_leaf.h"

/* What a wall divides of the space in front of the earlier ones; NULL if it only bounds that. */
static const bsp_polygon *wall_section(bsp_arena *arena, const bsp_static_tree *ground,
                                       uint32_t leaf, const bsp_wall *walls, uint32_t wall)
{
    const bsp_tree_view *const tree = &ground->tree;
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

bsp_host_leaf *bsp_host_leaf_new(bsp_update_context *season, const bsp_static_tree *ground,
                                 uint32_t leaf)
{
    const bsp_leaf *const still = &ground->level->leaves.items[leaf];
    bsp_host_leaf *const plot = BSP_NEW(season->keep, bsp_host_leaf, 1);
    *plot = (bsp_host_leaf){.leaf = leaf,
                            .root = bsp_dyn_node_leaf((uint8_t)still->contents),
                            .shown = leaf | BSP_LEAF_BIT};
    bsp_dyn_node *inside = &plot->root;
    for (uint32_t i = 0; i < still->walls.count; i++) {
        const bsp_wall *const walls = ground->level->walls.items + still->walls.first;
        const bsp_polygon *const section =
            wall_section(season->worker.keep, ground, leaf, walls, i);
        if (!section)
            continue;
        const uint32_t front = bsp_plane_is_flipped(walls[i].plane);
        bsp_pieces_add_like(season->keep, &inside->pieces, &(bsp_piece){.surface = BSP_NONE},
                            bsp_polygon_copy(season->keep, section));
        inside->fixed = true;
        inside->plane = walls[i].plane - front;
        inside->children = BSP_NEW(season->keep, bsp_dyn_node, 2);
        inside->children[front] = bsp_dyn_node_leaf(inside->ground);
        inside->children[!front] = bsp_dyn_node_leaf((uint8_t)walls[i].behind);
        inside = &inside->children[front];
    }
    return plot;
}

/* No border of a prop passes through a leaf, so any part of its boundary speaks for all of it. */
typedef struct probe {
    const bsp_polygon *polygon;
    bsp_plane_ref toward; /* Its plane, facing into the cell. */
} probe;

typedef struct visit {
    bsp_dyn_node *twig;
    probe boundary;
    bsp_indices residents;
    bool all; /* An ancestor was altered. */
} visit;

static uint8_t contents_of(const bsp_update_context *season, const visit *leaf)
{
    bsp_contents contents = leaf->twig->ground;
    const bsp_polygon *const polygon = leaf->boundary.polygon;
    if (!polygon || !bsp_contents_is_open(contents))
        return (uint8_t)contents;
    for (uint32_t i = 0; i < leaf->residents.count; i++)
        contents = bsp_stronger_contents(
            contents, bsp_instance_contents(season->worker.scratch, season->job.planes,
                                            &season->props[leaf->residents.items[i]], polygon,
                                            polygon->plane != leaf->boundary.toward));
    return (uint8_t)contents;
}

static visit visit_child(const bsp_update_context *season, const visit *parent, uint32_t half)
{
    const bsp_dyn_node *const node = parent->twig;
    visit child = {.twig = &node->children[half],
                   .boundary = {node->pieces.first->polygon, node->plane + half},
                   .all = parent->all || node->altered};
    for (uint32_t i = 0; i < parent->residents.count; i++) {
        const uint32_t object = parent->residents.items[i];
        if (bsp_side_has(bsp_box_side(season->job.planes, &season->props[object].box, node->plane),
                         half))
            BSP_PUSH(season->worker.scratch, child.residents, object);
    }
    return child;
}

void bsp_host_leaf_survey(bsp_update_context *season, const bsp_static_tree *ground,
                          bsp_host_leaf *plot)
{
    bsp_arena *const scratch = season->worker.scratch;
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    visit first = {.twig = &plot->root, .residents = plot->residents};
    const uint32_t link = ground->tree.leaf_parents[plot->leaf];
    if (!plot->root.children && plot->residents.count > 0 && link != BSP_NONE) {
        const bsp_plane_ref toward = bsp_plane_flip(bsp_tree_parent_plane(&ground->tree, link));
        first.boundary = (probe){
            bsp_tree_section(scratch, &ground->tree, link / 2, toward, &BSP_GRID_FRAME), toward};
    }

    BSP_ARRAY(visit) pending = {0};
    BSP_PUSH(scratch, pending, first);
    while (pending.count > 0) {
        const visit next = BSP_POP(pending);
        bsp_dyn_node *const twig = next.twig;
        twig->reached = true;
        if (!twig->children) {
            twig->contents = contents_of(season, &next);
            continue;
        }
        for (uint32_t half = 0; half < 2; half++) {
            if (next.all || twig->altered || twig->children[half].reached) {
                const visit child = visit_child(season, &next, half);
                BSP_PUSH(scratch, pending, child);
            }
        }
    }
    bsp_arena_rewind(scratch, mark);
}

static bool is_bare_leaf(const bsp_dyn_node *twig)
{
    return !twig->children && twig->contents == twig->ground;
}

bool bsp_host_leaf_is_bare(const bsp_host_leaf *plot)
{
    const bsp_dyn_node *twig = &plot->root;
    while (twig->fixed) {
        const uint32_t inside = bsp_plane_is_flipped(twig->pieces.first->polygon->plane);
        if (!is_bare_leaf(&twig->children[!inside]))
            return false;
        twig = &twig->children[inside];
    }
    return is_bare_leaf(twig);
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

bsp_patches bsp_host_leaf_patches(bsp_update_context *season, const bsp_static_tree *ground,
                                  bsp_host_leaf *plot)
{
    const bsp_level *const level = ground->level;
    const bool is_sector = level->tree == BSP_TREE_SECTOR;
    const bsp_range listed = level->leaves.items[plot->leaf].faces;
    bsp_arena *const scratch = season->worker.scratch;
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    for (uint32_t i = listed.first; !plot->has_patches && i < bsp_range_end(listed); i++) {
        const uint32_t face = level->leaf_faces.items[i];
        const bsp_range fragments = level->faces.items[face].fragments;
        for (uint32_t j = fragments.first; j < bsp_range_end(fragments); j++) {
            const bsp_fragment *const fragment = &level->fragments.items[j];
            const bsp_polygon *polygon = bsp_ring_polygon(scratch, level, &fragment->ring);
            if (!is_sector)
                polygon = part_in_cell(scratch, &ground->tree, plot->leaf, polygon);
            if (polygon)
                BSP_PUSH(season->keep, plot->patches,
                         (bsp_patch){bsp_polygon_copy(season->keep, polygon),
                                     is_sector ? fragment->surface : face});
            bsp_arena_rewind(scratch, mark);
        }
    }
    plot->has_patches = true;
    return plot->patches;
}
