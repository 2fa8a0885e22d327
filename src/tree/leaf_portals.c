#include "tree/leaf_portals.h"

typedef struct search {
    const bsp_work_tree *tree;
    const bsp_frame *frame;
    bsp_leaf_portals *found; /* A list for each node; or one list, with an item for each. */
} search;

static bool is_closed_leaf(const bsp_work_tree *tree, bsp_child child)
{
    return bsp_is_leaf(child) && !bsp_contents_is_open(bsp_work_tree_branch(tree, child)->contents);
}

/* The part of a filtered polygon that touches open space, or NULL. */
static const bsp_polygon *open_part(const bsp_work_tree *tree, bsp_arena *scratch,
                                    bsp_filtered_polygon filtered)
{
    if (is_closed_leaf(tree, filtered.child))
        return NULL;
    const bsp_polygon *part = filtered.polygon;
    for (const bsp_piece *wall = bsp_work_tree_branch(tree, filtered.child)->pieces.first;
         wall && part; wall = wall->next)
        if (wall->roles & BSP_ROLE_STRUCTURE_BORDER)
            part = bsp_polygon_clip(scratch, tree->view.planes, part,
                                    bsp_plane_flip(wall->polygon->plane));
    return part;
}

static void search_node(void *context, uint32_t number, const bsp_worker *worker)
{
    const search *const self = context;
    const bsp_work_tree *const tree = self->tree;
    const bsp_node *const node = &tree->nodes.items[number];
    if (is_closed_leaf(tree, node->children[0]) || is_closed_leaf(tree, node->children[1]))
        return;

    bsp_arena *const scratch = worker->scratch;
    const bsp_polygon *const section =
        bsp_tree_section(scratch, &tree->view, number, node->plane, self->frame);
    if (!section)
        return;
    bsp_leaf_portals found = {0};
    bsp_tree_filter fronts =
        bsp_tree_filter_start(scratch, &tree->view, node->children[BSP_FRONT], section, BSP_FRONT);
    for (bsp_filtered_polygon front; bsp_tree_filter_next(&fronts, &front);) {
        const bsp_polygon *const half_open = open_part(tree, scratch, front);
        if (!half_open)
            continue;
        bsp_tree_filter backs = bsp_tree_filter_start(
            scratch, &tree->view, node->children[BSP_BACK], half_open, BSP_BACK);
        for (bsp_filtered_polygon back; bsp_tree_filter_next(&backs, &back);) {
            const bsp_polygon *const open = open_part(tree, scratch, back);
            if (open)
                BSP_PUSH(
                    scratch, found,
                    (bsp_leaf_portal){bsp_polygon_copy(worker->keep, open),
                                      {bsp_leaf_index(front.child), bsp_leaf_index(back.child)},
                                      number});
        }
    }
    found.items = bsp_alloc_copy(worker->keep, found.items, found.count, sizeof *found.items);
    self->found[number] = found;
}

bsp_leaf_portals bsp_find_leaf_portals(const bsp_job *job, bsp_arena *arena,
                                       const bsp_work_tree *tree, const bsp_frame *frame)
{
    search self = {tree, frame, BSP_NEW_ZEROED(arena, bsp_leaf_portals, tree->nodes.count)};
    bsp_parallel_for(arena, job->workers, tree->nodes.count, search_node, &self);
    bsp_leaf_portals all = {0};
    for (uint32_t node = 0; node < tree->nodes.count; node++)
        for (uint32_t i = 0; i < self.found[node].count; i++)
            BSP_PUSH(arena, all, self.found[node].items[i]);
    return all;
}

static bsp_filtered_polygon first_part(bsp_arena *scratch, const bsp_work_tree *tree, uint32_t node,
                                       const bsp_polygon *polygon, uint32_t side)
{
    bsp_tree_filter filter = bsp_tree_filter_start(
        scratch, &tree->view, tree->nodes.items[node].children[side], polygon, side);
    bsp_filtered_polygon part;
    bsp_tree_filter_next(&filter, &part);
    return part;
}

static void find_one_at_node(void *context, uint32_t number, const bsp_worker *worker)
{
    const search *const self = context;
    const bsp_work_tree *const tree = self->tree;
    bsp_arena *const scratch = worker->scratch;
    const bsp_plane_ref plane = tree->nodes.items[number].plane;
    const bsp_piece *const held = tree->node_branches.items[number]->pieces.first;
    const bsp_polygon *polygon =
        held ? held->polygon : bsp_tree_section(scratch, &tree->view, number, plane, self->frame);
    if (polygon->plane != plane)
        polygon = bsp_polygon_flip(scratch, polygon);
    const bsp_filtered_polygon front = first_part(scratch, tree, number, polygon, BSP_FRONT);
    const bsp_filtered_polygon back = first_part(scratch, tree, number, front.polygon, BSP_BACK);
    self->found->items[number] =
        (bsp_leaf_portal){bsp_polygon_copy(worker->keep, back.polygon),
                          {bsp_leaf_index(front.child), bsp_leaf_index(back.child)},
                          number};
}

bsp_leaf_portals bsp_find_spanning_portals(const bsp_job *job, bsp_arena *arena,
                                           const bsp_work_tree *tree, const bsp_frame *frame)
{
    const uint32_t count = tree->nodes.count;
    bsp_leaf_portals all = {BSP_NEW(arena, bsp_leaf_portal, count), count, count};
    bsp_parallel_for(arena, job->workers, count, find_one_at_node, &(search){tree, frame, &all});
    return all;
}

bsp_leaf_graph bsp_leaf_graph_of(bsp_arena *arena, const bsp_leaf_portals *portals,
                                 uint32_t leaf_count)
{
    const uint32_t link_count = 2 * portals->count;
    const bsp_leaf_graph graph = {portals->items, BSP_NEW_ZEROED(arena, uint32_t, leaf_count + 1),
                                  BSP_NEW(arena, uint32_t, link_count)};
    for (uint32_t link = 0; link < link_count; link++)
        graph.starts[portals->items[link / 2].leaves[link % 2]]++;
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++)
        graph.starts[leaf + 1] += graph.starts[leaf];
    for (uint32_t link = link_count; link-- > 0;)
        graph.links[--graph.starts[portals->items[link / 2].leaves[link % 2]]] = link;
    return graph;
}
