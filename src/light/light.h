/* Lightmaps for a Quake .bsp. bsp-lighting(7) has the formulas and explains the method. */
#ifndef BSP_LIGHT_LIGHT_H
#define BSP_LIGHT_LIGHT_H

#include "formats/bsp/decoded.h"
#include "formats/bsp/entities.h"

/* How many points stand for a face that emits or reflects light. */
typedef enum bsp_emitter_quality {
    BSP_EMITTERS_LOW,    /* Its centre. */
    BSP_EMITTERS_MEDIUM, /* Its corners too. */
    BSP_EMITTERS_HIGH    /* A grid over it. */
} bsp_emitter_quality;

/* What is stored in place of the light, to help with tuning it. */
typedef enum bsp_light_view {
    BSP_VIEW_LIGHT,
    BSP_VIEW_DIRT,
    BSP_VIEW_NORMALS,
    BSP_VIEW_BOUNCE
} bsp_light_view;

/* Where colours and directions go, besides the grey lightmaps. */
enum bsp_light_outputs {
    BSP_LIGHT_LIT = 1,
    BSP_LIGHT_LUX = 2,
    BSP_LIGHT_BSPX_LIT = 4,
    BSP_LIGHT_BSPX_LUX = 8,
    BSP_LIGHT_NO_VANILLA = 16 /* Leaves out what only engines without BSPX need. */
};

#define BSP_LIGHT_AUTOMATIC_BLUR BSP_NONE

typedef struct bsp_light_options {
    bsp_quake_entity overrides; /* Keys that take the place of worldspawn's. */
    bsp_bytes leaf_contents;    /* The text of the file's .content.json, or empty. */
    uint32_t supersampling;     /* Samples along each side of a luxel: 1, 2 or 4. */
    uint32_t blur;              /* Its radius in samples, or BSP_LIGHT_AUTOMATIC_BLUR. */
    uint32_t sun_samples;       /* For a penumbra or a dome. */
    uint32_t emitter_quality;   /* bsp_emitter_quality */
    uint32_t view;              /* bsp_light_view */
    uint32_t outputs;           /* bsp_light_outputs */
    double gate;                /* Light that is no brighter than this is dropped. */
    double surface_light_spacing;
    double units_per_luxel; /* 0 to follow the textures. */
    bsp_vec3 grid_spacing;
    bool makes_grid;
    bool only_entities; /* Number the switchable styles, and compute no light. */
    bool only_lit;      /* Make colours for the lightmaps that the file already has. */
    bool ignores_lamps;
    bool ignores_pvs;

    /* These do not change the result. */
    uint32_t workers; /* 0 for all cores. */
    bool portable;    /* Do without AVX2. */
    /* Unless NULL, it is called on the caller's thread, and last with 1. */
    void (*progress)(void *context, double share);
    void *progress_context;
} bsp_light_options;

bsp_light_options bsp_light_defaults(void);

typedef struct bsp_light_result {
    bsp_bytes lit, lux; /* Whole files. Their data is NULL if there is to be none. */
    uint32_t lamps, suns, switchable_styles;
    uint32_t lit_faces;
    size_t luxels;
} bsp_light_result;

/* Replaces the file's lighting and rewrites its entities. `texinfo_flags` is the text of the
 * .texinfo.json that belongs to it, or empty. After a failure the file is not to be used. */
bsp_status bsp_light(bsp_arena *arena, bsp_quake_file *file, bsp_bytes texinfo_flags,
                     const bsp_light_options *options, const bsp_warnings *warnings,
                     bsp_light_result *result, bsp_error *err);

#endif
