#include "tree/classify_sides.h"

bsp_classified_parts bsp_classify_sides(bsp_arena *scratch, const bsp_work_tree *tree,
                                        const int32_t *leaf_values, const bsp_polygon *polygon,
                                        bool looks_behind)
{
    const bsp_child root = bsp_work_tree_root(tree);
    bsp_classified_parts parts = {0};
    bool uniform = true;
    bsp_tree_filter fronts = bsp_tree_filter_start(scratch, &tree->view, root, polygon, BSP_FRONT);
    for (bsp_filtered_polygon front; bsp_tree_filter_next(&fronts, &front);) {
        bsp_tree_filter backs = bsp_tree_filter_start(
            scratch, &tree->view, looks_behind ? root : front.child, front.polygon, BSP_BACK);
        for (bsp_filtered_polygon back; bsp_tree_filter_next(&backs, &back);) {
            const bsp_classified part = {back.polygon,
                                         {leaf_values[bsp_leaf_index(front.child)],
                                          leaf_values[bsp_leaf_index(back.child)]}};
            BSP_PUSH(scratch, parts, part);
            uniform &= part.values[0] == parts.items[0].values[0] &&
                       part.values[1] == parts.items[0].values[1];
        }
    }
    if (uniform && parts.count > 1) {
        parts.count = 1;
        parts.items[0].polygon = polygon;
    }
    return parts;
}
