/* Building the still part of an edited scene again, as it was first built. */
#ifndef BSP_REBUILD_H
#define BSP_REBUILD_H

#include "build/build.h"
#include "build/mobile/stock.h"

/* The new level takes over the old one's metadata and unknown chunks, and its PVS unless the
 * structure changed or the portals come out differently. It borrows only those chunks. After a
 * failure only level->leak means anything. */
bsp_status bsp_rebuild(bsp_arena *arena, const bsp_stock *stock, const bsp_build_options *options,
                       const bsp_level *old, bool structure_changed, bsp_level *level,
                       bsp_error *err);

/* Whether any of it would shape the clusters of a world that it was still in. */
bool bsp_is_structure(const bsp_original *original);

#endif
