#include "dynamic/dynamic_tree.h"

#include "common/base/sort.h"
#include "common/scene/mobility.h"
#include "dynamic/renumber.h"
#include "tree/output.h"
#include "tree/splitter.h"

typedef struct change {
    bsp_dynamic_tree *grove;
    bsp_update_context season;
    BSP_ARRAY(bsp_host_leaf *) plots; /* That it reaches. */
    BSP_ARRAY(bsp_keyed) above;       /* The still nodes over those that it regrafts. */
    bsp_delta news;
} change;

/* NULL where the still scene is closed: nothing mobile shows there. */
static bsp_host_leaf *enter_plot(change *self, uint32_t leaf)
{
    bsp_dynamic_tree *const grove = self->grove;
    if (!bsp_contents_is_open(grove->ground.level->leaves.items[leaf].contents))
        return NULL;
    if (!grove->plots[leaf])
        grove->plots[leaf] = bsp_host_leaf_new(&self->season, &grove->ground, leaf);
    bsp_host_leaf *const plot = grove->plots[leaf];
    if (!plot->in_change)
        BSP_PUSH(self->season.worker.keep, self->plots, plot);
    plot->in_change = true;
    return plot;
}

static void remove_resident(bsp_indices *residents, uint32_t object)
{
    for (uint32_t i = 0; i < residents->count; i++)
        if (residents->items[i] == object)
            residents->items[i] = BSP_POP(*residents);
}

/* Marks all that a prop may touch, as it arrives or leaves. */
static void reach(change *self, uint32_t object, const bsp_instance *prop, bool arrives)
{
    const bsp_static_tree *const ground = &self->grove->ground;
    bsp_arena *const arena = self->season.worker.keep;
    bsp_indices pending = {0};
    if (prop->surfaces.count > 0 && !bsp_box_is_empty(&prop->box))
        BSP_PUSH(arena, pending, ground->level->models.items[0].root);
    while (pending.count > 0) {
        const bsp_child child = BSP_POP(pending);
        if (!bsp_is_leaf(child)) {
            const bsp_node *const node = &ground->tree.nodes[child];
            const bsp_side side = bsp_box_side(ground->tree.planes, &prop->box, node->plane);
            for (uint32_t half = 0; half < 2; half++)
                if (bsp_side_has(side, half))
                    BSP_PUSH(arena, pending, node->children[half]);
            continue;
        }
        bsp_host_leaf *const plot = enter_plot(self, bsp_leaf_index(child));
        if (!plot)
            continue;
        bsp_dyn_node_reach(&self->season, &plot->root, &prop->box);
        if (arrives)
            BSP_PUSH(self->season.keep, plot->residents, object);
        else
            remove_resident(&plot->residents, object);
    }
}

/* In the plane of a still node, only a face has anything to add. */
static void scatter(change *self, const bsp_piece *piece)
{
    const bsp_static_tree *const ground = &self->grove->ground;
    bsp_arena *const arena = self->season.worker.keep;
    bsp_tree_filter sieve = bsp_tree_filter_start(
        arena, &ground->tree, ground->level->models.items[0].root, piece->polygon, BSP_FRONT);
    sieve.settles = !(piece->roles & BSP_ROLE_FACE);
    for (bsp_filtered_polygon part; bsp_tree_filter_next(&sieve, &part);) {
        bsp_host_leaf *const plot =
            bsp_is_leaf(part.child) ? enter_plot(self, bsp_leaf_index(part.child)) : NULL;
        if (plot)
            bsp_dyn_node_insert(&self->season, &plot->root,
                                bsp_pieces_add_like(arena, &(bsp_pieces){0}, piece, part.polygon));
    }
}

/* Puts a child in the place of the plot's leaf. */
static void show(change *self, bsp_host_leaf *plot, bsp_child child)
{
    bsp_dynamic_tree *const grove = self->grove;
    bsp_level *const level = &grove->level;
    bsp_arena *const arena = self->season.worker.keep;
    const bsp_leaf *const leaf = &level->leaves.items[plot->leaf];
    const bsp_child own = plot->leaf | BSP_LEAF_BIT;
    if (level->tree == BSP_TREE_SECTOR && (child == own || plot->shown == own)) {
        bsp_indices *const list = child == own ? &self->news.faces_back : &self->season.faces_gone;
        for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++)
            BSP_PUSH(arena, *list, level->leaf_faces.items[i]);
    }

    uint32_t link = grove->ground.tree.leaf_parents[plot->leaf];
    bsp_relink(level, link, leaf->cluster, plot->shown, child);
    plot->shown = child;
    for (; link != BSP_NONE && !grove->climbed[link / 2];
         link = grove->ground.tree.node_parents[link / 2]) {
        grove->climbed[link / 2] = true;
        BSP_PUSH(arena, self->above, (bsp_keyed){~(link / 2), link / 2});
    }
}

static void tend(change *self, bsp_host_leaf *plot)
{
    bsp_update_context *const season = &self->season;
    bsp_dynamic_tree *const grove = self->grove;
    const bsp_child own = plot->leaf | BSP_LEAF_BIT;
    plot->in_change = false;
    bsp_dyn_node_regrow(season, &plot->root);
    plot->root.altered |= plot->shown == own;
    bsp_host_leaf_survey(season, &grove->ground, plot);
    if (!bsp_host_leaf_is_bare(plot)) {
        bsp_emit_subtree(season, &grove->ground, plot, &grove->level, &self->news.rewritten);
        show(self, plot, plot->root.record);
    } else if (plot->shown != own) {
        const bsp_dyn_nodes twigs = bsp_dyn_node_list(season->worker.keep, &plot->root, false);
        for (uint32_t i = 0; i < twigs.count; i++)
            bsp_dyn_node_shed_faces(season, twigs.items[i]);
        show(self, plot, own);
    }
}

/* A still node's own faces never change, so the still bounds stand in for them. */
static bsp_bounds bounds_now(const bsp_level *level, const bsp_bounds *still, bsp_child was,
                             bsp_child child)
{
    if (bsp_is_leaf(was))
        return child == was ? *still : bsp_bounds_below(level, child);
    bsp_bounds bounds = *still;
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
    bsp_level *const level = &self->grove->level;
    const bsp_level *const still = self->grove->ground.level;
    bsp_sort(self->season.worker.scratch, self->above.items, self->above.count);
    for (uint32_t i = 0; i < self->above.count; i++) {
        const uint32_t node = self->above.items[i].item;
        self->grove->climbed[node] = false;
        for (uint32_t half = 0; half < 2; half++)
            level->node_bounds.items[node].children[half] = bounds_now(
                level, &still->node_bounds.items[node].children[half],
                still->nodes.items[node].children[half], level->nodes.items[node].children[half]);
        BSP_PUSH(self->season.worker.keep, self->news.rewritten.nodes, node);
    }
    bsp_model *const world = &level->models.items[0];
    world->bounds =
        bounds_now(level, &still->models.items[0].bounds, still->models.items[0].root, world->root);
}

bsp_delta bsp_dynamic_tree_change(bsp_dynamic_tree *grove, bsp_arena *arena,
                                  const bsp_source_objects *stock, const bsp_move *moves,
                                  uint32_t count)
{
    bsp_scene *const scene = &grove->level.scene;
    bsp_source_objects_lend(stock, scene);
    while (grove->props.count < scene->objects.count)
        BSP_PUSH(scene->arena, grove->props, (bsp_instance){0});
    bsp_instance *const before = BSP_NEW(arena, bsp_instance, count);
    bsp_box *const boxes = BSP_NEW(arena, bsp_box, count);
    bsp_pieces pieces = {0};
    for (uint32_t i = 0; i < count; i++) {
        bsp_instance *const prop = &grove->props.items[moves[i].object];
        before[i] = *prop;
        *prop = moves[i].lone
                    ? bsp_instance_of(arena, moves[i].lone, scene, moves[i].object, &pieces)
                    : (bsp_instance){0};
        prop->mobility = moves[i].mobility;
        boxes[i] = moves[i].lone ? prop->box : bsp_box_empty();
    }

    grove->ground.tree.planes = scene->planes.list.items;
    change self = {
        .grove = grove,
        .news = {.boxes = boxes, .box_count = count},
        .season = {.job = {.scene = scene, .planes = scene->planes.list.items, .workers = 1},
                   .policy = grove->policy,
                   .props = grove->props.items,
                   .keep = scene->arena,
                   .worker = {.keep = arena, .scratch = bsp_arena_child(arena)}}};
    for (uint32_t i = 0; i < count; i++) {
        reach(&self, moves[i].object, &before[i], false);
        reach(&self, moves[i].object, &grove->props.items[moves[i].object], true);
    }
    for (uint32_t i = 0; i < self.plots.count; i++)
        bsp_dyn_node_prune(&self.season, &self.plots.items[i]->root);
    for (const bsp_piece *piece = pieces.first; piece; piece = piece->next)
        scatter(&self, piece);
    for (uint32_t i = 0; i < self.plots.count; i++)
        tend(&self, self.plots.items[i]);
    bound_ancestors(&self);

    self.news.tally = self.season.tally;
    self.news.faces_gone = self.season.faces_gone;
    return self.news;
}

bsp_dynamic_tree *bsp_dynamic_tree_new(bsp_arena *arena, const bsp_level *still,
                                       const bsp_build_options *options)
{
    bsp_policy *const policy = BSP_NEW(arena, bsp_policy, 1);
    *policy = bsp_policy_for_output(options);
    policy->tree = BSP_TREE_SOLID;
    bsp_dynamic_tree *const grove = BSP_NEW(arena, bsp_dynamic_tree, 1);
    *grove =
        (bsp_dynamic_tree){.level = bsp_level_working_copy(arena, still),
                           .ground = {still, bsp_level_view(arena, still)},
                           .policy = policy,
                           .plots = BSP_NEW_ZEROED(arena, bsp_host_leaf *, still->leaves.count),
                           .climbed = BSP_NEW_ZEROED(arena, bool, still->nodes.count)};
    return grove;
}

bsp_delta bsp_dynamic_tree_add_objects(bsp_dynamic_tree *grove, bsp_arena *arena,
                                       const bsp_source_objects *stock)
{
    const uint32_t *const mobilities = bsp_scene_mobilities(arena, &stock->tables);
    BSP_ARRAY(bsp_move) moves = {0};
    for (uint32_t i = 0; i < stock->originals.count; i++) {
        if (mobilities[i] == 0 || stock->originals.items[i].count == 0)
            continue;
        BSP_PUSH(arena, moves, (bsp_move){i, mobilities[i], BSP_NEW(arena, bsp_scene, 1)});
        *BSP_LAST(moves).lone = bsp_source_objects_lone_scene(arena, stock, i);
    }
    return bsp_dynamic_tree_change(grove, arena, stock, moves.items, moves.count);
}

bool bsp_dynamic_tree_level(bsp_arena *arena, const bsp_dynamic_tree *grove, uint32_t workers,
                            bsp_level *level)
{
    const bsp_level *const still = grove->ground.level;
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_level draft = grove->level;
    for (uint32_t i = 0; i < still->leaves.count; i++) {
        const bsp_host_leaf *const plot = grove->plots[i];
        const bsp_leaf *const leaf = &still->leaves.items[i];
        if (plot && plot->shown != (i | BSP_LEAF_BIT))
            BSP_PUSH(scratch, draft.grafts,
                     (bsp_graft){plot->shown, leaf->contents, leaf->cluster, leaf->walls});
    }
    bsp_indices surfaces = {0};
    for (uint32_t i = 0; i < still->scene.surfaces.count; i++)
        BSP_PUSH(scratch, surfaces, i);
    for (uint32_t i = 0; i < grove->props.count; i++)
        for (uint32_t j = 0; j < grove->props.items[i].surfaces.count; j++)
            BSP_PUSH(scratch, surfaces, grove->props.items[i].surfaces.first + j);

    const bool sound = bsp_renumber(arena, &draft, &surfaces, workers, level);
    if (sound) {
        bsp_carry_splits(scratch, still, level);
        bsp_record_counts(scratch, level);
    }
    bsp_arena_free(scratch);
    return sound;
}
