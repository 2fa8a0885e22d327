#include "inspect/open/boundary.h"

#include "common/base/sort.h"
#include "common/level/bounds.h"
#include "common/level/walk.h"
#include "inspect/open/builder.h"

/* A part of a node's plane that has a closed leaf on one side and an open one on the other. */
typedef struct boundary_part {
    const bsp_polygon *polygon;
    uint32_t leaves[2];
    uint32_t open_side;
} boundary_part;

typedef BSP_ARRAY(boundary_part) boundary_parts;

typedef struct boundary_builder {
    bsp_arena *arena, *scratch;
    bsp_inspected out;
    bsp_tree_view tree;
    BSP_ARRAY(bsp_keyed) listed; /* A leaf, and a face that looks into it. */
} boundary_builder;

static bool is_open(const bsp_level *level, bsp_child leaf)
{
    return bsp_contents_is_open(level->leaves.items[bsp_leaf_index(leaf)].contents);
}

/* Then one side of the node has no volume, and the ancestor has the faces. */
static bool repeats_a_plane(const bsp_tree_view *tree, uint32_t node)
{
    for (uint32_t link = tree->node_parents[node]; link != BSP_NONE;
         link = tree->node_parents[link / 2])
        if (bsp_plane_same(tree->nodes[link / 2].plane, tree->nodes[node].plane))
            return true;
    return false;
}

static boundary_parts parts_of_node(const boundary_builder *self, uint32_t number,
                                    const bsp_frame *frame)
{
    const bsp_level *const level = &self->out.level;
    const bsp_node *const node = &level->nodes.items[number];
    boundary_parts parts = {0};
    if (repeats_a_plane(&self->tree, number))
        return parts;
    const bsp_polygon *const section =
        bsp_tree_section(self->scratch, &self->tree, number, node->plane, frame);
    if (!section)
        return parts;
    bsp_tree_filter fronts = bsp_tree_filter_start(self->scratch, &self->tree,
                                                   node->children[BSP_FRONT], section, BSP_FRONT);
    for (bsp_filtered_polygon front; bsp_tree_filter_next(&fronts, &front);) {
        bsp_tree_filter backs = bsp_tree_filter_start(
            self->scratch, &self->tree, node->children[BSP_BACK], front.polygon, BSP_BACK);
        for (bsp_filtered_polygon back; bsp_tree_filter_next(&backs, &back);)
            if (is_open(level, front.child) != is_open(level, back.child))
                BSP_PUSH(self->scratch, parts,
                         (boundary_part){back.polygon,
                                         {bsp_leaf_index(front.child), bsp_leaf_index(back.child)},
                                         is_open(level, back.child)});
    }
    return parts;
}

static void add_face(boundary_builder *self, const boundary_part *part)
{
    bsp_level *const level = &self->out.level;
    const bsp_polygon *const polygon = part->open_side == BSP_BACK
                                           ? bsp_polygon_flip(self->scratch, part->polygon)
                                           : part->polygon;
    bsp_vec3 *const corners = BSP_NEW(self->scratch, bsp_vec3, polygon->count);
    for (uint32_t i = 0; i < polygon->count; i++)
        corners[i] = bsp_scene_to_units(&level->scene, polygon->corners[i].at);
    BSP_PUSH(self->arena, self->listed,
             (bsp_keyed){part->leaves[part->open_side], level->faces.count});
    bsp_builder_face(&self->out, BSP_NONE, polygon->plane,
                     level->leaves.items[part->leaves[!part->open_side]].contents, corners,
                     polygon->count);
}

static void add_model(boundary_builder *self, bsp_model model)
{
    bsp_level *const level = &self->out.level;
    model.faces = (bsp_range){level->faces.count, 0};
    BSP_PUSH(self->arena, level->models, model);
    const bsp_arena_mark mark = bsp_arena_here(self->scratch);
    for (uint32_t i = model.nodes.first; i < bsp_range_end(model.nodes); i++) {
        const boundary_parts parts = parts_of_node(self, i, &model.frame);
        bsp_node *const node = &level->nodes.items[i];
        node->first_face = level->faces.count;
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t before = level->faces.count;
            for (uint32_t j = 0; j < parts.count; j++)
                if (parts.items[j].open_side == side)
                    add_face(self, &parts.items[j]);
            node->face_counts[side] = level->faces.count - before;
        }
        bsp_arena_rewind(self->scratch, mark);
    }
}

static void list_leaf_faces(boundary_builder *self)
{
    bsp_level *const level = &self->out.level;
    for (uint32_t i = 0; i < level->leaves.count; i++)
        level->leaves.items[i].faces = (bsp_range){0, 0};
    bsp_sort(self->scratch, self->listed.items, self->listed.count);
    for (uint32_t i = 0; i < self->listed.count; i++) {
        bsp_range *const faces = &level->leaves.items[self->listed.items[i].key].faces;
        if (faces->count++ == 0)
            faces->first = i;
        BSP_PUSH(self->arena, level->leaf_faces, self->listed.items[i].item);
    }
}

bsp_inspected bsp_boundary_of(bsp_arena *arena, const bsp_inspected *file)
{
    boundary_builder self = {arena, bsp_arena_child(arena), .out = *file};
    bsp_level *const level = &self.out.level;
    level->scene.arena = arena;
    BSP_DETACH(arena, level->nodes);
    BSP_DETACH(arena, level->leaves);
    BSP_FORGET(level->models);
    BSP_FORGET(level->node_bounds);
    BSP_FORGET(level->leaf_faces);
    BSP_FORGET(level->faces);
    BSP_FORGET(level->face_corners);
    BSP_FORGET(level->vertices);
    BSP_FORGET(self.out.numbers.faces);
    self.tree = bsp_level_view(self.scratch, level);
    for (uint32_t i = 0; i < file->level.models.count; i++)
        add_model(&self, file->level.models.items[i]);
    list_leaf_faces(&self);
    bsp_add_bounds(level);
    bsp_arena_free(self.scratch);
    return self.out;
}
