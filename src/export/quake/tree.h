/* The nodes and leaves of a .bsp, with their bounds, and the faces that each leaf marks. */
#ifndef BSP_QUAKE_TREE_H
#define BSP_QUAKE_TREE_H

#include "export/quake/numbering.h"
#include "export/quake/tables.h"

/* `face_starts` is from bsp_quake_add_faces. Also fills in the models, but for their hulls. */
void bsp_quake_add_trees(bsp_quake_tables *tables, const bsp_quake_numbering *numbering,
                         const uint32_t *face_starts);

#endif
