#include "formats/textures/palette.h"

#include <limits.h>
#include <string.h>

/* Quake's standard palette, which its textures index and no .bsp or WAD2 has to carry. */
const uint8_t bsp_quake_palette[3 * BSP_MIPTEX_COLOURS] = {
    0,   0,   0,   15,  15,  15,  31,  31,  31,  47,  47,  47,  63,  63,  63,  75,  75,  75,  91,
    91,  91,  107, 107, 107, 123, 123, 123, 139, 139, 139, 155, 155, 155, 171, 171, 171, 187, 187,
    187, 203, 203, 203, 219, 219, 219, 235, 235, 235, 15,  11,  7,   23,  15,  11,  31,  23,  11,
    39,  27,  15,  47,  35,  19,  55,  43,  23,  63,  47,  23,  75,  55,  27,  83,  59,  27,  91,
    67,  31,  99,  75,  31,  107, 83,  31,  115, 87,  31,  123, 95,  35,  131, 103, 35,  143, 111,
    35,  11,  11,  15,  19,  19,  27,  27,  27,  39,  39,  39,  51,  47,  47,  63,  55,  55,  75,
    63,  63,  87,  71,  71,  103, 79,  79,  115, 91,  91,  127, 99,  99,  139, 107, 107, 151, 115,
    115, 163, 123, 123, 175, 131, 131, 187, 139, 139, 203, 0,   0,   0,   7,   7,   0,   11,  11,
    0,   19,  19,  0,   27,  27,  0,   35,  35,  0,   43,  43,  7,   47,  47,  7,   55,  55,  7,
    63,  63,  7,   71,  71,  7,   75,  75,  11,  83,  83,  11,  91,  91,  11,  99,  99,  11,  107,
    107, 15,  7,   0,   0,   15,  0,   0,   23,  0,   0,   31,  0,   0,   39,  0,   0,   47,  0,
    0,   55,  0,   0,   63,  0,   0,   71,  0,   0,   79,  0,   0,   87,  0,   0,   95,  0,   0,
    103, 0,   0,   111, 0,   0,   119, 0,   0,   127, 0,   0,   19,  19,  0,   27,  27,  0,   35,
    35,  0,   47,  43,  0,   55,  47,  0,   67,  55,  0,   75,  59,  7,   87,  67,  7,   95,  71,
    7,   107, 75,  11,  119, 83,  15,  131, 87,  19,  139, 91,  19,  151, 95,  27,  163, 99,  31,
    175, 103, 35,  35,  19,  7,   47,  23,  11,  59,  31,  15,  75,  35,  19,  87,  43,  23,  99,
    47,  31,  115, 55,  35,  127, 59,  43,  143, 67,  51,  159, 79,  51,  175, 99,  47,  191, 119,
    47,  207, 143, 43,  223, 171, 39,  239, 203, 31,  255, 243, 27,  11,  7,   0,   27,  19,  0,
    43,  35,  15,  55,  43,  19,  71,  51,  27,  83,  55,  35,  99,  63,  43,  111, 71,  51,  127,
    83,  63,  139, 95,  71,  155, 107, 83,  167, 123, 95,  183, 135, 107, 195, 147, 123, 211, 163,
    139, 227, 179, 151, 171, 139, 163, 159, 127, 151, 147, 115, 135, 139, 103, 123, 127, 91,  111,
    119, 83,  99,  107, 75,  87,  95,  63,  75,  87,  55,  67,  75,  47,  55,  67,  39,  47,  55,
    31,  35,  43,  23,  27,  35,  19,  19,  23,  11,  11,  15,  7,   7,   187, 115, 159, 175, 107,
    143, 163, 95,  131, 151, 87,  119, 139, 79,  107, 127, 75,  95,  115, 67,  83,  107, 59,  75,
    95,  51,  63,  83,  43,  55,  71,  35,  43,  59,  31,  35,  47,  23,  27,  35,  19,  19,  23,
    11,  11,  15,  7,   7,   219, 195, 187, 203, 179, 167, 191, 163, 155, 175, 151, 139, 163, 135,
    123, 151, 123, 111, 135, 111, 95,  123, 99,  83,  107, 87,  71,  95,  75,  59,  83,  63,  51,
    67,  51,  39,  55,  43,  31,  39,  31,  23,  27,  19,  15,  15,  11,  7,   111, 131, 123, 103,
    123, 111, 95,  115, 103, 87,  107, 95,  79,  99,  87,  71,  91,  79,  63,  83,  71,  55,  75,
    63,  47,  67,  55,  43,  59,  47,  35,  51,  39,  31,  43,  31,  23,  35,  23,  15,  27,  19,
    11,  19,  11,  7,   11,  7,   255, 243, 27,  239, 223, 23,  219, 203, 19,  203, 183, 15,  187,
    167, 15,  171, 151, 11,  155, 131, 7,   139, 115, 7,   123, 99,  7,   107, 83,  0,   91,  71,
    0,   75,  55,  0,   59,  43,  0,   43,  31,  0,   27,  15,  0,   11,  7,   0,   0,   0,   255,
    11,  11,  239, 19,  19,  223, 27,  27,  207, 35,  35,  191, 43,  43,  175, 47,  47,  159, 47,
    47,  143, 47,  47,  127, 47,  47,  111, 47,  47,  95,  43,  43,  79,  35,  35,  63,  27,  27,
    47,  19,  19,  31,  11,  11,  15,  43,  0,   0,   59,  0,   0,   75,  7,   0,   95,  7,   0,
    111, 15,  0,   127, 23,  7,   147, 31,  7,   163, 39,  11,  183, 51,  15,  195, 75,  27,  207,
    99,  43,  219, 127, 59,  227, 151, 79,  231, 171, 95,  239, 191, 119, 247, 211, 139, 167, 123,
    59,  183, 155, 55,  199, 195, 55,  231, 227, 87,  127, 191, 255, 171, 231, 255, 215, 255, 255,
    103, 0,   0,   139, 0,   0,   179, 0,   0,   215, 0,   0,   255, 0,   0,   255, 243, 147, 255,
    247, 199, 255, 255, 255, 159, 91,  83};

static bool is_transparent(const bsp_miptex *miptex, size_t index)
{
    return miptex->name[0] == '{' && index == BSP_TRANSPARENT_INDEX;
}

bsp_image bsp_miptex_image(bsp_arena *arena, const bsp_miptex *miptex)
{
    const uint8_t *const palette = miptex->palette ? miptex->palette : bsp_quake_palette;
    const size_t count = bsp_miptex_level_size(miptex, 0);
    uint8_t *const rgba = bsp_alloc_zeroed(arena, count, 4);
    for (size_t i = 0; i < count; i++) {
        const size_t index = miptex->levels[0][i];
        if (!is_transparent(miptex, index)) {
            memcpy(rgba + 4 * i, palette + 3 * index, 3);
            rgba[4 * i + 3] = UINT8_MAX;
        }
    }
    return (bsp_image){miptex->width, miptex->height, rgba};
}

static uint8_t nearest_index(const uint8_t colour[3])
{
    size_t nearest = 0;
    int least = INT_MAX;
    for (size_t index = 0; index < BSP_FIRST_FULLBRIGHT; index++) {
        int distance = 0;
        for (size_t i = 0; i < 3; i++) {
            const int difference = colour[i] - bsp_quake_palette[3 * index + i];
            distance += difference * difference;
        }
        if (distance < least) {
            least = distance;
            nearest = index;
        }
    }
    return (uint8_t)nearest;
}

bsp_miptex bsp_miptex_in_quake_palette(bsp_arena *arena, const bsp_miptex *miptex)
{
    uint8_t indices[BSP_MIPTEX_COLOURS];
    for (size_t i = 0; i < BSP_MIPTEX_COLOURS; i++)
        indices[i] = is_transparent(miptex, i) ? BSP_TRANSPARENT_INDEX
                                               : nearest_index(miptex->palette + 3 * i);
    bsp_miptex copy = *miptex;
    copy.palette = NULL;
    for (int level = 0; level < BSP_MIPTEX_LEVELS; level++) {
        const size_t count = bsp_miptex_level_size(miptex, level);
        uint8_t *const pixels = BSP_NEW(arena, uint8_t, count);
        for (size_t i = 0; i < count; i++)
            pixels[i] = indices[miptex->levels[level][i]];
        copy.levels[level] = pixels;
    }
    return copy;
}
