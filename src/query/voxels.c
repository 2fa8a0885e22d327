#include "query/voxels.h"

enum { SIDE = 4 }; /* Voxels along a cell. */

/* A segment is probed in rounds, each of which spans it, since a branch costs several probes. */
enum { ROUNDS = 4, PROBES_A_ROUND = 8, FRACTION_BITS = 30 };

/* Sets the voxels that lie wholly in front of a plane, and those wholly behind it. Along an axis
 * that the plane does not lean on all are alike, so the first stands for the rest. */
static void sort_voxels(const bsp_grid *grid, const bsp_halfspace *plane, const bsp_vec3 *centre,
                        uint64_t sides[2])
{
    static const uint64_t rows[3] = {0xf, 0x1111, 0x0001000100010001};
    double rise[3];
    int counts[3];
    uint64_t copies = 1;
    double lowest = bsp_height(plane, *centre);
    double reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        rise[axis] = plane->normal.v[axis] / (SIDE * grid->scale.v[axis]);
        counts[axis] = rise[axis] == 0 ? 1 : SIDE;
        copies *= rise[axis] == 0 ? rows[axis] : 1;
        lowest -= rise[axis] * (SIDE - 1) / 2;
        reach += fabs(rise[axis]) * (0.5 + SIDE * BSP_CELL_OVERLAP);
    }
    for (int z = 0; z < counts[2]; z++) {
        for (int y = 0; y < counts[1]; y++) {
            for (int x = 0; x < counts[0]; x++) {
                const double height = lowest + z * rise[2] + y * rise[1] + x * rise[0];
                const uint64_t voxels = copies << (x + SIDE * (y + SIDE * z));
                sides[BSP_FRONT] |= (height > reach) * voxels;
                sides[BSP_BACK] |= (height < -reach) * voxels;
            }
        }
    }
}

static uint64_t solid_in(const uint64_t *by_fork, bsp_child child)
{
    if (!bsp_is_leaf(child))
        return by_fork[child];
    return bsp_tip_contents(child) == BSP_CONTENTS_SOLID ? UINT64_MAX : 0;
}

/* A voxel is solid if it is so on each side of a fork that it reaches. */
static void judge_forks(const bsp_grid *grid, const bsp_halfspace *planes, uint32_t cell,
                        bsp_range forks, uint64_t *by_fork)
{
    const uint32_t row = cell / grid->size[0];
    const bsp_vec3 centre =
        bsp_grid_centre(grid, cell % grid->size[0], row % grid->size[1], row / grid->size[1]);
    for (uint32_t i = bsp_range_end(forks); i-- > forks.first;) {
        const bsp_fork *const fork = &grid->forks[i];
        const uint64_t front = solid_in(by_fork, fork->children[BSP_FRONT]);
        const uint64_t back = solid_in(by_fork, fork->children[BSP_BACK]);
        uint64_t sides[2] = {0, 0};
        if (front != back)
            sort_voxels(grid, &planes[fork->plane], &centre, sides);
        by_fork[i] = (front | sides[BSP_BACK]) & (back | sides[BSP_FRONT]);
    }
}

const uint64_t *bsp_voxels_of(bsp_arena *arena, const bsp_grid *grid, const bsp_halfspace *planes)
{
    uint64_t *const solid = BSP_NEW(arena, uint64_t, bsp_grid_cell_count(grid));
    const bsp_arena_mark mark = bsp_arena_here(arena);
    uint64_t *const by_fork = BSP_NEW(arena, uint64_t, grid->fork_count);
    uint32_t end = grid->fork_count;
    for (uint32_t cell = bsp_grid_cell_count(grid); cell-- > 0;) {
        const bsp_child root = grid->roots[cell];
        if (!bsp_is_leaf(root)) {
            judge_forks(grid, planes, cell, (bsp_range){root, end - root}, by_fork);
            end = root;
        }
        solid[cell] = solid_in(by_fork, root);
    }
    bsp_arena_rewind(arena, mark);
    return solid;
}

bool bsp_voxels_block(const bsp_grid *grid, const bsp_vec3 *from, const bsp_vec3 *move)
{
    const double unit = (int64_t)SIDE << FRACTION_BITS;
    int64_t start[3];
    int64_t step[3];
    for (int axis = 0; axis < 3; axis++) {
        const double first = bsp_grid_place(grid, axis, from->v[axis]);
        const double last = first + move->v[axis] * grid->scale.v[axis];
        if (!(BSP_MIN(first, last) >= 0 && BSP_MAX(first, last) < grid->size[axis]))
            return false;
        start[axis] = (int64_t)(first * unit);
        step[axis] = ((int64_t)(last * unit) - start[axis]) / (ROUNDS * PROBES_A_ROUND + 1);
    }
    static const int firsts[ROUNDS] = {3, 1, 4, 2};
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t solid = 0;
        for (int i = 0; i < PROBES_A_ROUND; i++) {
            const int probe = firsts[round] + i * ROUNDS;
            const uint32_t x = (uint32_t)((start[0] + probe * step[0]) >> FRACTION_BITS);
            const uint32_t y = (uint32_t)((start[1] + probe * step[1]) >> FRACTION_BITS);
            const uint32_t z = (uint32_t)((start[2] + probe * step[2]) >> FRACTION_BITS);
            solid |= grid->solid[bsp_grid_cell(grid, x / SIDE, y / SIDE, z / SIDE)] >>
                     (x % SIDE + SIDE * (y % SIDE + SIDE * (z % SIDE)));
        }
        if (solid & 1)
            return true;
    }
    return false;
}
