#include "light/image.h"

/* Filters along the rows, and returns the result transposed. A pixel's weight is the number of the
 * square's own pixels whose boxes cover it. */
static light_image shrink_rows(bsp_arena *arena, const light_image *image, uint32_t side,
                               uint32_t radius)
{
    const light_image result = light_new_image(arena, image->height, image->width / side);
    for (uint32_t x = 0; x < result.height; x++) {
        const uint32_t first = x * side;
        const uint32_t last = first + side - 1;
        for (uint32_t y = 0; y < result.width; y++)
            *light_pixel(&result, y, x) = (quad){0};
        for (uint32_t i = BSP_MAX(first, radius) - radius; i <= last + radius && i < image->width;
             i++) {
            const uint32_t weight =
                BSP_MIN(last, i + radius) + radius + 1 - BSP_MAX(first + radius, i);
            for (uint32_t y = 0; y < result.width; y++)
                *light_pixel(&result, y, x) += *light_pixel(image, i, y) * (float)weight;
        }
    }
    return result;
}

light_image light_shrink_image(bsp_arena *arena, const light_image *image, uint32_t side,
                               uint32_t radius, float cap)
{
    const light_image capped = light_new_image(arena, image->width, image->height);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        const quad pixel = image->pixels[i];
        const float peak = light_greatest(pixel);
        capped.pixels[i] = pixel * (peak > cap ? pixel[3] * cap / peak : pixel[3]);
        capped.pixels[i][3] = pixel[3];
    }
    const light_image half = shrink_rows(arena, &capped, side, radius);
    const light_image result = shrink_rows(arena, &half, side, radius);
    for (uint32_t y = 0; y < result.height; y++) {
        for (uint32_t x = 0; x < result.width; x++) {
            quad *const pixel = light_pixel(&result, x, y);
            *pixel =
                (*pixel)[3] > 0 ? *pixel / (*pixel)[3] : *light_pixel(image, x * side, y * side);
        }
    }
    return result;
}

typedef struct place {
    uint32_t x, y;
} place;

/* Returns whether the pixel had a measured neighbour. */
static bool fill_pixel(const light_image *image, place at)
{
    const uint32_t x = at.x;
    const uint32_t y = at.y;
    quad sum = {0};
    for (uint32_t row = y - (y > 0); row <= y + 1 && row < image->height; row++)
        for (uint32_t column = x - (x > 0); column <= x + 1 && column < image->width; column++)
            sum += *light_pixel(image, column, row) * (*light_pixel(image, column, row))[3];
    if (sum[3] > 0)
        *light_pixel(image, x, y) = sum / sum[3];
    return sum[3] > 0;
}

bool light_fill_image(bsp_arena *scratch, const light_image *image)
{
    const uint32_t area = image->width * image->height;
    place *const holes = BSP_NEW(scratch, place, area + 1);
    uint32_t count = 0;
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            holes[count] = (place){x, y};
            count += (*light_pixel(image, x, y))[3] == 0;
        }
    }
    if (count == area)
        return false;
    /* One sweep fills all that follow a measured pixel, and a second, backward, fills the rest. */
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!fill_pixel(image, holes[i]))
            holes[left++] = holes[i];
    while (left-- > 0)
        fill_pixel(image, holes[left]);
    return true;
}
