/* Closed meshes: solid where their winding number is positive. */
#ifndef BSP_TREE_MESH_SHELLS_H
#define BSP_TREE_MESH_SHELLS_H

#include "tree/piece.h"

/* Drops the pieces of a model that face into solid, and makes borders of those that bound it. */
bsp_pieces bsp_resolve_shells(const bsp_job *job, bsp_arena *arena, bsp_pieces pieces,
                              const bsp_frame *frame, bsp_contents outside);

#endif
