/* An index that follows a level as mobile objects are placed in its world, in time proportional
 * to each change. Records are only appended or rewritten, so a face keeps its number while it
 * lasts, and afterwards has no points. */
#ifndef BSP_QUERY_INDEX_UPDATE_H
#define BSP_QUERY_INDEX_UPDATE_H

#include "query/index.h"

typedef struct bsp_index_changes {
    bsp_indices nodes, leaves; /* Added or rewritten; each node after its children. */
    bsp_indices faces_gone, faces_back;
    const bsp_box *boxes; /* In steps. Outside all those ever given, no contents have changed. */
    uint32_t box_count;
} bsp_index_changes;

/* `level` starts as a copy of the base's, and both are borrowed. */
bsp_index_updater *bsp_index_updater_new(bsp_arena *arena, const bsp_index *base,
                                         const bsp_level *level);

/* The result holds until the next call. */
const bsp_index *bsp_index_update(bsp_index_updater *self, const bsp_index_changes *changes);

/* A model's BVHs hold only the base's faces. This searches the added ones, in no order. */
void bsp_added_faces_find(const bsp_index_updater *self, bsp_search search);

#endif
