#include "common/level/bounds.h"

static void add_face_to_box(const bsp_level *level, uint32_t number, bsp_box *box)
{
    const bsp_face *const face = &level->faces.items[number];
    for (uint32_t i = 0; i < face->corners.count; i++)
        bsp_box_add(box, bsp_face_point(level, face, i));
}

bsp_bounds bsp_bounds_below(const bsp_level *level, bsp_child child)
{
    bsp_box box = bsp_box_empty();
    if (!bsp_is_leaf(child)) {
        const bsp_node *const node = &level->nodes.items[child];
        for (uint32_t i = 0; i < node->face_counts[0] + node->face_counts[1]; i++)
            add_face_to_box(level, node->first_face + i, &box);
        for (int side = 0; side < 2; side++) {
            const bsp_box below =
                bsp_box_of_bounds(&level->node_bounds.items[child].children[side]);
            bsp_box_add_box(&box, &below);
        }
    } else if (level->tree == BSP_TREE_SECTOR) {
        const bsp_range faces = level->leaves.items[bsp_leaf_index(child)].faces;
        for (uint32_t i = faces.first; i < bsp_range_end(faces); i++)
            add_face_to_box(level, level->leaf_faces.items[i], &box);
    }
    return bsp_bounds_around(&box);
}

void bsp_add_bounds(bsp_level *level)
{
    bsp_node_bounds *const bounds =
        BSP_EXTEND(level->scene.arena, level->node_bounds, level->nodes.count);
    for (uint32_t i = level->nodes.count; i-- > 0;)
        for (int side = 0; side < 2; side++)
            bounds[i].children[side] =
                bsp_bounds_below(level, level->nodes.items[i].children[side]);
    for (uint32_t i = 0; i < level->models.count; i++)
        level->models.items[i].bounds = bsp_bounds_below(level, level->models.items[i].root);
}
