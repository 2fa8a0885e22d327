/* PNG images. */
#ifndef BSP_FORMATS_TEXTURES_PNG_H
#define BSP_FORMATS_TEXTURES_PNG_H

#include "formats/textures/image.h"

/* Sets only the width and height. Returns what is wrong with the header, or NULL. */
const char *bsp_png_size(bsp_bytes file, bsp_image *image);

/* This alone needs libpng. It is in libpngdecode.la, which libbspz does not link. */
bsp_image_decoder bsp_png_decode;

#endif
