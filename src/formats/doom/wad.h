/* A Doom WAD: named lumps, some runs of which are levels. */
#ifndef BSP_FORMATS_DOOM_WAD_H
#define BSP_FORMATS_DOOM_WAD_H

#include "common/level/storage.h"

enum { BSP_LUMP_NAME_SIZE = 8, BSP_WAD_HEADER_SIZE = 12, BSP_WAD_ENTRY_SIZE = 16 };

typedef struct bsp_lump {
    char name[BSP_LUMP_NAME_SIZE + 1]; /* As stored, with a NUL after it. */
    bsp_bytes contents;
} bsp_lump;

typedef BSP_ARRAY(bsp_lump) bsp_lumps;

typedef struct bsp_doom_wad {
    bool is_iwad;
    bsp_lumps lumps;
    BSP_ARRAY(bsp_range) levels; /* The lumps of each, starting with its marker. */
    /* glBSP's nodes are lumps outside their level, under a marker such as GL_MAP01. */
    bsp_range *gl_lumps; /* By level, starting with that marker; empty if it has none. */
    uint32_t *gl_owners; /* By lump: the level whose GL marker or GL lump it is, or BSP_NONE. */
} bsp_doom_wad;

/* The lumps of a binary level, in the order in which engines expect them after the marker. */
extern const char *const bsp_doom_level_lumps[12];

/* The lumps point into the file. Fails if it holds no level. */
bsp_status bsp_doom_wad_open(bsp_arena *arena, bsp_bytes file, bsp_doom_wad *wad, bsp_error *err);

/* Sets *level to the place in wad->levels of the last one with that name, which engines use. */
bsp_status bsp_doom_wad_find_level(const bsp_doom_wad *wad, const char *name, uint32_t *level,
                                   bsp_error *err);

/* Looks among its GL lumps too. NULL if the level has no such lump. */
const bsp_lump *bsp_doom_wad_lump(const bsp_doom_wad *wad, uint32_t level, const char *name);

/* The parts borrow the lumps. */
bsp_status bsp_doom_wad_write(bsp_arena *arena, bool is_iwad, const bsp_lump *lumps, uint32_t count,
                              bsp_encoded *file, bsp_error *err);

#endif
