/* Splits a polygon by what the leaves of a tree hold on each side of it. */
#ifndef BSP_TREE_CLASSIFY_SIDES_H
#define BSP_TREE_CLASSIFY_SIDES_H

#include "tree/work_tree.h"

/* A part of a polygon, with the values of the leaves in front of it and behind. */
typedef struct bsp_classified {
    const bsp_polygon *polygon;
    int32_t values[2];
} bsp_classified;

typedef BSP_ARRAY(bsp_classified) bsp_classified_parts;

/* Cuts the polygon only if the values differ from place to place. Unless it `looks_behind`, the
 * front's value stands for both sides. */
bsp_classified_parts bsp_classify_sides(bsp_arena *scratch, const bsp_work_tree *tree,
                                        const int32_t *leaf_values, const bsp_polygon *polygon,
                                        bool looks_behind);

#endif
