/* Finds the leaves just in front of a face that looks into a very thin leaf.
 *
 * Planes that almost coincide leave a sheet of a leaf between them. DarkPlaces makes its own
 * portals with an epsilon of 1/32, so it cannot enter that leaf, and would not draw the faces that
 * only that leaf marks. */
#ifndef BSP_TARGETS_QUAKE_THIN_LEAVES_H
#define BSP_TARGETS_QUAKE_THIN_LEAVES_H

#include "common/level/walk.h"

/* Whether a plane that bounds the leaf is nearly parallel to the face, and comes close to it. */
bool bsp_leaf_is_thin_at(const bsp_level *level, const bsp_tree_view *view, uint32_t leaf,
                         uint32_t face);

/* The world's leaves that the face touches when it is moved forward, past any thin leaf. */
bsp_indices bsp_leaves_just_in_front(bsp_arena *arena, const bsp_level *level, uint32_t face);

#endif
