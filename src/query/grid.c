/* The cells are halved again and again. Each new cell's tree is a pruned copy of its parent's. */
#include "query/grid.h"

enum { CELLS_PER_FACE = 3, MOST_CELLS = 1 << 21 };

/* The cells are halved no more once their nodes outnumber the whole tree's this many times. */
enum { MOST_COPIES = 12 };

/* Parents come before their children. */
typedef BSP_ARRAY(bsp_grid_node) grid_nodes;

typedef struct grid_builder {
    bsp_arena *arena;
    const bsp_halfspace *planes;
    grid_nodes coarse, fine;
} grid_builder;

/* Turns a sector's walls into a chain of nodes, so that both kinds of tree are walked alike. */
static bsp_child add_leaf(grid_builder *self, const bsp_level *level, uint32_t number)
{
    const bsp_leaf *const leaf = &level->leaves.items[number];
    const uint32_t first = self->fine.count;
    for (uint32_t i = leaf->walls.first; i < bsp_range_end(leaf->walls); i++) {
        const bsp_wall wall = level->walls.items[i];
        if (wall.behind != leaf->contents)
            BSP_PUSH(self->arena, self->fine,
                     (bsp_grid_node){wall.plane, .children = {self->fine.count + 1,
                                                              bsp_grid_leaf(number, wall.behind)}});
    }
    if (self->fine.count == first)
        return bsp_grid_leaf(number, leaf->contents);
    BSP_LAST(self->fine).children[BSP_FRONT] = bsp_grid_leaf(number, leaf->contents);
    return first;
}

static bsp_child add_model(grid_builder *self, const bsp_level *level, const bsp_model *model)
{
    if (bsp_is_leaf(model->root))
        return add_leaf(self, level, bsp_leaf_index(model->root));
    BSP_RESERVE(self->arena, self->fine, model->nodes.count);
    self->fine.count = model->nodes.count;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const bsp_node *const node = &level->nodes.items[model->nodes.first + i];
        bsp_grid_node copy = {.plane = node->plane};
        for (int side = 0; side < 2; side++) {
            const bsp_child child = node->children[side];
            copy.children[side] = bsp_is_leaf(child) ? add_leaf(self, level, bsp_leaf_index(child))
                                                     : child - model->nodes.first;
        }
        self->fine.items[i] = copy;
    }
    return 0;
}

/* Passes the coarse nodes whose planes miss the box, and copies the first that cuts it. */
static bsp_child copy_first_cut(grid_builder *self, bsp_child child, const bsp_vec3 *centre,
                                const bsp_vec3 *half_size)
{
    while (!bsp_is_leaf(child)) {
        const bsp_grid_node *const node = &self->coarse.items[child];
        const bsp_halfspace *const plane = &self->planes[node->plane];
        const double height = bsp_height(plane, *centre);
        if (fabs(height) <= bsp_box_reach(*half_size, plane->normal)) {
            BSP_PUSH(self->arena, self->fine, *node);
            return self->fine.count - 1;
        }
        child = node->children[height < 0];
    }
    return child;
}

/* The fine nodes are their own queue: those not yet reached still have coarse children. */
static bsp_child prune(grid_builder *self, bsp_child root, const bsp_vec3 *centre,
                       const bsp_vec3 *half_size)
{
    uint32_t next = self->fine.count;
    root = copy_first_cut(self, root, centre, half_size);
    for (; next < self->fine.count; next++) {
        for (int side = 0; side < 2; side++) {
            const bsp_child child =
                copy_first_cut(self, self->fine.items[next].children[side], centre, half_size);
            self->fine.items[next].children[side] = child;
        }
    }
    return root;
}

/* Halves the cells along their longest axis that can take it, and returns that axis. */
static int halve_cells(bsp_grid *grid)
{
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (grid->size[axis] == BSP_MOST_LAYERS ||
            (grid->size[other] < BSP_MOST_LAYERS && grid->scale.v[other] < grid->scale.v[axis]))
            axis = other;
    grid->scale.v[axis] *= 2;
    grid->size[axis] *= 2;
    return axis;
}

/* The whole tree stays at the start of the array. */
static void halve(grid_builder *self, bsp_grid *grid, uint32_t whole)
{
    const grid_nodes spare = self->coarse;
    self->coarse = self->fine;
    self->fine = spare;
    self->fine.count = whole;

    const bsp_grid before = *grid;
    const int axis = halve_cells(grid);
    bsp_vec3 half_size;
    for (int i = 0; i < 3; i++)
        half_size.v[i] = (0.5 + BSP_CELL_OVERLAP) / grid->scale.v[i];

    bsp_child *root = BSP_NEW(self->arena, bsp_child, bsp_grid_cell_count(grid));
    grid->roots = root;
    for (uint32_t z = 0; z < grid->size[2]; z++) {
        for (uint32_t y = 0; y < grid->size[1]; y++) {
            for (uint32_t x = 0; x < grid->size[0]; x++, root++) {
                *root = before.roots[bsp_grid_cell(&before, x >> (axis == 0), y >> (axis == 1),
                                                   z >> (axis == 2))];
                if (bsp_is_leaf(*root))
                    continue;
                const bsp_vec3 centre = bsp_grid_centre(grid, x, y, z);
                *root = prune(self, *root, &centre, &half_size);
            }
        }
    }
}

typedef struct summary {
    uint32_t nodes;
    uint8_t contents;
} summary;

static summary summary_of(const summary *summaries, bsp_child child)
{
    return bsp_is_leaf(child) ? (summary){0, (uint8_t)(1 << bsp_grid_leaf_contents(child))}
                              : summaries[child];
}

/* Moves the trees to their final arena, and notes what each holds. */
static void finish(bsp_arena *arena, const grid_builder *self, bsp_grid *grid)
{
    bsp_grid_node *const nodes = BSP_NEW(arena, bsp_grid_node, self->fine.count);
    summary *const summaries = BSP_NEW(self->arena, summary, self->fine.count);
    for (uint32_t i = self->fine.count; i-- > 0;) {
        nodes[i] = self->fine.items[i];
        const summary front = summary_of(summaries, nodes[i].children[BSP_FRONT]);
        const summary back = summary_of(summaries, nodes[i].children[BSP_BACK]);
        nodes[i].contents[BSP_FRONT] = front.contents;
        nodes[i].contents[BSP_BACK] = back.contents;
        nodes[i].smaller_side = back.nodes < front.nodes;
        summaries[i] = (summary){1 + front.nodes + back.nodes, front.contents | back.contents};
    }
    grid->nodes = nodes;
    grid->node_count = self->fine.count;
    grid->roots =
        bsp_alloc_copy(arena, grid->roots, bsp_grid_cell_count(grid), sizeof *grid->roots);
}

static bsp_grid one_cell(const bsp_level *level, bsp_range faces, const bsp_bounds *face_bounds)
{
    bsp_box box = faces.count > 0 ? bsp_box_empty() : (bsp_box){0};
    for (uint32_t face = faces.first; face < bsp_range_end(faces); face++) {
        const bsp_box around = bsp_box_of_bounds(&face_bounds[face]);
        bsp_box_add_box(&box, &around);
    }
    /* An odd margin keeps the borders of the cells off the round numbers where walls lie. */
    const double diagonal = bsp_vec3_length(bsp_vec3_sub(box.max, box.min));
    const double farthest = bsp_vec3_length(box.min) + bsp_vec3_length(box.max);
    bsp_grid grid = {.box = bsp_box_grown(box, diagonal / 251 + farthest * 0x1p-30 +
                                                   level->scene.precision.step),
                     .size = {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++)
        grid.scale.v[axis] = 1 / (grid.box.max.v[axis] - grid.box.min.v[axis]);
    return grid;
}

bsp_grid bsp_grid_of(bsp_arena *arena, const bsp_level *level, uint32_t model,
                     const bsp_halfspace *planes, const bsp_bounds *face_bounds)
{
    const bsp_range faces = level->models.items[model].faces;
    bsp_grid grid = one_cell(level, faces, face_bounds);
    grid_builder self = {.arena = bsp_arena_child(arena), .planes = planes};
    grid.root = add_model(&self, level, &level->models.items[model]);
    const uint32_t whole = self.fine.count;
    self.coarse = (grid_nodes){
        bsp_alloc_copy(self.arena, self.fine.items, whole, sizeof(bsp_grid_node)), whole, whole};
    grid.roots = bsp_alloc_copy(self.arena, &grid.root, 1, sizeof grid.root);
    const uint64_t cells = BSP_MIN((uint64_t)CELLS_PER_FACE * faces.count, MOST_CELLS);
    while (bsp_grid_cell_count(&grid) < cells && self.fine.count / MOST_COPIES <= whole)
        halve(&self, &grid, whole);
    finish(arena, &self, &grid);
    bsp_arena_free(self.arena);
    return grid;
}
