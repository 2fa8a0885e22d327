/* Merging fragments that lie side by side into larger convex faces. */
#ifndef BSP_TREE_MERGE_H
#define BSP_TREE_MERGE_H

#include "tree/piece.h"

typedef struct bsp_merged {
    const bsp_polygon *polygon;
    bsp_pieces fragments;
} bsp_merged;

/* Joins faces of one plane wherever two share a whole edge and their union is convex. Returns how
 * many are left at the start of the array. New polygons come from the worker's `keep` arena. */
uint32_t bsp_merge(const bsp_plane *planes, const bsp_worker *worker, bsp_merged *faces,
                   uint32_t count);

#endif
