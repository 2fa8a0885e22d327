/* After a flood: drops the pieces that face only the open space that it did not reach. */
#ifndef BSP_TREE_DROP_OUTSIDE_H
#define BSP_TREE_DROP_OUTSIDE_H

#include "tree/flood.h"

/* The pieces are those that the flood was prepared from. New ones come from the arena. */
bsp_pieces bsp_drop_outside(const bsp_flood *flood, bsp_arena *arena, bsp_pieces pieces,
                            bool has_plugs);

#endif
