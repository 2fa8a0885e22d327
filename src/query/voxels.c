#include "query/voxels.h"

#include <string.h>

enum { SIDE = BSP_CELL_SLABS }; /* Voxels along a cell. */

/* The voxels of a cell that are all solid, and those that are all open. */
typedef struct marks {
    uint64_t solid, open;
} marks;

/* Sets the voxels that lie wholly in front of a plane, and those wholly behind it. Along an axis
 * parallel to the plane all are alike, so the first stands for the rest. */
static void classify_voxels(const bsp_grid *grid, const bsp_halfspace *plane,
                            const bsp_vec3 *centre, uint64_t sides[2])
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

static marks marks_of(const marks *by_node, bsp_child child)
{
    if (!bsp_is_leaf(child))
        return by_node[child];
    const bsp_contents contents = bsp_grid_leaf_contents(child);
    return (marks){contents == BSP_CONTENTS_SOLID ? UINT64_MAX : 0,
                   bsp_contents_is_open(contents) ? UINT64_MAX : 0};
}

/* A voxel is marked if it is so on each side of a node that it reaches. */
static void mark_nodes(const bsp_grid *grid, const bsp_halfspace *planes, uint32_t cell,
                       bsp_range nodes, marks *by_node)
{
    const uint32_t row = cell / grid->size[0];
    const bsp_vec3 centre =
        bsp_grid_centre(grid, cell % grid->size[0], row % grid->size[1], row / grid->size[1]);
    for (uint32_t i = bsp_range_end(nodes); i-- > nodes.first;) {
        const bsp_grid_node *const node = &grid->nodes[i];
        const marks front = marks_of(by_node, node->children[BSP_FRONT]);
        const marks back = marks_of(by_node, node->children[BSP_BACK]);
        uint64_t sides[2] = {0, 0};
        if (front.solid != back.solid || front.open != back.open)
            classify_voxels(grid, &planes[node->plane], &centre, sides);
        by_node[i] = (marks){(front.solid | sides[BSP_BACK]) & (back.solid | sides[BSP_FRONT]),
                             (front.open | sides[BSP_BACK]) & (back.open | sides[BSP_FRONT])};
    }
}

static const uint32_t *mark_slabs(bsp_arena *arena, const bsp_grid *grid,
                                  const bsp_halfspace *planes)
{
    uint32_t *const slabs = BSP_NEW(arena, uint32_t, (size_t)SIDE * bsp_grid_cell_count(grid));
    const bsp_arena_mark mark = bsp_arena_here(arena);
    marks *const by_node = BSP_NEW(arena, marks, grid->node_count);
    uint32_t end = grid->node_count;
    for (uint32_t cell = bsp_grid_cell_count(grid); cell-- > 0;) {
        const bsp_child root = grid->roots[cell];
        if (!bsp_is_leaf(root)) {
            mark_nodes(grid, planes, cell, (bsp_range){root, end - root}, by_node);
            end = root;
        }
        const marks all = marks_of(by_node, root);
        for (uint32_t z = 0; z < SIDE; z++)
            slabs[SIDE * cell + z] = (uint16_t)(all.solid >> z * BSP_SLAB_VOXELS) |
                                     (uint32_t)(all.open >> z * BSP_SLAB_VOXELS) << BSP_SLAB_VOXELS;
    }
    bsp_arena_rewind(arena, mark);
    return slabs;
}

bsp_voxels bsp_voxels_of(bsp_arena *arena, const bsp_grid *grid, const bsp_halfspace *planes)
{
    bsp_voxels voxels = {.origin = grid->box.min,
                         .y_shift = __builtin_ctz(grid->size[0]),
                         .z_shift = __builtin_ctz(grid->size[0] * grid->size[1]),
                         .slabs = mark_slabs(arena, grid, planes)};
    for (int axis = 0; axis < 3; axis++) {
        voxels.scale[axis] = (float)(SIDE * grid->scale.v[axis]);
        voxels.limit[axis] = (float)(SIDE * (grid->size[axis] - BSP_CELL_OVERLAP));
    }
    return voxels;
}

void bsp_voxels_unmark(const bsp_grid *grid, const bsp_box *box, uint32_t *slabs)
{
    uint32_t first[3];
    uint32_t last[3];
    for (int axis = 0; axis < 3; axis++) {
        const double low = bsp_grid_place(grid, axis, box->min.v[axis]);
        const double high = bsp_grid_place(grid, axis, box->max.v[axis]);
        first[axis] = bsp_grid_layer(grid, axis, low - BSP_CELL_OVERLAP);
        last[axis] = bsp_grid_layer(grid, axis, high + BSP_CELL_OVERLAP);
    }
    for (uint32_t z = first[2]; z <= last[2]; z++)
        for (uint32_t y = first[1]; y <= last[1]; y++)
            memset(slabs + (size_t)SIDE * bsp_grid_cell(grid, first[0], y, z), 0,
                   sizeof *slabs * SIDE * (last[0] - first[0] + 1));
}
