#include "tree/classify_sides.h"

typedef struct classifier {
    bsp_arena *scratch;
    const bsp_tree_view *tree;
    const int32_t *leaf_values;
    bsp_classified_parts parts;
    bool is_uniform;
} classifier;

static void add_part(classifier *self, const bsp_polygon *polygon, bsp_child front, bsp_child back)
{
    const bsp_classified part = {
        polygon,
        {self->leaf_values[bsp_leaf_index(front)], self->leaf_values[bsp_leaf_index(back)]}};
    BSP_PUSH(self->scratch, self->parts, part);
    const int32_t *const first = self->parts.items[0].values;
    self->is_uniform &= part.values[0] == first[0] && part.values[1] == first[1];
}

/* Only what lies in a node's plane has different leaves on its two sides. */
static void add_parts_at_node(classifier *self, bsp_filtered_polygon at)
{
    bsp_tree_filter fronts =
        bsp_tree_filter_start(self->scratch, self->tree, at.child, at.polygon, BSP_FRONT);
    for (bsp_filtered_polygon front; bsp_tree_filter_next(&fronts, &front);) {
        bsp_tree_filter backs =
            bsp_tree_filter_start(self->scratch, self->tree, at.child, front.polygon, BSP_BACK);
        for (bsp_filtered_polygon back; bsp_tree_filter_next(&backs, &back);)
            add_part(self, back.polygon, front.child, back.child);
    }
}

bsp_classified_parts bsp_classify_sides(bsp_arena *scratch, const bsp_work_tree *tree,
                                        const int32_t *leaf_values, const bsp_polygon *polygon,
                                        bool looks_behind)
{
    classifier self = {scratch, &tree->view, leaf_values, .is_uniform = true};
    bsp_tree_filter filter =
        bsp_tree_filter_start(scratch, &tree->view, bsp_work_tree_root(tree), polygon, BSP_FRONT);
    filter.stops_on_plane = looks_behind;
    for (bsp_filtered_polygon part; bsp_tree_filter_next(&filter, &part);) {
        if (bsp_is_leaf(part.child))
            add_part(&self, part.polygon, part.child, part.child);
        else
            add_parts_at_node(&self, part);
    }
    if (self.is_uniform && self.parts.count > 1) {
        self.parts.count = 1;
        self.parts.items[0].polygon = polygon;
    }
    return self.parts;
}
