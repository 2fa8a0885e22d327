#include "dynamic/dynamic_tree.h"

#include "common/base/sort.h"
#include "common/scene/mobility.h"
#include "dynamic/renumber.h"
#include "tree/output.h"
#include "tree/splitter.h"

typedef struct change {
    bsp_dynamic_tree *dynamic;
    bsp_update_context update;
    BSP_ARRAY(bsp_host_leaf *) hosts; /* That it reaches. */
    BSP_ARRAY(bsp_keyed) ancestors;   /* The static nodes over those that it regrafts. */
    bsp_delta delta;
} change;

/* NULL where the static scene is closed: nothing mobile shows there. */
static bsp_host_leaf *enter_host(change *self, uint32_t leaf)
{
    bsp_dynamic_tree *const dynamic = self->dynamic;
    if (!bsp_contents_is_open(dynamic->static_tree.level->leaves.items[leaf].contents))
        return NULL;
    if (!dynamic->hosts[leaf])
        dynamic->hosts[leaf] = bsp_host_leaf_new(&self->update, &dynamic->static_tree, leaf);
    bsp_host_leaf *const host = dynamic->hosts[leaf];
    if (!host->in_change)
        BSP_PUSH(self->update.worker.keep, self->hosts, host);
    host->in_change = true;
    return host;
}

static void remove_object(bsp_indices *objects, uint32_t object)
{
    for (uint32_t i = 0; i < objects->count; i++)
        if (objects->items[i] == object)
            objects->items[i] = BSP_POP(*objects);
}

/* Marks all that an instance may touch, as it arrives or leaves. */
static void mark_instance(change *self, uint32_t object, const bsp_instance *instance, bool arrives)
{
    const bsp_static_tree *const static_tree = &self->dynamic->static_tree;
    bsp_arena *const arena = self->update.worker.keep;
    bsp_indices pending = {0};
    if (instance->surfaces.count > 0 && !bsp_box_is_empty(&instance->box))
        BSP_PUSH(arena, pending, static_tree->level->models.items[0].root);
    while (pending.count > 0) {
        const bsp_child child = BSP_POP(pending);
        if (!bsp_is_leaf(child)) {
            const bsp_node *const node = &static_tree->tree.nodes[child];
            const bsp_side side =
                bsp_box_side(static_tree->tree.planes, &instance->box, node->plane);
            for (uint32_t half = 0; half < 2; half++)
                if (bsp_side_has(side, half))
                    BSP_PUSH(arena, pending, node->children[half]);
            continue;
        }
        bsp_host_leaf *const host = enter_host(self, bsp_leaf_index(child));
        if (!host)
            continue;
        bsp_subtree_mark(&self->update, &host->root, &instance->box);
        if (arrives)
            BSP_PUSH(self->update.keep, host->objects, object);
        else
            remove_object(&host->objects, object);
    }
}

/* In the plane of a static node, only a face has anything to add. */
static void insert_piece(change *self, const bsp_piece *piece)
{
    const bsp_static_tree *const static_tree = &self->dynamic->static_tree;
    bsp_arena *const arena = self->update.worker.keep;
    bsp_tree_filter filter =
        bsp_tree_filter_start(arena, &static_tree->tree, static_tree->level->models.items[0].root,
                              piece->polygon, BSP_FRONT);
    filter.stops_on_plane = !(piece->roles & BSP_ROLE_FACE);
    for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);) {
        bsp_host_leaf *const host =
            bsp_is_leaf(part.child) ? enter_host(self, bsp_leaf_index(part.child)) : NULL;
        if (host)
            bsp_subtree_insert(&self->update, &host->root,
                               bsp_pieces_add_like(arena, &(bsp_pieces){0}, piece, part.polygon));
    }
}

/* Puts a child in the place of the host leaf's leaf. */
static void relink_host(change *self, bsp_host_leaf *host, bsp_child child)
{
    bsp_dynamic_tree *const dynamic = self->dynamic;
    bsp_level *const level = &dynamic->level;
    bsp_arena *const arena = self->update.worker.keep;
    const bsp_leaf *const leaf = &level->leaves.items[host->leaf];
    const bsp_child own = host->leaf | BSP_LEAF_BIT;
    if (level->tree == BSP_TREE_SECTOR && (child == own || host->stand_in == own)) {
        bsp_indices *const list = child == own ? &self->delta.faces_back : &self->update.faces_gone;
        for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++)
            BSP_PUSH(arena, *list, level->leaf_faces.items[i]);
    }

    uint32_t link = dynamic->static_tree.tree.leaf_parents[host->leaf];
    bsp_relink(level, link, leaf->cluster, host->stand_in, child);
    host->stand_in = child;
    for (; link != BSP_NONE && !dynamic->is_ancestor_queued[link / 2];
         link = dynamic->static_tree.tree.node_parents[link / 2]) {
        dynamic->is_ancestor_queued[link / 2] = true;
        BSP_PUSH(arena, self->ancestors, (bsp_keyed){~(link / 2), link / 2});
    }
}

static void update_host(change *self, bsp_host_leaf *host)
{
    bsp_update_context *const update = &self->update;
    bsp_dynamic_tree *const dynamic = self->dynamic;
    const bsp_child own = host->leaf | BSP_LEAF_BIT;
    host->in_change = false;
    bsp_subtree_rebuild(update, &host->root);
    host->root.altered |= host->stand_in == own;
    bsp_host_leaf_update_contents(update, &dynamic->static_tree, host);
    if (!bsp_host_leaf_is_unaffected(host)) {
        bsp_emit_subtree(update, &dynamic->static_tree, host, &dynamic->level,
                         &self->delta.rewritten);
        relink_host(self, host, host->root.record);
    } else if (host->stand_in != own) {
        const bsp_dyn_nodes nodes = bsp_subtree_nodes(update->worker.keep, &host->root, false);
        for (uint32_t i = 0; i < nodes.count; i++)
            bsp_dyn_node_drop_faces(update, nodes.items[i]);
        relink_host(self, host, own);
    }
}

/* A static node's own faces never change, so its old bounds cover them. */
static bsp_bounds bounds_now(const bsp_level *level, const bsp_bounds *static_bounds, bsp_child was,
                             bsp_child child)
{
    if (bsp_is_leaf(was))
        return child == was ? *static_bounds : bsp_bounds_below(level, child);
    bsp_bounds bounds = *static_bounds;
    for (uint32_t half = 0; half < 2; half++) {
        const bsp_bounds *const below = &level->node_bounds.items[child].children[half];
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = BSP_MIN(bounds.min[axis], below->min[axis]);
            bounds.max[axis] = BSP_MAX(bounds.max[axis], below->max[axis]);
        }
    }
    return bounds;
}

static void bound_ancestors(change *self)
{
    bsp_level *const level = &self->dynamic->level;
    const bsp_level *const static_level = self->dynamic->static_tree.level;
    bsp_sort(self->update.worker.scratch, self->ancestors.items, self->ancestors.count);
    for (uint32_t i = 0; i < self->ancestors.count; i++) {
        const uint32_t node = self->ancestors.items[i].item;
        self->dynamic->is_ancestor_queued[node] = false;
        for (uint32_t half = 0; half < 2; half++)
            level->node_bounds.items[node].children[half] =
                bounds_now(level, &static_level->node_bounds.items[node].children[half],
                           static_level->nodes.items[node].children[half],
                           level->nodes.items[node].children[half]);
        BSP_PUSH(self->update.worker.keep, self->delta.rewritten.nodes, node);
    }
    bsp_model *const world = &level->models.items[0];
    world->bounds = bounds_now(level, &static_level->models.items[0].bounds,
                               static_level->models.items[0].root, world->root);
}

bsp_delta bsp_dynamic_tree_change(bsp_dynamic_tree *dynamic, bsp_arena *arena,
                                  const bsp_source_objects *sources, const bsp_move *moves,
                                  uint32_t count)
{
    bsp_scene *const scene = &dynamic->level.scene;
    bsp_share_source_tables(sources, scene);
    while (dynamic->instances.count < scene->objects.count)
        BSP_PUSH(scene->arena, dynamic->instances, (bsp_instance){0});
    bsp_instance *const before = BSP_NEW(arena, bsp_instance, count);
    bsp_box *const boxes = BSP_NEW(arena, bsp_box, count);
    bsp_pieces pieces = {0};
    for (uint32_t i = 0; i < count; i++) {
        bsp_instance *const instance = &dynamic->instances.items[moves[i].object];
        before[i] = *instance;
        *instance = moves[i].isolated
                        ? bsp_instance_of(arena, moves[i].isolated, scene, moves[i].object, &pieces)
                        : (bsp_instance){0};
        instance->mobility = moves[i].mobility;
        boxes[i] = moves[i].isolated ? instance->box : bsp_box_empty();
    }

    dynamic->static_tree.tree.planes = scene->planes.list.items;
    change self = {
        .dynamic = dynamic,
        .delta = {.boxes = boxes, .box_count = count},
        .update = {.job = {.scene = scene, .planes = scene->planes.list.items, .workers = 1},
                   .policy = dynamic->policy,
                   .instances = dynamic->instances.items,
                   .keep = scene->arena,
                   .worker = {.keep = arena, .scratch = bsp_arena_child(arena)}}};
    for (uint32_t i = 0; i < count; i++) {
        mark_instance(&self, moves[i].object, &before[i], false);
        mark_instance(&self, moves[i].object, &dynamic->instances.items[moves[i].object], true);
    }
    for (uint32_t i = 0; i < self.hosts.count; i++)
        bsp_subtree_remove_stale(&self.update, &self.hosts.items[i]->root);
    for (const bsp_piece *piece = pieces.first; piece; piece = piece->next)
        insert_piece(&self, piece);
    for (uint32_t i = 0; i < self.hosts.count; i++)
        update_host(&self, self.hosts.items[i]);
    bound_ancestors(&self);

    self.delta.counts = self.update.counts;
    self.delta.faces_gone = self.update.faces_gone;
    return self.delta;
}

bsp_dynamic_tree *bsp_dynamic_tree_new(bsp_arena *arena, const bsp_level *static_level,
                                       const bsp_build_options *options)
{
    bsp_policy *const policy = BSP_NEW(arena, bsp_policy, 1);
    *policy = bsp_policy_for_output(options);
    policy->tree = BSP_TREE_SOLID;
    bsp_dynamic_tree *const dynamic = BSP_NEW(arena, bsp_dynamic_tree, 1);
    *dynamic = (bsp_dynamic_tree){
        .level = bsp_level_working_copy(arena, static_level),
        .static_tree = {static_level, bsp_level_view(arena, static_level)},
        .policy = policy,
        .hosts = BSP_NEW_ZEROED(arena, bsp_host_leaf *, static_level->leaves.count),
        .is_ancestor_queued = BSP_NEW_ZEROED(arena, bool, static_level->nodes.count)};
    return dynamic;
}

bsp_delta bsp_dynamic_tree_add_objects(bsp_dynamic_tree *dynamic, bsp_arena *arena,
                                       const bsp_source_objects *sources)
{
    const uint32_t *const mobilities = bsp_scene_mobilities(arena, &sources->tables);
    BSP_ARRAY(bsp_move) moves = {0};
    for (uint32_t i = 0; i < sources->geometries.count; i++) {
        if (mobilities[i] == 0 || sources->geometries.items[i].count == 0)
            continue;
        BSP_PUSH(arena, moves, (bsp_move){i, mobilities[i], BSP_NEW(arena, bsp_scene, 1)});
        *BSP_LAST(moves).isolated = bsp_isolated_scene_of(arena, sources, i);
    }
    return bsp_dynamic_tree_change(dynamic, arena, sources, moves.items, moves.count);
}

bool bsp_dynamic_tree_level(bsp_arena *arena, const bsp_dynamic_tree *dynamic, uint32_t workers,
                            bsp_level *level)
{
    const bsp_level *const static_level = dynamic->static_tree.level;
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_level working = dynamic->level;
    for (uint32_t i = 0; i < static_level->leaves.count; i++) {
        const bsp_host_leaf *const host = dynamic->hosts[i];
        const bsp_leaf *const leaf = &static_level->leaves.items[i];
        if (host && host->stand_in != (i | BSP_LEAF_BIT))
            BSP_PUSH(scratch, working.grafts,
                     (bsp_graft){host->stand_in, leaf->contents, leaf->cluster, leaf->walls});
    }
    bsp_indices surfaces = {0};
    for (uint32_t i = 0; i < static_level->scene.surfaces.count; i++)
        BSP_PUSH(scratch, surfaces, i);
    for (uint32_t i = 0; i < dynamic->instances.count; i++)
        for (uint32_t j = 0; j < dynamic->instances.items[i].surfaces.count; j++)
            BSP_PUSH(scratch, surfaces, dynamic->instances.items[i].surfaces.first + j);

    const bool intact = bsp_renumber(arena, &working, &surfaces, workers, level);
    if (intact) {
        bsp_carry_splits(scratch, static_level, level);
        bsp_record_counts(scratch, level);
    }
    bsp_arena_free(scratch);
    return intact;
}
