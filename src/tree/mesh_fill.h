/* Outside fill for a mesh: space that no viewpoint reaches becomes solid. */
#ifndef BSP_TREE_MESH_FILL_H
#define BSP_TREE_MESH_FILL_H

#include "tree/build.h"
#include "tree/piece.h"

/* A viewer goes wherever sight could: through every gap and through the backs of faces, but not
 * into the front of structure that occludes. Leaves only the pieces that look into that space, and
 * records the viewpoints as seeds. Fails if one is in solid or outside the frame. */
bsp_status bsp_fill_unreached(const bsp_job *job, bsp_arena *arena,
                              const bsp_build_options *options, bsp_pieces *pieces,
                              bsp_level *level, bsp_error *err);

#endif
