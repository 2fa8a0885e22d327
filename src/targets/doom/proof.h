/* An exact check of a finished tree, made before anything is rounded or written. */
#ifndef BSP_TARGETS_DOOM_PROOF_H
#define BSP_TARGETS_DOOM_PROOF_H

#include "targets/doom/tree.h"

/* Every subsector must be convex, and every side of every line covered once by its segs. */
bsp_status bsp_doom_prove(bsp_arena *scratch, const bsp_doom_tree *tree, bsp_error *err);

#endif
