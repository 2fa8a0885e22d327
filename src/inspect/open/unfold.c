/* Copies a stored tree into the level, and unfolds the subtrees that several nodes share.
 *
 * A shared subtree serves a smaller cell under each parent. Copied whole every time, the subtrees
 * that a hull's bevels share would multiply, so a later copy has only the planes that cut its
 * cell. */
#include "common/geometry/box_clip.h"
#include "common/level/walk.h"
#include "inspect/open/builder.h"

typedef struct unfolder {
    bsp_inspected *file;
    bsp_stored_node *stored;
    bsp_arena *scratch; /* Rewound after each question about a cell. */
    bsp_frame grid;
    uint32_t first_node; /* Of the model. Links count nodes from here. */
} unfolder;

/* A stored child, and where its copy belongs: twice the parent's number plus the side. */
typedef struct pending_child {
    int32_t stored;
    uint32_t link;
    bsp_box box; /* Around its cell, in steps. */
} pending_child;

static bsp_frame frame_around(bsp_scene *scene, const bsp_box *box)
{
    const double limit = BSP_GRID_LIMIT - 2;
    bsp_box steps;
    for (int axis = 0; axis < 3; axis++) {
        steps.min.v[axis] = fmax(box->min.v[axis] / scene->precision.step, -limit);
        steps.max.v[axis] = fmin(box->max.v[axis] / scene->precision.step, limit);
    }
    return bsp_frame_around(scene->arena, &scene->planes, &steps);
}

static bool reaches(const bsp_plane *planes, const bsp_box *box, bsp_plane_ref plane)
{
    const bsp_vec3 foremost = bsp_box_foremost(box, bsp_plane_normal(planes, plane));
    return bsp_plane_height(planes, plane, foremost) > 0;
}

/* Which sides of a plane the cell of a node reaches. Either will do for a cell without volume. */
static bsp_side side_of_cell(const unfolder *self, const bsp_tree_view *tree, uint32_t node,
                             bsp_plane_ref plane)
{
    const uint32_t *const parents = tree->node_parents;
    for (uint32_t link = parents[node]; link != BSP_NONE; link = parents[link / 2])
        if (bsp_plane_same(tree->nodes[link / 2].plane, plane))
            return bsp_tree_parent_plane(tree, link) == plane ? BSP_SIDE_BACK : BSP_SIDE_FRONT;
    if (bsp_tree_section(self->scratch, tree, node, plane, &self->grid))
        return BSP_SIDE_ACROSS;

    /* The plane misses the cell, so any facet of the cell is on the same side as all of it. */
    for (uint32_t link = parents[node]; link != BSP_NONE; link = parents[link / 2]) {
        const bsp_polygon *const facet = bsp_tree_section(self->scratch, tree, link / 2,
                                                          tree->nodes[link / 2].plane, &self->grid);
        if (facet)
            return bsp_polygon_side(tree->planes, facet, plane) == BSP_SIDE_BACK ? BSP_SIDE_BACK
                                                                                 : BSP_SIDE_FRONT;
    }
    return BSP_SIDE_ACROSS;
}

/* `parents` has the link of each of the model's nodes, and then that of the child. */
static int32_t skip_missed_planes(const unfolder *self, const uint32_t *parents,
                                  const pending_child *child)
{
    const bsp_level *const level = &self->file->level;
    if (child->link == BSP_NONE)
        return child->stored;
    const bsp_tree_view tree = {bsp_level_planes(level), level->nodes.items + self->first_node,
                                parents, NULL};
    const bsp_arena_mark mark = bsp_arena_here(self->scratch);
    int32_t at = child->stored;
    while (at >= 0 && self->stored[at].copied_for == level->models.count + 1) {
        const bsp_plane_ref plane = self->stored[at].plane;
        bsp_side side = BSP_SIDE_BACK;
        if (reaches(tree.planes, &child->box, plane))
            side = reaches(tree.planes, &child->box, bsp_plane_flip(plane))
                       ? side_of_cell(self, &tree, level->nodes.count - self->first_node, plane)
                       : BSP_SIDE_FRONT;
        bsp_arena_rewind(self->scratch, mark);
        if (side == BSP_SIDE_ACROSS)
            break;
        at = self->stored[at].children[side == BSP_SIDE_BACK];
    }
    return at;
}

/* Returns the copy. A node's children are left to the caller. */
static bsp_child add_copy(const unfolder *self, int32_t stored)
{
    bsp_level *const level = &self->file->level;
    bsp_arena *const arena = level->scene.arena;
    if (stored < 0) {
        BSP_PUSH(arena, level->leaves, (bsp_leaf){.cluster = BSP_NONE});
        BSP_PUSH(arena, self->file->numbers.leaves, (uint32_t)(-1 - stored));
        return (level->leaves.count - 1) | BSP_LEAF_BIT;
    }
    self->stored[stored].copied_for = level->models.count + 1;
    BSP_PUSH(arena, level->nodes, (bsp_node){.plane = self->stored[stored].plane});
    BSP_PUSH(arena, self->file->numbers.nodes, (uint32_t)stored);
    return level->nodes.count - 1;
}

/* Returns the root of the copy, or BSP_NONE if the level would have more than `most_nodes`. */
static bsp_child copy_tree(const unfolder *self, bsp_arena *lists, int32_t root,
                           uint64_t most_nodes)
{
    bsp_level *const level = &self->file->level;
    bsp_child copied_root = BSP_NONE;
    BSP_ARRAY(pending_child) pending = {0};
    bsp_indices parents = {0};
    const bsp_box grid = bsp_box_grown((bsp_box){0}, BSP_GRID_LIMIT);
    BSP_PUSH(lists, pending, (pending_child){root, BSP_NONE, grid});
    while (pending.count > 0) {
        const pending_child next = BSP_POP(pending);
        const uint32_t number = level->nodes.count - self->first_node;
        parents.count = number;
        BSP_PUSH(lists, parents, next.link);
        const int32_t stored = skip_missed_planes(self, parents.items, &next);
        const bsp_child copy = add_copy(self, stored);
        if (next.link == BSP_NONE)
            copied_root = copy;
        else
            level->nodes.items[self->first_node + next.link / 2].children[next.link % 2] = copy;
        if (level->nodes.count > most_nodes)
            return BSP_NONE;
        for (uint32_t side = 2; stored >= 0 && side-- > 0;) {
            const bsp_plane *const planes = bsp_level_planes(level);
            const bsp_plane_ref plane = self->stored[stored].plane ^ side;
            const bsp_box box = bsp_box_in_front(&next.box, bsp_plane_normal(planes, plane),
                                                 bsp_plane_offset(planes, plane));
            BSP_PUSH(lists, pending,
                     (pending_child){self->stored[stored].children[side], 2 * number + side, box});
        }
    }
    return copied_root;
}

bsp_status bsp_builder_model(bsp_inspected *file, bsp_stored_node *nodes, uint32_t count,
                             int32_t root, const bsp_box *frame, bsp_error *err)
{
    const uint64_t most_nodes = 16 * (uint64_t)count + (1 << 18);
    bsp_level *const level = &file->level;
    bsp_arena *const lists = bsp_arena_child(level->scene.arena);
    bsp_model model = {.nodes.first = level->nodes.count,
                       .leaves.first = level->leaves.count,
                       .faces.first = level->faces.count,
                       .frame = frame_around(&level->scene, frame)};
    const bsp_box everywhere = bsp_box_grown((bsp_box){0}, HUGE_VAL);
    const unfolder self = {file, nodes, bsp_arena_child(lists),
                           frame_around(&level->scene, &everywhere), model.nodes.first};
    model.root = copy_tree(&self, lists, root, most_nodes);
    bsp_arena_free(lists);
    if (model.root == BSP_NONE)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "its %u nodes are shared so often that the trees have over %u", count,
                        level->nodes.count - 1);
    model.nodes.count = level->nodes.count - model.nodes.first;
    model.leaves.count = level->leaves.count - model.leaves.first;
    BSP_PUSH(level->scene.arena, level->models, model);
    level->scene.model_count++;
    return BSP_OK;
}
