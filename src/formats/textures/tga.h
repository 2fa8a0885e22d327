/* TGA images: true colour, grey or colour-mapped, plain or run-length encoded. */
#ifndef BSP_FORMATS_TEXTURES_TGA_H
#define BSP_FORMATS_TEXTURES_TGA_H

#include "formats/textures/image.h"

/* Sets only the width and height. Returns what is wrong with the header, or NULL. */
const char *bsp_tga_size(bsp_bytes file, bsp_image *image);

bsp_image_decoder bsp_tga_decode;

#endif
