#include "query/index_update.h"

struct bsp_index_updater {
    bsp_arena *arena;
    const bsp_index *base;
    bsp_index index;

    /* What the index points to. */
    bsp_index_model *models;
    BSP_ARRAY(bsp_halfspace) planes;
    bsp_indices node_parents;
    BSP_ARRAY(bsp_cluster_span) node_clusters;
    BSP_ARRAY(bsp_trace_face) trace_faces;
    bsp_indices drawn_faces;
    BSP_ARRAY(bsp_range) trace_face_clusters;
    bsp_indices clusters_faced;
    BSP_ARRAY(bsp_grid_node) grid_nodes;
    uint32_t *slabs;

    bsp_indices subtree_sizes;
    BSP_ARRAY(bsp_box) face_boxes;  /* For each added face. */
    BSP_ARRAY(bsp_box) added_boxes; /* By node: around the added faces at it and below. */
};

#define COPY(arena, array, source, length)                                                         \
    ((array).items = bsp_alloc_copy(arena, source, length, sizeof *(array).items),                 \
     (void)((array).count = (array).capacity = (length)))

static uint32_t size_of(const bsp_index_updater *self, bsp_child child)
{
    return bsp_is_leaf(child) ? 0 : self->subtree_sizes.items[child];
}

static void copy_grid_nodes(bsp_index_updater *self, const bsp_grid *grid)
{
    COPY(self->arena, self->grid_nodes, grid->nodes, grid->node_count);
    uint32_t *const sizes = BSP_EXTEND(self->arena, self->subtree_sizes, grid->node_count);
    for (uint32_t i = grid->node_count; i-- > 0;)
        sizes[i] = 1 + size_of(self, grid->nodes[i].children[BSP_FRONT]) +
                   size_of(self, grid->nodes[i].children[BSP_BACK]);
}

bsp_index_updater *bsp_index_updater_new(bsp_arena *arena, const bsp_index *base,
                                         const bsp_level *level)
{
    const bsp_level *const was = base->level;
    bsp_index_updater *const self = BSP_NEW(arena, bsp_index_updater, 1);
    *self = (bsp_index_updater){.arena = arena, .base = base, .index = *base};
    self->index.level = level;
    self->models = bsp_alloc_copy(arena, base->models, was->models.count, sizeof *base->models);
    const uint32_t plane_refs = 2 * was->scene.planes.list.count;
    COPY(arena, self->planes, base->planes, plane_refs);
    COPY(arena, self->node_parents, base->node_parents, was->nodes.count);
    COPY(arena, self->node_clusters, base->node_clusters, was->nodes.count);
    COPY(arena, self->trace_faces, base->trace_faces, was->faces.count);
    COPY(arena, self->trace_face_clusters, base->trace_face_clusters, was->faces.count);
    const bsp_range last = was->faces.count ? BSP_LAST(self->trace_face_clusters) : (bsp_range){0};
    COPY(arena, self->clusters_faced, base->clusters_faced, bsp_range_end(last));
    copy_grid_nodes(self, &base->models[0].grid);
    self->slabs = bsp_alloc_copy(arena, base->models[0].voxels.slabs,
                                 bsp_grid_cell_count(&base->models[0].grid),
                                 BSP_CELL_SLABS * sizeof *self->slabs);
    for (uint32_t i = 0; i < was->nodes.count; i++)
        BSP_PUSH(arena, self->added_boxes, bsp_box_empty());

    /* The world's drawn faces move to the end, where they can grow. */
    COPY(arena, self->drawn_faces, base->drawn_faces,
         bsp_range_end(base->models[was->models.count - 1].drawn));
    self->models[0].drawn.first = self->drawn_faces.count;
    for (uint32_t i = 0; i < base->models[0].drawn.count; i++)
        BSP_PUSH(arena, self->drawn_faces, base->drawn_faces[i]);
    return self;
}

static void add_face(bsp_index_updater *self, uint32_t number)
{
    const bsp_level *const level = self->index.level;
    const bsp_face *const face = &level->faces.items[number];
    bsp_vec3 *const points = BSP_NEW(self->arena, bsp_vec3, face->corners.count);
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < face->corners.count; i++)
        bsp_box_add(&box, points[i] = bsp_face_point(level, face, i));
    bsp_trace_face trace_face = bsp_trace_face_of(level, face, points);
    self->models[0].has_sheets |= trace_face.is_sheet;
    if (face->flags & BSP_SURFACE_DRAWN) {
        trace_face.number = self->models[0].drawn.count++;
        BSP_PUSH(self->arena, self->drawn_faces, number);
    }
    BSP_PUSH(self->arena, self->trace_faces, trace_face);
    BSP_PUSH(self->arena, self->face_boxes, box);
    BSP_PUSH(self->arena, self->trace_face_clusters, (bsp_range){self->clusters_faced.count, 1});
    BSP_PUSH(self->arena, self->clusters_faced, BSP_NONE);
}

static bool is_added(const bsp_index_updater *self, uint32_t face)
{
    return face >= self->base->level->faces.count;
}

static void update_faces(bsp_index_updater *self, const bsp_index_changes *changes)
{
    const bsp_level *const level = self->index.level;
    while (self->trace_faces.count < level->faces.count)
        add_face(self, self->trace_faces.count);
    for (uint32_t i = 0; i < changes->faces_gone.count; i++) {
        bsp_trace_face *const trace_face = &self->trace_faces.items[changes->faces_gone.items[i]];
        trace_face->count = 0;
        trace_face->contents = 0;
    }
    for (uint32_t i = 0; i < changes->faces_back.count; i++) {
        const uint32_t face = changes->faces_back.items[i];
        self->trace_faces.items[face] = self->base->trace_faces[face];
    }

    /* An added face lies within one leaf of the base, and so in one cluster. */
    for (uint32_t i = 0; i < changes->leaves.count; i++) {
        const bsp_leaf *const leaf = &level->leaves.items[changes->leaves.items[i]];
        for (uint32_t j = leaf->faces.first; j < bsp_range_end(leaf->faces); j++) {
            const uint32_t face = level->leaf_faces.items[j];
            if (is_added(self, face))
                self->clusters_faced.items[self->trace_face_clusters.items[face].first] =
                    leaf->cluster;
        }
    }
}

/* The added faces that a child holds itself. */
static bsp_range faces_held(const bsp_index_updater *self, bsp_child child)
{
    const bsp_level *const level = self->index.level;
    bsp_range held = {0};
    if (!bsp_is_leaf(child)) {
        const bsp_node *const node = &level->nodes.items[child];
        held = (bsp_range){node->first_face, node->face_counts[0] + node->face_counts[1]};
    } else if (level->tree == BSP_TREE_SECTOR) {
        /* The faces of an added sector are consecutive. */
        held = level->leaves.items[bsp_leaf_index(child)].faces;
        held.first = held.count > 0 ? level->leaf_faces.items[held.first] : 0;
    }
    return is_added(self, held.first) ? held : (bsp_range){0};
}

static const bsp_box *box_of_face(const bsp_index_updater *self, uint32_t face)
{
    return &self->face_boxes.items[face - self->base->level->faces.count];
}

static bsp_box box_held(const bsp_index_updater *self, bsp_child child)
{
    const bsp_range held = faces_held(self, child);
    bsp_box box = bsp_box_empty();
    for (uint32_t face = held.first; face < bsp_range_end(held); face++)
        bsp_box_add_box(&box, box_of_face(self, face));
    return box;
}

static bsp_box box_below(const bsp_index_updater *self, bsp_child child)
{
    return bsp_is_leaf(child) ? box_held(self, child) : self->added_boxes.items[child];
}

/* The world's nodes are the first grid nodes, and added ones follow all those of the base. No added
 * leaf has a wall that divides it. */
static bsp_child grid_child_for(const bsp_index_updater *self, bsp_child child)
{
    const bsp_level *const was = self->base->level;
    if (bsp_is_leaf(child))
        return bsp_grid_leaf(bsp_leaf_index(child),
                             self->index.level->leaves.items[bsp_leaf_index(child)].contents);
    return child < was->nodes.count
               ? child
               : self->base->models[0].grid.node_count + (child - was->nodes.count);
}

static void update_grid_node(bsp_index_updater *self, uint32_t number)
{
    const bsp_level *const was = self->base->level;
    const bsp_node *const node = &self->index.level->nodes.items[number];
    bsp_grid_node updated = {.plane = node->plane};
    uint32_t sizes[2];
    for (uint32_t side = 0; side < 2; side++) {
        const bool is_as_it_was = number < was->nodes.count &&
                                  node->children[side] == was->nodes.items[number].children[side];
        const bsp_child child = is_as_it_was
                                    ? self->base->models[0].grid.nodes[number].children[side]
                                    : grid_child_for(self, node->children[side]);
        updated.children[side] = child;
        updated.contents[side] = bsp_is_leaf(child) ? (uint8_t)(1 << bsp_grid_leaf_contents(child))
                                                    : self->grid_nodes.items[child].contents[0] |
                                                          self->grid_nodes.items[child].contents[1];
        sizes[side] = size_of(self, child);
    }
    updated.smaller_side = sizes[BSP_BACK] < sizes[BSP_FRONT];
    self->grid_nodes.items[grid_child_for(self, number)] = updated;
    self->subtree_sizes.items[grid_child_for(self, number)] = 1 + sizes[0] + sizes[1];
}

static void update_nodes(bsp_index_updater *self, const bsp_indices *nodes)
{
    const bsp_level *const level = self->index.level;
    while (self->node_parents.count < level->nodes.count) {
        BSP_PUSH(self->arena, self->node_parents, BSP_NONE);
        BSP_PUSH(self->arena, self->node_clusters, (bsp_cluster_span){0});
        BSP_PUSH(self->arena, self->added_boxes, bsp_box_empty());
        BSP_PUSH(self->arena, self->grid_nodes, (bsp_grid_node){0});
        BSP_PUSH(self->arena, self->subtree_sizes, 0);
    }
    for (uint32_t i = 0; i < nodes->count; i++) {
        const uint32_t node = nodes->items[i];
        update_grid_node(self, node);
        self->node_clusters.items[node] =
            bsp_clusters_below(level, self->node_clusters.items, node);
        self->node_parents.items[node] = BSP_NONE; /* Set when its parent is updated, later. */
        bsp_box box = box_held(self, node);
        for (uint32_t side = 0; side < 2; side++) {
            const bsp_child child = level->nodes.items[node].children[side];
            const bsp_box below = box_below(self, child);
            bsp_box_add_box(&box, &below);
            if (!bsp_is_leaf(child))
                self->node_parents.items[child] = 2 * node + side;
        }
        self->added_boxes.items[node] = box;
    }
}

static void update_world(bsp_index_updater *self, const bsp_index_changes *changes)
{
    bsp_index_model *const world = &self->models[0];
    const bsp_child top = self->index.level->models.items[0].root;
    world->grid.root = top == self->base->level->models.items[0].root
                           ? self->base->models[0].grid.root
                           : grid_child_for(self, top);
    world->grid.nodes = self->grid_nodes.items;
    world->voxels.slabs = self->slabs;
    world->updater = self;
    const bsp_scene *const scene = &self->index.level->scene;
    for (uint32_t i = 0; i < changes->box_count; i++) {
        const bsp_box *const steps = &changes->boxes[i];
        const bsp_box box = {bsp_scene_to_units(scene, steps->min),
                             bsp_scene_to_units(scene, steps->max)};
        if (!bsp_box_is_empty(&box))
            bsp_voxels_unmark(&world->grid, &box, self->slabs);
    }
}

const bsp_index *bsp_index_update(bsp_index_updater *self, const bsp_index_changes *changes)
{
    bsp_index *const index = &self->index;
    while (self->planes.count < 2 * index->level->scene.planes.list.count)
        BSP_PUSH(self->arena, self->planes, bsp_halfspace_of(index->level, self->planes.count));
    update_faces(self, changes);
    update_nodes(self, &changes->nodes);
    update_world(self, changes);
    index->models = self->models;
    index->planes = self->planes.items;
    index->node_parents = self->node_parents.items;
    index->node_clusters = self->node_clusters.items;
    index->trace_faces = self->trace_faces.items;
    index->drawn_faces = self->drawn_faces.items;
    index->trace_face_clusters = self->trace_face_clusters.items;
    index->clusters_faced = self->clusters_faced.items;
    return index;
}

/* Whether the body's own box comes within the skin of this one. */
static bool is_on_path(const bsp_index_updater *self, const bsp_search *search, const bsp_box *box)
{
    const bsp_body *const body = search->body;
    double start = 0;
    double end = search->end;
    for (int axis = 0; axis < 3 && start <= end; axis++) {
        const double reach = body->half_size.v[axis] + body->radius + self->index.skin;
        const double below = box->min.v[axis] - reach - body->from.v[axis];
        const double above = box->max.v[axis] + reach - body->from.v[axis];
        const double move = body->move.v[axis];
        if (below > BSP_MAX(move, 0) || above < BSP_MIN(move, 0))
            return false;
        if (move != 0) {
            start = fmax(start, (move > 0 ? below : above) / move);
            end = fmin(end, (move > 0 ? above : below) / move);
        }
    }
    return start <= end;
}

static void visit_held(const bsp_index_updater *self, bsp_child child, bsp_search *search)
{
    const bsp_range held = faces_held(self, child);
    for (uint32_t face = held.first; face < bsp_range_end(held); face++)
        if (is_on_path(self, search, box_of_face(self, face)))
            search->end = search->visit(search->context, face);
}

/* Parent links take the place of a stack. */
void bsp_added_faces_find(const bsp_index_updater *self, bsp_search search)
{
    const bsp_level *const level = self->index.level;
    bsp_child child = level->models.items[0].root;
    uint32_t link = BSP_NONE; /* That leads to the child. */
    while (search.end >= 0) {
        const bool enters =
            !bsp_is_leaf(child) && is_on_path(self, &search, &self->added_boxes.items[child]);
        if (enters || bsp_is_leaf(child))
            visit_held(self, child, &search);
        if (enters) {
            link = 2 * child + BSP_FRONT;
        } else {
            while (link != BSP_NONE && link % 2 == BSP_BACK)
                link = self->node_parents.items[link / 2];
            if (link == BSP_NONE)
                return;
            link++;
        }
        child = level->nodes.items[link / 2].children[link % 2];
    }
}
