/* Quake's palette, and the colours of a miptex. */
#ifndef BSP_FORMATS_TEXTURES_PALETTE_H
#define BSP_FORMATS_TEXTURES_PALETTE_H

#include "formats/textures/image.h"
#include "formats/textures/miptex.h"

enum {
    BSP_FIRST_FULLBRIGHT = 224, /* Quake draws this index and those above it unlit. */
    BSP_TRANSPARENT_INDEX = 255 /* In a fence texture, whose name starts with {. */
};

/* Red, green and blue for each index. A WAD2 and a Quake .bsp take it for granted. */
extern const uint8_t bsp_quake_palette[3 * BSP_MIPTEX_COLOURS];

/* The full-size level of a miptex that has pixels, in its own palette or else Quake's. */
bsp_image bsp_miptex_image(bsp_arena *arena, const bsp_miptex *miptex);

/* A copy of a miptex that has its own palette, in the nearest of Quake's colours that are not
 * fullbright. */
bsp_miptex bsp_miptex_in_quake_palette(bsp_arena *arena, const bsp_miptex *miptex);

#endif
