/* Filters on a lightmap in floats. A pixel's fourth number is 1 if it was measured, and else 0. */
#ifndef BSP_LIGHT_IMAGE_H
#define BSP_LIGHT_IMAGE_H

#include "light/vectors.h"

typedef struct light_image {
    uint32_t width, height;
    quad *pixels;
} light_image;

static inline light_image light_new_image(bsp_arena *arena, uint32_t width, uint32_t height)
{
    return (light_image){width, height, BSP_NEW(arena, quad, (size_t)width * height)};
}

static inline quad *light_pixel(const light_image *image, uint32_t x, uint32_t y)
{
    return &image->pixels[(size_t)y * image->width + x];
}

/* Caps each pixel, blurs with a box of that radius, and then averages squares of `side` pixels.
 * Pixels that were not measured are left out. */
light_image light_shrink_image(bsp_arena *arena, const light_image *image, uint32_t side,
                               uint32_t radius, float cap);

/* Gives each pixel that was not measured the mean of its nearest that were. Returns false, and
 * changes nothing, if none was. */
bool light_fill_image(bsp_arena *scratch, const light_image *image);

#endif
