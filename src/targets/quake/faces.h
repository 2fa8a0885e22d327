/* The faces of a .bsp, with their edges and vertices. */
#ifndef BSP_TARGETS_QUAKE_FACES_H
#define BSP_TARGETS_QUAKE_FACES_H

#include "targets/quake/tables.h"

/* `texinfos` is by face of the level. Face i of the level becomes the faces from (*starts)[i] up to
 * (*starts)[i + 1]. */
bsp_status bsp_quake_add_faces(bsp_quake_tables *tables, const uint32_t *texinfos,
                               const uint32_t **starts, bsp_error *err);

#endif
