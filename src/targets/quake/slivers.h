/* Removes the faces that are too thin for floats, and joins their neighbours across them.
 *
 * Exact geometry can have faces of any thinness. Rounded to floats, they get repeated corners, no
 * area or the wrong winding. */
#ifndef BSP_TARGETS_QUAKE_SLIVERS_H
#define BSP_TARGETS_QUAKE_SLIVERS_H

#include "targets/quake/rings.h"
#include "targets/quake/tables.h"

/* Each ring of the result has distinct corners and an area, and they keep their order. Edges move
 * by a few roundings of the largest coordinate at most. */
bsp_quake_rings bsp_quake_remove_slivers(const bsp_quake_tables *tables, bsp_arena *arena,
                                         bsp_quake_rings rings);

#endif
