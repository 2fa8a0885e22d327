/* The colour of a point on a face of a .bsp, from its texture and lightmaps, as Quake draws it. */
#ifndef BSP_RENDER_TEXTURED_H
#define BSP_RENDER_TEXTURED_H

#include "formats/bsp/faces.h"

typedef struct bsp_textured {
    const bsp_quake_file *file;
    const uint32_t *faces;            /* The file's number for each face of the level. */
    const bsp_quake_extents *extents; /* By the file's face. */
    const uint8_t *colours;           /* Three bytes for each of the lighting, or NULL. */
} bsp_textured;

/* `lit` is the .lit beside the file, or empty. Fails if that is not one for this file. */
bsp_status bsp_textured_of(bsp_arena *arena, const bsp_quake_file *file, const uint32_t *faces,
                           bsp_bytes lit, bsp_textured *textured, bsp_error *err);

typedef struct bsp_seen_point {
    uint32_t face; /* Of the level. */
    bsp_vec3 at;
    bsp_vec3 sight; /* From the eye. */
    double width;   /* Of a pixel there, in units. */
} bsp_seen_point;

/* Red, green and blue, from 0 to 255. All styles are at their normal strength. `plain` stands in
 * for a texture that has no pixels. */
bsp_vec3 bsp_textured_colour(const bsp_textured *textured, const bsp_seen_point *point,
                             bsp_vec3 plain);

#endif
