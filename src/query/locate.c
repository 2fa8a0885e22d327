#include "query/locate.h"

static bsp_contents contents_in_leaf(const bsp_index *index, const bsp_leaf *leaf, bsp_vec3 point)
{
    for (uint32_t i = leaf->walls.first; i < bsp_range_end(leaf->walls); i++) {
        const bsp_contents behind = index->level->walls.items[i].behind;
        if (bsp_height(&index->walls[i], point) < -index->rounding && behind != leaf->contents)
            return behind;
    }
    return leaf->contents;
}

bsp_location bsp_locate(const bsp_index *index, uint32_t model, bsp_vec3 point)
{
    bsp_child child = index->models[model].root;
    while (!bsp_is_leaf(child)) {
        const bsp_fork *const fork = &index->forks[child];
        child = fork->children[bsp_height(&fork->plane, point) < -index->rounding];
    }
    const bsp_leaf *const leaf = &index->level->leaves.items[bsp_leaf_index(child)];
    const bsp_contents contents = contents_in_leaf(index, leaf, point);
    const bool in_wall = contents != leaf->contents && !bsp_contents_is_open(contents);
    const bool in_frame = bsp_box_overlaps(&index->models[model].frame, &(bsp_box){point, point});
    return (bsp_location){bsp_leaf_index(child), in_frame && !in_wall ? leaf->cluster : BSP_NONE,
                          contents};
}

const uint8_t *bsp_pvs_row(const bsp_level *level, uint32_t cluster)
{
    if (cluster == BSP_NONE || level->pvs.count == 0)
        return NULL;
    return level->pvs.items + cluster * bsp_pvs_row_size(level->clusters.count);
}

const uint8_t *bsp_pvs_row_at(const bsp_index *index, uint32_t model, bsp_vec3 eye)
{
    return model == 0 ? bsp_pvs_row(index->level, bsp_locate(index, 0, eye).cluster) : NULL;
}

bool bsp_may_see(const bsp_index *index, bsp_vec3 from, bsp_vec3 to)
{
    return bsp_row_sees(bsp_pvs_row_at(index, 0, from), bsp_locate(index, 0, to).cluster);
}
