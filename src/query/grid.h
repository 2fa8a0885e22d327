/* A grid that speeds up locating: each cell has a copy of a model's tree without the planes that
 * miss the cell.
 *
 * A tree with few splits is deep, and each level of it costs a query a wait for memory. Within a
 * cell only a few planes are left, and most cells have none. */
#ifndef BSP_QUERY_GRID_H
#define BSP_QUERY_GRID_H

#include "query/halfspace.h"

/* A node or a wall. A child that is not a node holds a leaf and the contents found there. */
typedef struct bsp_grid_node {
    bsp_plane_ref plane;
    bsp_child children[2];
    uint8_t contents[2];  /* For each child, bit c is set if a leaf below it has contents c. */
    uint8_t smaller_side; /* Whose child has fewer nodes. */
} bsp_grid_node;

enum { BSP_GRID_LEAF_BITS = 3 };

static inline bsp_child bsp_grid_leaf(uint32_t leaf, bsp_contents contents)
{
    return BSP_LEAF_BIT | leaf << BSP_GRID_LEAF_BITS | contents;
}

static inline uint32_t bsp_grid_leaf_index(bsp_child child)
{
    return bsp_leaf_index(child) >> BSP_GRID_LEAF_BITS;
}

static inline bsp_contents bsp_grid_leaf_contents(bsp_child child)
{
    return child & ((1 << BSP_GRID_LEAF_BITS) - 1);
}

/* As a share of a cell's size, how far around it its tree still holds. It absorbs the
 * rounding of floats, with up to BSP_MOST_LAYERS of cells along an axis. */
#define BSP_CELL_OVERLAP 0x1p-10

enum { BSP_MOST_LAYERS = 1024 };

typedef struct bsp_grid {
    bsp_box box;      /* Around all the faces. */
    bsp_vec3 scale;   /* Cells per unit. */
    uint32_t size[3]; /* Powers of two. */

    const bsp_grid_node *nodes; /* The whole tree's, then each cell's in turn; parents first. */
    uint32_t node_count;
    bsp_child root;         /* Of the whole tree, which serves outside the box. */
    const bsp_child *roots; /* By cell. */
} bsp_grid;

/* `planes` is indexed by plane reference, and `face_bounds` by face. */
bsp_grid bsp_grid_of(bsp_arena *arena, const bsp_level *level, uint32_t model,
                     const bsp_halfspace *planes, const bsp_bounds *face_bounds);

/* How many cells along an axis a coordinate is. */
static inline double bsp_grid_place(const bsp_grid *grid, int axis, double coordinate)
{
    return (coordinate - grid->box.min.v[axis]) * grid->scale.v[axis];
}

/* The nearest layer of cells to a place. */
static inline uint32_t bsp_grid_layer(const bsp_grid *grid, int axis, double place)
{
    const double last = grid->size[axis] - 1;
    const double raised = BSP_MAX(place, 0);
    return (uint32_t)BSP_MIN(raised, last);
}

static inline uint32_t bsp_grid_cell(const bsp_grid *grid, uint32_t x, uint32_t y, uint32_t z)
{
    return (z * grid->size[1] + y) * grid->size[0] + x;
}

static inline bsp_vec3 bsp_grid_centre(const bsp_grid *grid, uint32_t x, uint32_t y, uint32_t z)
{
    return bsp_vec3_add(grid->box.min,
                        bsp_vec3_of((x + 0.5) / grid->scale.x, (y + 0.5) / grid->scale.y,
                                    (z + 0.5) / grid->scale.z));
}

static inline uint32_t bsp_grid_cell_count(const bsp_grid *grid)
{
    return grid->size[0] * grid->size[1] * grid->size[2];
}

#endif
