/* An image in RGBA, whichever kind of texture it came from. */
#ifndef BSP_FORMATS_TEXTURES_IMAGE_H
#define BSP_FORMATS_TEXTURES_IMAGE_H

#include "common/base/arena.h"

enum { BSP_IMAGE_LARGEST_SIDE = 1 << 13 };

typedef struct bsp_image {
    uint32_t width, height;
    const uint8_t *rgba; /* Rows from the top, in sRGB. Alpha is not premultiplied. */
} bsp_image;

/* Reads an image file. Returns what is wrong with it, or NULL. */
typedef const char *bsp_image_decoder(bsp_arena *arena, bsp_bytes file, bsp_image *image);

static inline const char *bsp_image_size_fault(const bsp_image *image)
{
    if (BSP_MIN(image->width, image->height) == 0)
        return "it has no pixels";
    return BSP_MAX(image->width, image->height) > BSP_IMAGE_LARGEST_SIDE
               ? "it is more than 8192 pixels wide or high"
               : NULL;
}

#endif
