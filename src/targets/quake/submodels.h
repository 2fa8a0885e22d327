/* Which submodel of an existing .bsp belongs to each brush entity of a map, for -onlyents. */
#ifndef BSP_TARGETS_QUAKE_SUBMODELS_H
#define BSP_TARGETS_QUAKE_SUBMODELS_H

#include "common/scene/scene.h"
#include "formats/bsp/decoded.h"

/* Gives each entity of the scene the number that its own model has in the file, however the map has
 * been reordered. The scene is then good only for its entities. Fails if one has no model there. */
bsp_status bsp_quake_match_submodels(bsp_arena *scratch, bsp_scene *scene,
                                     const bsp_quake_file *file, const bsp_warnings *warnings,
                                     bsp_error *err);

#endif
