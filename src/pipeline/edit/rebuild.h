/* Building the static part of an edited scene again, as it was first built. */
#ifndef BSP_PIPELINE_EDIT_REBUILD_H
#define BSP_PIPELINE_EDIT_REBUILD_H

#include "dynamic/source_objects.h"
#include "tree/build.h"

/* The new level takes over the old one's metadata and unknown chunks, and its PVS unless the
 * structure changed or the portals come out differently. It borrows only those chunks. After a
 * failure only level->leak means anything. */
bsp_status bsp_rebuild(bsp_arena *arena, const bsp_source_objects *sources,
                       const bsp_build_options *options, const bsp_level *old,
                       bool structure_changed, bsp_level *level, bsp_error *err);

/* Whether any of it would shape the clusters of the world, if it were static. */
bool bsp_is_structure(const bsp_source_geometry *geometry);

#endif
