/* Options for a .bsp and its portal file. Zero is the default for each. */
#ifndef BSP_TARGETS_QUAKE_OPTIONS_H
#define BSP_TARGETS_QUAKE_OPTIONS_H

#include <math.h>

#include "common/base/basics.h"

typedef struct bsp_quake_options {
    double most_texels;        /* Across a face that has a lightmap; 0 for 240. At least 16. */
    uint32_t most_corners;     /* Of a face; 0 for as many as every engine takes. At least 3. */
    bool bsp2;                 /* Even where BSP29 would do. */
    bool use_2psb;             /* BSP2's forerunner. */
    bool no_upgrade;           /* Fail rather than move to BSP2. */
    bool no_hulls;             /* Nothing but points collides. */
    bool brush_list;           /* Add the BSPX lump of that name. */
    bool no_pixels;            /* Textures keep only their names and sizes. */
    bool missing_as_zero_size; /* A missing texture gets no placeholder. */
    bool no_edge_reuse;        /* No two faces share an edge record. */
    bool lit_sky;              /* Sky gets lightmaps, */
    bool unlit_liquids;        /* and liquids none. */
    bool opaque_liquids;       /* The portal file has no portals in their surfaces. */
    bool force_prt1;           /* The portal file is for an editor that reads no PRT2. */
    const char *given_flags;   /* As in bsp_settings. */
} bsp_quake_options;

/* For what -subdivide asks, where 0 is no limit. */
static inline double bsp_quake_most_texels(double asked)
{
    const double least = 16;
    return asked == 0 ? HUGE_VAL : fmax(asked, least);
}

#endif
