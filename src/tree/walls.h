/* Records the bounding planes, or walls, of each leaf of a sector tree. */
#ifndef BSP_TREE_WALLS_H
#define BSP_TREE_WALLS_H

#include "tree/work_tree.h"

/* Adds a wall to the level for each plane in which the leaf holds a piece with one of `roles`.
 * Pieces that play `border_role` say what is behind. */
bsp_range bsp_add_walls(bsp_arena *scratch, const bsp_branch *leaf, unsigned roles,
                        unsigned border_role, bsp_level *level);

#endif
