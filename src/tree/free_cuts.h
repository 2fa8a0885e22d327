/* Free cuts: axial planes that hold no face, through brushes with very many sides.
 *
 * No side of a convex brush divides the others, so its own planes alone would give a tree as deep
 * as it has sides, and every later stage would take time in the square of that. */
#ifndef BSP_TREE_FREE_CUTS_H
#define BSP_TREE_FREE_CUTS_H

#include "common/base/sort.h"
#include "common/scene/scene.h"

/* A smaller set of faces is divided by their own planes only. */
enum { BSP_LEAST_FOR_FREE_CUT = 256 };

/* By axis, in order: a plane's reference, keyed by its place on the grid. Zeroed, it is empty. */
typedef struct bsp_free_cuts {
    BSP_ARRAY(bsp_keyed) along[3];
} bsp_free_cuts;

/* Adds the planes to the scene's table. The boxes are by brush, in steps. */
bsp_free_cuts bsp_add_free_cuts(bsp_arena *arena, bsp_scene *scene, const bsp_box *brush_boxes);

/* The first cut at or beyond a place, in steps, or else BSP_NONE. */
bsp_plane_ref bsp_free_cut_from(const bsp_free_cuts *cuts, uint32_t axis, double place);

#endif
