/* Outside fill: all open space that no seed reaches becomes solid. */
#ifndef BSP_TREE_FILL_H
#define BSP_TREE_FILL_H

#include "tree/build.h"
#include "tree/piece.h"
#include "tree/scene_polygons.h"

/* Leaves only the world's pieces that the inside needs, and records the seeds, plugs and flags in
 * the level. With a leak or no seed, the pieces stay as they are. New pieces come from the arena.
 */
bsp_status bsp_fill(const bsp_job *job, bsp_arena *arena, const bsp_build_options *options,
                    const bsp_scene_polygons *source, bsp_pieces *pieces, bsp_level *level,
                    bsp_error *err);

#endif
