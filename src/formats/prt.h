/* Portal files (.prt): PRT1 of Quake, Quake 2 and Quake 3, PRT2, PRT1-AM, and Half-Life's. */
#ifndef BSP_FORMATS_PRT_H
#define BSP_FORMATS_PRT_H

#include "common/level/portal_graph.h"

typedef struct bsp_prt {
    bsp_portal_graph graph;
    uint32_t leaf_count;           /* Of the leaves that are not solid. */
    const uint32_t *leaf_clusters; /* By leaf; BSP_NONE for one that no cluster lists. */
} bsp_prt;

/* A NUL must follow the text. The result lives in the arena and does not borrow the text. */
bsp_status bsp_prt_read(bsp_arena *arena, bsp_bytes text, bsp_prt *prt, bsp_error *err);

#endif
