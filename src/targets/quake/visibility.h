/* Putting a PVS into a .bsp, whichever compiler made it. */
#ifndef BSP_TARGETS_QUAKE_VISIBILITY_H
#define BSP_TARGETS_QUAKE_VISIBILITY_H

#include "formats/bsp/decoded.h"
#include "formats/prt.h"

/* What makes a sound in every leaf that sees it. */
enum bsp_quake_ambients {
    BSP_QUAKE_AMBIENT_WATER = 1 << 0,
    BSP_QUAKE_AMBIENT_SKY = 1 << 1,
    BSP_QUAKE_AMBIENT_SLIME = 1 << 2,
    BSP_QUAKE_AMBIENT_LAVA = 1 << 3,
    BSP_QUAKE_AMBIENTS = (1 << 4) - 1
};

typedef struct bsp_quake_pvs {
    const uint8_t *rows; /* As a level holds them. */
    uint32_t cluster_count;
    /* For the world's leaves from leaf 1 on. One with BSP_NONE sees all, and is seen by none.
     * Quake 2 has no use for these, since its leaves name their clusters. */
    const uint32_t *leaf_clusters;
    uint32_t leaf_count;
} bsp_quake_pvs;

/* What makes no ambient sound. */
typedef struct bsp_quake_silence {
    unsigned kinds;       /* bsp_quake_ambients */
    const bool *texinfos; /* By texinfo; may be NULL. */
} bsp_quake_silence;

/* The "noambient" flags of a .texinfo.json, by texinfo of the file. */
bsp_status bsp_quake_read_silent_texinfos(bsp_arena *arena, const bsp_quake_file *file,
                                          bsp_bytes json, const bool **silent, bsp_error *err);

/* Fails unless the portals lie where the file's leaves meet, and cover all its openings. */
bsp_status bsp_quake_check_portals(bsp_arena *scratch, const bsp_quake_file *file,
                                   const bsp_prt *prt, bsp_error *err);

/* Replaces the visibility, and in Quake's own dialects the ambient sounds. */
void bsp_quake_set_visibility(bsp_arena *arena, bsp_quake_file *file, const bsp_quake_pvs *pvs,
                              const bsp_quake_silence *silence);

#endif
