/* Writes a PNG with zlib alone, so that libbspz needs no libpng. */
#ifndef BSP_FORMATS_TEXTURES_PNG_ENCODE_H
#define BSP_FORMATS_TEXTURES_PNG_ENCODE_H

#include "formats/textures/image.h"

/* An image of at most 256 colours, as every miptex is, gets a palette. */
bsp_bytes bsp_png_encode(bsp_arena *arena, const bsp_image *image);

#endif
