/* Lightmap subdivision: cutting faces to size without opening cracks between them. */
#ifndef BSP_TARGETS_QUAKE_SUBDIVIDE_H
#define BSP_TARGETS_QUAKE_SUBDIVIDE_H

#include "targets/quake/rings.h"
#include "targets/quake/tables.h"

/* Adds the vertices to the tables, and yields the rings in the order of the level's faces. */
bsp_status bsp_quake_subdivide(bsp_quake_tables *tables, bsp_arena *arena, const uint32_t *texinfos,
                               bsp_quake_rings *rings, bsp_error *err);

#endif
