/* Where a face's luxels lie, and the order in which they are packed into lanes. */
#ifndef BSP_LIGHT_LUXELS_H
#define BSP_LIGHT_LUXELS_H

#include "light/job.h"

enum { LIGHT_LONGEST_SIDE = 2048, LIGHT_MOST_LUXELS = 1 << 26 };

typedef struct light_luxel_grid {
    uint32_t width, height; /* As stored. Both are 0 if the texture's axes do not span the face. */
    uint32_t margin;        /* Further luxels on each side, which are lit only to be blurred. */
    uint32_t split;         /* A large luxel is lit as this many smaller ones along each side. */
    quad first, steps[2];   /* Luxel (x, y) is at first + x * steps[0] + y * steps[1]. */
    float rows[2][4];       /* The inverse, from the submodel's own space. */
} light_luxel_grid;

/* The grid that follows the texture, which every engine knows. */
light_luxel_grid light_texture_grid(const light_job *job, uint32_t face);

/* The grid that the options ask for. */
light_luxel_grid light_face_grid(const light_job *job, uint32_t face);

/* The radius in samples. */
static inline uint32_t light_blur_radius(const bsp_light_options *options)
{
    return options->blur == BSP_LIGHT_AUTOMATIC_BLUR ? options->supersampling / 2 : options->blur;
}

/* Of the luxels that are lit: with the margin, and split. */
static inline uint32_t light_full_width(const light_luxel_grid *grid)
{
    return (grid->width + 2 * grid->margin) * grid->split;
}

static inline uint32_t light_full_height(const light_luxel_grid *grid)
{
    return (grid->height + 2 * grid->margin) * grid->split;
}

/* From a column or row of those to one of the stored luxels. */
static inline float light_stored_place(const light_luxel_grid *grid, uint32_t place)
{
    return ((float)place + 0.5f) / (float)grid->split - 0.5f - (float)grid->margin;
}

/* The position of a luxel in the lanes, with x and y counted from the edge of the margin. The order
 * goes up and down strips of columns, and within a strip to and fro along pairs of rows, so that
 * any run of luxels lies close together. */
static inline uint32_t light_luxel_slot(const light_luxel_grid *grid, uint32_t x, uint32_t y)
{
    enum { STRIP = 32 };
    const uint32_t height = light_full_height(grid);
    const uint32_t left = x / STRIP * STRIP;
    const uint32_t width = BSP_MIN(light_full_width(grid) - left, STRIP);
    x -= left;
    y = left / STRIP % 2 ? height - 1 - y : y;
    const uint32_t rows = (y | 1) < height ? 2 : 1;
    return left * height + (y & ~1U) * width + (y & 2 ? width - 1 - x : x) * rows + (y & 1);
}

#endif
