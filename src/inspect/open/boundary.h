/* The surface between the open and the closed leaves of a level's trees.
 *
 * A hull has no faces, and a .bsp has none where a texture is not drawn. This surface lets the one
 * be drawn, and lets traces in both agree with the tree. */
#ifndef BSP_INSPECT_OPEN_BOUNDARY_H
#define BSP_INSPECT_OPEN_BOUNDARY_H

#include "inspect/open.h"

/* A copy of an opened .bsp, with that surface for its faces. It borrows the rest. */
bsp_inspected bsp_boundary_of(bsp_arena *arena, const bsp_inspected *file);

#endif
