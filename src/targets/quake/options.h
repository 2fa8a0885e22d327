/* Options for a .bsp and its portal file. Zero is the default for each. */
#ifndef BSP_TARGETS_QUAKE_OPTIONS_H
#define BSP_TARGETS_QUAKE_OPTIONS_H

#include "common/base/basics.h"

typedef struct bsp_quake_options {
    const char
        *wad_folders;    /* Searched before the input's own; with semicolons between, or NULL. */
    double most_texels;  /* Across a face that has a lightmap; 0 for 240. At least 16. */
    bool bsp2;           /* Even where BSP29 would do. */
    bool only_bsp29;     /* Fail rather than move to BSP2. */
    bool no_hulls;       /* Nothing but points collides. */
    bool no_pixels;      /* Textures keep only their names and sizes. */
    bool lit_sky;        /* Sky gets lightmaps, */
    bool unlit_liquids;  /* and liquids none. */
    bool opaque_liquids; /* The portal file has no portals in their surfaces. */
} bsp_quake_options;

#endif
