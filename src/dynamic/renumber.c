#include "dynamic/renumber.h"

#include "common/base/sort.h"
#include "common/scene/mobility.h"
#include "dynamic/source_objects.h"
#include "tree/output.h"
#include "tree/tjunc.h"

bsp_level bsp_level_working_copy(bsp_arena *arena, const bsp_level *level)
{
    bsp_level copy = *level;
    copy.scene.arena = arena;
    copy.scene.planes.index = (bsp_hash_index){0};
    BSP_DETACH(arena, copy.scene.planes.list);
    BSP_DETACH(arena, copy.scene.brushes);
    BSP_DETACH(arena, copy.scene.surfaces);
    BSP_DETACH(arena, copy.scene.points);
    BSP_DETACH(arena, copy.scene.edges);
    BSP_DETACH(arena, copy.models);
    BSP_DETACH(arena, copy.nodes);
    BSP_DETACH(arena, copy.node_bounds);
    BSP_DETACH(arena, copy.leaves);
    BSP_DETACH(arena, copy.walls);
    BSP_DETACH(arena, copy.leaf_faces);
    BSP_DETACH(arena, copy.faces);
    BSP_DETACH(arena, copy.face_corners);
    BSP_DETACH(arena, copy.vertices);
    BSP_DETACH(arena, copy.fragments);
    BSP_DETACH(arena, copy.edges);
    BSP_DETACH(arena, copy.clusters);
    BSP_FORGET(copy.grafts);
    return copy;
}

void bsp_relink(bsp_level *level, uint32_t link, uint32_t cluster, bsp_child old, bsp_child child)
{
    if (link == BSP_NONE)
        level->models.items[0].root = child;
    else
        level->nodes.items[link / 2].children[link % 2] = child;
    if (cluster != BSP_NONE && level->clusters.items[cluster].root == old)
        level->clusters.items[cluster].root = child;
}

typedef struct copier {
    const bsp_level *from;
    bsp_level *to;
    bsp_arena *arena, *scratch;
    uint32_t *surfaces, *nodes, *leaves, *faces; /* New numbers by old. */
    bsp_polygons outlines;                       /* By new face. */
    bool intact;
} copier;

static bsp_ring copy_ring(const copier *self, bsp_ring ring)
{
    BSP_APPEND(self->arena, self->to->edges, self->from->edges.items + ring.edges.first,
               ring.edges.count);
    ring.edges.first = self->to->edges.count - ring.edges.count;
    return ring;
}

static bsp_range copy_walls(const copier *self, bsp_range walls)
{
    for (uint32_t i = walls.first; i < bsp_range_end(walls); i++)
        BSP_PUSH(self->arena, self->to->walls, self->from->walls.items[i]);
    return (bsp_range){self->to->walls.count - walls.count, walls.count};
}

static uint32_t new_surface(copier *self, uint32_t surface)
{
    self->intact &= surface == BSP_NONE || self->surfaces[surface] != BSP_NONE;
    return surface == BSP_NONE ? BSP_NONE : self->surfaces[surface];
}

/* A face is convex, so its edges are those of its fragments that none of them reaches past. */
static const bsp_polygon *outline_of(bsp_arena *arena, const bsp_level *level, const bsp_face *face)
{
    const bsp_plane *const planes = bsp_level_planes(level);
    const uint32_t count = face->fragments.count;
    const bsp_polygon **const parts = BSP_NEW(arena, const bsp_polygon *, count);
    for (uint32_t i = 0; i < count; i++) {
        const bsp_ring *const ring = &level->fragments.items[face->fragments.first + i].ring;
        parts[i] = ring->plane == face->plane ? bsp_ring_polygon(arena, level, ring) : NULL;
        if (!parts[i] || count == 1)
            return parts[i];
    }
    const bsp_polygon *outline = bsp_polygon_spanning(arena, planes, face->plane, &BSP_GRID_FRAME);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; outline && j < parts[i]->count; j++) {
            const bsp_plane_ref edge = parts[i]->corners[j].edge;
            uint32_t behind = 0;
            while (behind < count && bsp_polygon_side(planes, parts[behind], edge) == BSP_SIDE_BACK)
                behind++;
            if (behind == count)
                outline = bsp_polygon_clip(arena, planes, outline, edge);
        }
    }
    return outline;
}

static void copy_face(copier *self, uint32_t number)
{
    bsp_level *const to = self->to;
    bsp_face face = self->from->faces.items[number];
    BSP_PUSH(self->scratch, self->outlines, outline_of(self->scratch, self->from, &face));
    self->intact &= BSP_LAST(self->outlines) && self->faces[number] == BSP_NONE;
    for (uint32_t i = face.fragments.first; self->intact && i < bsp_range_end(face.fragments);
         i++) {
        bsp_fragment fragment = self->from->fragments.items[i];
        fragment.ring = copy_ring(self, fragment.ring);
        fragment.surface = new_surface(self, fragment.surface);
        BSP_PUSH(self->arena, to->fragments, fragment);
    }
    face.fragments.first = to->fragments.count - face.fragments.count;
    face.surface = new_surface(self, face.surface);
    self->faces[number] = to->faces.count;
    BSP_PUSH(self->arena, to->faces, face);
}

/* The nodes above it have been copied, and with them all that it lists in a solid tree. */
static void copy_leaf(copier *self, uint32_t number)
{
    bsp_level *const to = self->to;
    bsp_leaf leaf = self->from->leaves.items[number];
    for (uint32_t i = leaf.faces.first; i < bsp_range_end(leaf.faces); i++) {
        const uint32_t face = self->from->leaf_faces.items[i];
        if (to->tree == BSP_TREE_SECTOR)
            copy_face(self, face);
        self->intact &= self->faces[face] != BSP_NONE;
        BSP_PUSH(self->arena, to->leaf_faces, self->faces[face]);
    }
    leaf.faces.first = to->leaf_faces.count - leaf.faces.count;
    leaf.walls = copy_walls(self, leaf.walls);
    self->leaves[number] = to->leaves.count | BSP_LEAF_BIT;
    BSP_PUSH(self->arena, to->leaves, leaf);
}

static bsp_child new_child(copier *self, bsp_child child)
{
    const bsp_child found =
        (bsp_is_leaf(child) ? self->leaves : self->nodes)[bsp_leaf_index(child)];
    self->intact &= found != BSP_NONE;
    return found;
}

static void copy_model(copier *self, bsp_model model)
{
    bsp_level *const to = self->to;
    model.nodes.first = to->nodes.count;
    model.leaves.first = to->leaves.count;
    model.faces.first = to->faces.count;
    bsp_indices pending = {0};
    BSP_PUSH(self->scratch, pending, model.root);
    while (pending.count > 0) {
        const bsp_child child = BSP_POP(pending);
        if (bsp_is_leaf(child)) {
            copy_leaf(self, bsp_leaf_index(child));
            continue;
        }
        bsp_node node = self->from->nodes.items[child];
        const uint32_t count = node.face_counts[0] + node.face_counts[1];
        for (uint32_t i = 0; i < count; i++)
            copy_face(self, node.first_face + i);
        node.first_face = to->tree == BSP_TREE_SOLID ? to->faces.count - count : model.faces.first;
        self->nodes[child] = to->nodes.count;
        BSP_PUSH(self->arena, to->nodes, node);
        BSP_PUSH(self->scratch, pending, node.children[BSP_BACK]);
        BSP_PUSH(self->scratch, pending, node.children[BSP_FRONT]);
    }
    for (uint32_t link = 2 * model.nodes.first; link < 2 * to->nodes.count; link++) {
        bsp_child *const child = &to->nodes.items[link / 2].children[link % 2];
        *child = new_child(self, *child);
    }
    model.root = new_child(self, model.root);
    model.nodes.count = to->nodes.count - model.nodes.first;
    model.leaves.count = to->leaves.count - model.leaves.first;
    model.faces.count = to->faces.count - model.faces.first;
    BSP_PUSH(self->arena, to->models, model);
}

static void copy_world_records(copier *self)
{
    bsp_level *const to = self->to;
    for (bsp_cluster *at = to->clusters.items; at < to->clusters.items + to->clusters.count; at++) {
        at->root = new_child(self, at->root);
        at->walls = copy_walls(self, at->walls);
    }
    for (bsp_graft *at = to->grafts.items; at < to->grafts.items + to->grafts.count; at++) {
        at->root = new_child(self, at->root);
        at->walls = copy_walls(self, at->walls);
    }
    for (uint32_t i = 0; i < to->portals.count; i++)
        to->portals.items[i].ring = copy_ring(self, to->portals.items[i].ring);
    for (uint32_t i = 0; i < to->plugs.count; i++)
        to->plugs.items[i] = copy_ring(self, to->plugs.items[i]);
}

/* T-junctions are repaired among a model's static faces, and within each mobile object. */
static void repair_tjunctions(const copier *self, uint32_t workers)
{
    bsp_level *const to = self->to;
    const uint32_t count = self->outlines.count;
    const uint32_t *const layers = bsp_scene_layers(self->scratch, &to->scene);
    bsp_keyed *const order = BSP_NEW(self->scratch, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t surface = to->faces.items[i].surface;
        order[i] = (bsp_keyed){
            surface == BSP_NONE ? 0 : layers[to->scene.surfaces.items[surface].object], i};
    }
    bsp_sort(self->scratch, order, count);
    const bsp_polygon **const outlines = BSP_NEW(self->scratch, const bsp_polygon *, count);
    for (uint32_t i = 0; i < count; i++)
        outlines[i] = self->outlines.items[order[i].item];

    bsp_face *const faces = to->faces.items;
    bsp_face *const by_layer = to->faces.items = BSP_NEW(self->scratch, bsp_face, count);
    const bsp_job job = {
        .scene = &to->scene, .planes = bsp_level_planes(self->from), .workers = workers};
    for (bsp_range layer = {0, 0}; bsp_range_end(layer) < count;) {
        layer = (bsp_range){bsp_range_end(layer), 1};
        while (bsp_range_end(layer) < count &&
               order[bsp_range_end(layer)].key == order[layer.first].key)
            layer.count++;
        bsp_add_corners(&job, self->scratch, outlines, layer, to);
    }
    for (uint32_t i = 0; i < count; i++)
        faces[order[i].item].corners = by_layer[i].corners;
    to->faces.items = faces;
}

static void visit_planes(bsp_level *level, void (*visit)(uint32_t *numbers, bsp_plane_ref *ref),
                         uint32_t *numbers)
{
    for (uint32_t i = 0; i < level->scene.surfaces.count; i++)
        visit(numbers, &level->scene.surfaces.items[i].plane);
    for (uint32_t i = 0; i < level->scene.edges.count; i++)
        visit(numbers, &level->scene.edges.items[i]);
    for (uint32_t i = 0; i < level->models.count; i++)
        for (uint32_t wall = 0; wall < BSP_GRID_PLANES; wall++)
            visit(numbers, &level->models.items[i].frame.walls[wall / 2][wall % 2]);
    for (uint32_t i = 0; i < level->nodes.count; i++)
        visit(numbers, &level->nodes.items[i].plane);
    for (uint32_t i = 0; i < level->walls.count; i++)
        visit(numbers, &level->walls.items[i].plane);
    for (uint32_t i = 0; i < level->faces.count; i++)
        visit(numbers, &level->faces.items[i].plane);
    for (uint32_t i = 0; i < level->vertices.count; i++)
        for (uint32_t j = 0; j < 3; j++)
            visit(numbers, &level->vertices.items[i].exact.planes[j]);
    for (uint32_t i = 0; i < level->fragments.count; i++)
        visit(numbers, &level->fragments.items[i].ring.plane);
    for (uint32_t i = 0; i < level->edges.count; i++)
        visit(numbers, &level->edges.items[i]);
    for (uint32_t i = 0; i < level->portals.count; i++)
        visit(numbers, &level->portals.items[i].ring.plane);
    for (uint32_t i = 0; i < level->plugs.count; i++)
        visit(numbers, &level->plugs.items[i].plane);
}

static void note_plane(uint32_t *numbers, bsp_plane_ref *ref) /* NOLINT(*-non-const-parameter) */
{
    numbers[bsp_plane_index(*ref)] = 0;
}

static void move_plane(uint32_t *numbers, bsp_plane_ref *ref) /* NOLINT(*-non-const-parameter) */
{
    *ref = 2 * numbers[bsp_plane_index(*ref)] + bsp_plane_is_flipped(*ref);
}

static void copy_planes(const copier *self)
{
    const uint32_t count = self->from->scene.planes.list.count;
    bsp_plane_table *const table = &self->to->scene.planes;
    uint32_t *const numbers = bsp_alloc_nones(self->scratch, count);
    visit_planes(self->to, note_plane, numbers);
    for (uint32_t i = 0; i < count; i++) {
        if (i < BSP_GRID_PLANES || numbers[i] != BSP_NONE) {
            numbers[i] = table->list.count;
            BSP_PUSH(self->arena, table->list, bsp_level_planes(self->from)[i]);
        }
    }
    visit_planes(self->to, move_plane, numbers);
}

static bsp_level level_like(bsp_arena *arena, const bsp_level *working)
{
    bsp_level level = *working;
    level.scene = bsp_scene_like(arena, &working->scene);
    BSP_FORGET(level.models);
    BSP_FORGET(level.nodes);
    BSP_FORGET(level.node_bounds);
    BSP_FORGET(level.leaves);
    BSP_FORGET(level.walls);
    BSP_FORGET(level.leaf_faces);
    BSP_FORGET(level.faces);
    BSP_FORGET(level.face_corners);
    BSP_FORGET(level.vertices);
    BSP_FORGET(level.fragments);
    BSP_FORGET(level.edges);
    BSP_DETACH(arena, level.meta);
    BSP_DETACH(arena, level.clusters);
    BSP_DETACH(arena, level.grafts);
    BSP_DETACH(arena, level.portals);
    BSP_DETACH(arena, level.plugs);
    return level;
}

bool bsp_renumber(bsp_arena *arena, const bsp_level *working, const bsp_indices *surfaces,
                  uint32_t workers, bsp_level *level)
{
    *level = level_like(arena, working);
    bsp_arena *const scratch = bsp_arena_child(arena);
    copier self = {.from = working,
                   .to = level,
                   .arena = arena,
                   .scratch = scratch,
                   .surfaces = bsp_alloc_nones(scratch, working->scene.surfaces.count),
                   .nodes = bsp_alloc_nones(scratch, working->nodes.count),
                   .leaves = bsp_alloc_nones(scratch, working->leaves.count),
                   .faces = bsp_alloc_nones(scratch, working->faces.count),
                   .intact = true};
    for (uint32_t i = 0; i < surfaces->count; i++) {
        const uint32_t surface = surfaces->items[i];
        self.surfaces[surface] = i;
        bsp_copy_surface(&level->scene, &working->scene, surface,
                         working->scene.surfaces.items[surface].object);
    }
    for (uint32_t i = 0; i < working->models.count; i++)
        copy_model(&self, working->models.items[i]);
    copy_world_records(&self);
    if (self.intact) {
        repair_tjunctions(&self, workers);
        bsp_add_bounds(level);
        copy_planes(&self);
    }
    bsp_arena_free(scratch);
    return self.intact;
}

/* The world's fragments, less one for each side of a surface that has any. */
static int64_t spare_fragments(bsp_arena *scratch, const bsp_level *level)
{
    bool *const seen = BSP_NEW_ZEROED(scratch, bool, 2 * (size_t)level->scene.surfaces.count);
    int64_t spare = 0;
    for (uint32_t face = 0; face < level->models.items[0].faces.count; face++) {
        const bsp_range own = level->faces.items[face].fragments;
        for (uint32_t i = own.first; i < bsp_range_end(own); i++) {
            const bsp_fragment *const fragment = &level->fragments.items[i];
            if (fragment->surface == BSP_NONE)
                continue;
            bool *const side =
                &seen[2 * (size_t)fragment->surface + bsp_plane_is_flipped(fragment->ring.plane)];
            spare += *side;
            *side = true;
        }
    }
    return spare;
}

void bsp_carry_splits(bsp_arena *scratch, const bsp_level *from, bsp_level *to)
{
    const int64_t splits = from->models.items[0].splits - spare_fragments(scratch, from) +
                           spare_fragments(scratch, to);
    to->models.items[0].splits = (uint32_t)BSP_MAX(splits, 0);
}
