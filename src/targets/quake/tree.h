/* The nodes and leaves of a .bsp, with their bounds, and their marksurfaces. */
#ifndef BSP_TARGETS_QUAKE_TREE_H
#define BSP_TARGETS_QUAKE_TREE_H

#include "targets/quake/numbering.h"
#include "targets/quake/tables.h"

/* `face_starts` is from bsp_quake_add_faces. Also fills in the models, except their hulls. */
void bsp_quake_add_trees(bsp_quake_tables *tables, const bsp_quake_numbering *numbering,
                         const uint32_t *face_starts);

#endif
