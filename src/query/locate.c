#include "query/locate.h"

static bsp_child grid_leaf_at(const bsp_index *index, uint32_t model, const bsp_vec3 *point)
{
    const bsp_grid *const grid = &index->models[model].grid;
    bsp_child child = grid->root;
    if (!index->models[model].updater && bsp_box_holds(&grid->box, *point)) {
        uint32_t layers[3];
        for (int axis = 0; axis < 3; axis++)
            layers[axis] = bsp_grid_layer(grid, axis, bsp_grid_place(grid, axis, point->v[axis]));
        child = grid->roots[bsp_grid_cell(grid, layers[0], layers[1], layers[2])];
    }
    while (!bsp_is_leaf(child)) {
        const bsp_grid_node *const node = &grid->nodes[child];
        child = node->children[bsp_height(&index->planes[node->plane], *point) < -index->rounding];
    }
    return child;
}

bsp_mask bsp_contents_at(const bsp_index *index, uint32_t model, const bsp_vec3 *point)
{
    return BSP_MASK_OF(bsp_grid_leaf_contents(grid_leaf_at(index, model, point)));
}

bsp_location bsp_locate(const bsp_index *index, uint32_t model, bsp_vec3 point)
{
    const bsp_child found = grid_leaf_at(index, model, &point);
    const bsp_leaf *const leaf = &index->level->leaves.items[bsp_grid_leaf_index(found)];
    const bsp_contents contents = bsp_grid_leaf_contents(found);
    const bool in_wall = contents != leaf->contents && !bsp_contents_is_open(contents);
    const bool in_frame = bsp_box_holds(&index->models[model].frame, point);
    return (bsp_location){bsp_grid_leaf_index(found),
                          in_frame && !in_wall ? leaf->cluster : BSP_NONE, contents};
}

const uint8_t *bsp_pvs_row(const bsp_level *level, uint32_t cluster)
{
    if (cluster == BSP_NONE || level->pvs.count == 0)
        return NULL;
    return level->pvs.items + cluster * bsp_pvs_row_size(level->clusters.count);
}

const uint8_t *bsp_pvs_row_at(const bsp_index *index, uint32_t model, bsp_vec3 eye)
{
    const bsp_location place = bsp_locate(index, 0, eye);
    const bool is_buried = !bsp_contents_is_open(place.contents);
    return model == 0 && !is_buried ? bsp_pvs_row(index->level, place.cluster) : NULL;
}

bool bsp_may_see(const bsp_index *index, bsp_vec3 from, bsp_vec3 to)
{
    return bsp_row_sees(bsp_pvs_row(index->level, bsp_locate(index, 0, from).cluster),
                        bsp_locate(index, 0, to).cluster);
}
