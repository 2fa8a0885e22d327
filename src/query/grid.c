/* Each halving of the cells prunes a tree from the one before. */
#include "query/grid.h"

enum { CELLS_A_FACE = 3, MOST_CELLS = 1 << 21 };

/* The cells are halved no more once their forks outnumber the whole tree's this many times. */
enum { MOST_COPIES = 12 };

/* Parents come before their children. */
typedef BSP_ARRAY(bsp_grid_node) forest;

typedef struct planter {
    bsp_arena *arena;
    const bsp_halfspace *planes;
    forest old, young;
} planter;

/* Turns a sector's walls into a chain of forks, so that both kinds of tree are walked alike. */
static bsp_child add_leaf(planter *self, const bsp_level *level, uint32_t number)
{
    const bsp_leaf *const leaf = &level->leaves.items[number];
    const uint32_t first = self->young.count;
    for (uint32_t i = leaf->walls.first; i < bsp_range_end(leaf->walls); i++) {
        const bsp_wall wall = level->walls.items[i];
        if (wall.behind != leaf->contents)
            BSP_PUSH(self->arena, self->young,
                     (bsp_grid_node){wall.plane, .children = {self->young.count + 1,
                                                              bsp_grid_leaf(number, wall.behind)}});
    }
    if (self->young.count == first)
        return bsp_grid_leaf(number, leaf->contents);
    BSP_LAST(self->young).children[BSP_FRONT] = bsp_grid_leaf(number, leaf->contents);
    return first;
}

static bsp_child add_model(planter *self, const bsp_level *level, const bsp_model *model)
{
    if (bsp_is_leaf(model->root))
        return add_leaf(self, level, bsp_leaf_index(model->root));
    BSP_RESERVE(self->arena, self->young, model->nodes.count);
    self->young.count = model->nodes.count;
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        const bsp_node *const node = &level->nodes.items[model->nodes.first + i];
        bsp_grid_node fork = {.plane = node->plane};
        for (int side = 0; side < 2; side++) {
            const bsp_child child = node->children[side];
            fork.children[side] = bsp_is_leaf(child) ? add_leaf(self, level, bsp_leaf_index(child))
                                                     : child - model->nodes.first;
        }
        self->young.items[i] = fork;
    }
    return 0;
}

/* Passes the old forks whose planes miss the box, and copies the first that cuts it. */
static bsp_child graft(planter *self, bsp_child child, const bsp_vec3 *centre,
                       const bsp_vec3 *half_size)
{
    while (!bsp_is_leaf(child)) {
        const bsp_grid_node *const fork = &self->old.items[child];
        const bsp_halfspace *const plane = &self->planes[fork->plane];
        const double height = bsp_height(plane, *centre);
        if (fabs(height) <= bsp_box_reach(*half_size, plane->normal)) {
            BSP_PUSH(self->arena, self->young, *fork);
            return self->young.count - 1;
        }
        child = fork->children[height < 0];
    }
    return child;
}

/* The young forks are their own queue: those not yet reached still have old children. */
static bsp_child prune(planter *self, bsp_child root, const bsp_vec3 *centre,
                       const bsp_vec3 *half_size)
{
    uint32_t next = self->young.count;
    root = graft(self, root, centre, half_size);
    for (; next < self->young.count; next++) {
        for (int side = 0; side < 2; side++) {
            const bsp_child child =
                graft(self, self->young.items[next].children[side], centre, half_size);
            self->young.items[next].children[side] = child;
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

/* The whole tree stays at the start of the forest. */
static void halve(planter *self, bsp_grid *grid, uint32_t whole)
{
    const forest spare = self->old;
    self->old = self->young;
    self->young = spare;
    self->young.count = whole;

    const bsp_grid coarse = *grid;
    const int axis = halve_cells(grid);
    bsp_vec3 half_size;
    for (int i = 0; i < 3; i++)
        half_size.v[i] = (0.5 + BSP_CELL_OVERLAP) / grid->scale.v[i];

    bsp_child *root = BSP_NEW(self->arena, bsp_child, bsp_grid_cell_count(grid));
    grid->roots = root;
    for (uint32_t z = 0; z < grid->size[2]; z++) {
        for (uint32_t y = 0; y < grid->size[1]; y++) {
            for (uint32_t x = 0; x < grid->size[0]; x++, root++) {
                *root = coarse.roots[bsp_grid_cell(&coarse, x >> (axis == 0), y >> (axis == 1),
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
    uint32_t forks;
    uint8_t contents;
} summary;

static summary summary_of(const summary *summaries, bsp_child child)
{
    return bsp_is_leaf(child) ? (summary){0, (uint8_t)(1 << bsp_grid_leaf_contents(child))}
                              : summaries[child];
}

/* Moves the trees to their final arena, and notes what each holds. */
static void harvest(bsp_arena *arena, const planter *self, bsp_grid *grid)
{
    bsp_grid_node *const forks = BSP_NEW(arena, bsp_grid_node, self->young.count);
    summary *const summaries = BSP_NEW(self->arena, summary, self->young.count);
    for (uint32_t i = self->young.count; i-- > 0;) {
        forks[i] = self->young.items[i];
        const summary front = summary_of(summaries, forks[i].children[BSP_FRONT]);
        const summary back = summary_of(summaries, forks[i].children[BSP_BACK]);
        forks[i].contents[BSP_FRONT] = front.contents;
        forks[i].contents[BSP_BACK] = back.contents;
        forks[i].smaller_side = back.forks < front.forks;
        summaries[i] = (summary){1 + front.forks + back.forks, front.contents | back.contents};
    }
    grid->forks = forks;
    grid->fork_count = self->young.count;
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
    planter self = {.arena = bsp_arena_child(arena), .planes = planes};
    grid.root = add_model(&self, level, &level->models.items[model]);
    const uint32_t whole = self.young.count;
    self.old = (forest){bsp_alloc_copy(self.arena, self.young.items, whole, sizeof(bsp_grid_node)),
                        whole, whole};
    grid.roots = bsp_alloc_copy(self.arena, &grid.root, 1, sizeof grid.root);
    const uint64_t cells = BSP_MIN((uint64_t)CELLS_A_FACE * faces.count, MOST_CELLS);
    while (bsp_grid_cell_count(&grid) < cells && self.young.count / MOST_COPIES <= whole)
        halve(&self, &grid, whole);
    harvest(arena, &self, &grid);
    bsp_arena_free(self.arena);
    return grid;
}
