/* Compacts a level that edits have appended to, and puts its records in a file's order. */
#ifndef BSP_DYNAMIC_RENUMBER_H
#define BSP_DYNAMIC_RENUMBER_H

#include "common/level/level.h"

/* A copy whose geometry and trees may grow in the arena. It has no grafts, and borrows the rest. */
bsp_level bsp_level_working_copy(bsp_arena *arena, const bsp_level *level);

/* Replaces a child of the world, where a link from bsp_tree_parent leads to it and where it is the
 * root of the cluster, which may be BSP_NONE. */
void bsp_relink(bsp_level *level, uint32_t link, uint32_t cluster, bsp_child old, bsp_child child);

/* Keeps the listed surfaces, what the trees lead to, and the planes that those use. T-junctions are
 * repaired anew. The result borrows what a working copy does. Returns false, with no result, if a
 * face needs what is not kept or has no shape, which only a damaged file brings about. */
bool bsp_renumber(bsp_arena *arena, const bsp_level *working, const bsp_indices *surfaces,
                  uint32_t workers, bsp_level *level);

/* Sets the world's count of splits from that of a level with other mobile objects. */
void bsp_carry_splits(bsp_arena *scratch, const bsp_level *from, bsp_level *to);

#endif
