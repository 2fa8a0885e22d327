#include "tree/flood.h"

#include <string.h>

#include "tree/partition.h"

static bool seals(const bsp_scene *scene, const bsp_piece *piece)
{
    (void)scene;
    return bsp_piece_seals(piece);
}

/* The lowest node or leaf whose cell holds all of a box. */
static bsp_child cell_around(const bsp_work_tree *tree, const bsp_box *box)
{
    bsp_child child = bsp_work_tree_root(tree);
    while (!bsp_is_leaf(child)) {
        const bsp_node *const node = &tree->nodes.items[child];
        const bsp_side side = bsp_box_side(tree->view.planes, box, node->plane);
        if (side == BSP_SIDE_ACROSS)
            break;
        child = node->children[side == BSP_SIDE_BACK];
    }
    return child;
}

static bool stands_clear(const bsp_flood *flood, bsp_vec3 steps)
{
    bsp_grid_point points[BSP_SEED_PROBES];
    bsp_box box = bsp_box_empty();
    for (unsigned probe = 0; probe < BSP_SEED_PROBES; probe++) {
        points[probe] = bsp_seed_probe(flood->job->scene, steps, probe);
        bsp_box_add(&box, bsp_corner_on_grid(points[probe], 0).at);
    }
    box = bsp_box_grown(box, 1);
    const bsp_child start = cell_around(&flood->tree, &box);
    for (unsigned probe = 0; probe < BSP_SEED_PROBES; probe++) {
        const uint32_t leaf = bsp_tree_leaf_at(&flood->tree.view, start, points[probe]);
        if (!bsp_contents_is_open(flood->tree.leaves.items[leaf]->contents))
            return false;
    }
    return true;
}

static void find_seeds(bsp_flood *flood, bsp_arena *arena)
{
    const bsp_scene *const scene = flood->job->scene;
    for (uint32_t i = 0; i < scene->entities.count; i++) {
        const bsp_entity *const entity = &scene->entities.items[i];
        if (!(entity->flags & BSP_ENTITY_SEED))
            continue;
        /* A player start that lies on the floor is still meant to be above it. */
        const int most_lift = entity->flags & BSP_ENTITY_PLAYER ? 1 : 0;
        for (int lift = 0; lift <= most_lift; lift++) {
            bsp_vec3 origin = entity->origin;
            origin.v[scene->up] += lift;
            const bsp_vec3 steps = bsp_scene_to_steps(scene, origin);
            if (stands_clear(flood, steps)) {
                BSP_PUSH(arena, flood->seeds, (bsp_seed){i, bsp_nearest_grid_point(steps)});
                break;
            }
        }
    }
}

bsp_flood bsp_flood_prepare(const bsp_job *job, bsp_arena *arena, bsp_pieces pieces,
                            const bsp_frame *frame)
{
    bsp_flood flood = {
        .job = job, .frame = frame, .tree = bsp_temp_tree(job, arena, pieces, seals)};
    const uint32_t leaf_count = flood.tree.leaves.count;
    bsp_work_tree_find_contents(&flood.tree, arena, BSP_ROLE_STRUCTURE_BORDER, BSP_CONTENTS_EMPTY);
    find_seeds(&flood, arena);
    if (flood.seeds.count > 0)
        flood.portals = bsp_find_leaf_portals(job, arena, &flood.tree, frame);
    flood.graph = bsp_leaf_graph_of(arena, &flood.portals, leaf_count);
    flood.narrow = BSP_NEW_ZEROED(arena, bool, flood.portals.count);
    flood.inside = BSP_NEW(arena, bool, leaf_count);

    /* No brush comes near the frame, so a leaf that reaches it has a portal that does. */
    flood.outer = BSP_NEW_ZEROED(arena, bool, leaf_count);
    flood.outer[0] = leaf_count == 1;
    for (uint32_t i = 0; i < flood.portals.count; i++) {
        const bsp_leaf_portal *const portal = &flood.portals.items[i];
        for (uint32_t j = 0; j < portal->polygon->count; j++)
            if (bsp_frame_has_wall(frame, job->planes, portal->polygon->corners[j].edge))
                flood.outer[portal->leaves[0]] = flood.outer[portal->leaves[1]] = true;
    }
    return flood;
}

bool bsp_flood_run(bsp_flood *flood, bsp_arena *scratch, double least_width)
{
    for (uint32_t i = 0; least_width > 0 && i < flood->portals.count; i++)
        flood->narrow[i] =
            bsp_polygon_width(flood->job->planes, flood->portals.items[i].polygon) < least_width;
    memset(flood->inside, 0, flood->tree.leaves.count * sizeof *flood->inside);

    bsp_indices pending = {0};
    for (uint32_t i = 0; i < flood->seeds.count; i++)
        BSP_PUSH(scratch, pending, bsp_flood_leaf_at(flood, flood->seeds.items[i].at));
    while (pending.count > 0) {
        const uint32_t leaf = BSP_POP(pending);
        if (flood->outer[leaf])
            return false;
        if (flood->inside[leaf])
            continue;
        flood->inside[leaf] = true;
        for (uint32_t i = flood->graph.starts[leaf]; i < flood->graph.starts[leaf + 1]; i++)
            if (!flood->narrow[flood->graph.links[i] / 2])
                BSP_PUSH(scratch, pending, bsp_leaf_across(&flood->graph, flood->graph.links[i]));
    }
    return true;
}
