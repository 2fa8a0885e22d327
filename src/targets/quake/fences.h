/* The .content.json: which solid leaves are only fences, so that the faces in them get lit. */
#ifndef BSP_TARGETS_QUAKE_FENCES_H
#define BSP_TARGETS_QUAKE_FENCES_H

#include "targets/quake/numbering.h"

/* The .content.json that ericw-tools 2 reads. Its data is NULL if no leaf is a fence. */
bsp_bytes bsp_quake_content_json(bsp_arena *arena, const bsp_level *level,
                                 const bsp_quake_numbering *numbering);

#endif
