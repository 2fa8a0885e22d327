#include "formats/textures/tga.h"

#include <string.h>

#include "common/base/bytes.h"

enum header_offsets {
    ID_LENGTH = 0,
    HAS_MAP = 1,
    TYPE = 2,
    MAP_FIRST = 3,
    MAP_COUNT = 5,
    MAP_BITS = 7,
    WIDTH = 12,
    HEIGHT = 14,
    PIXEL_BITS = 16,
    DESCRIPTOR = 17,
    HEADER_SIZE = 18
};

enum type { MAPPED = 1, TRUE_COLOUR = 2, GREY = 3, RUN_LENGTH_ENCODED = 8 };
enum descriptor { RIGHT_TO_LEFT = 0x10, TOP_TO_BOTTOM = 0x20 };
enum { IS_RUN = 0x80, LONGEST_PACKET = 128 };

static const char cut_short[] = "it is cut short";

static size_t bytes_for(uint8_t bits)
{
    return ((size_t)bits + 7) / 8;
}

static bool is_colour_depth(uint8_t bits)
{
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

static bool is_known_type(const uint8_t *header)
{
    switch (header[TYPE] & ~RUN_LENGTH_ENCODED) {
    case MAPPED:
        return header[PIXEL_BITS] == 8 && header[HAS_MAP] && is_colour_depth(header[MAP_BITS]);
    case TRUE_COLOUR:
        return is_colour_depth(header[PIXEL_BITS]);
    case GREY:
        return header[PIXEL_BITS] == 8 || header[PIXEL_BITS] == 16;
    default:
        return false;
    }
}

const char *bsp_tga_size(bsp_bytes file, bsp_image *image)
{
    if (file.size < HEADER_SIZE || !is_known_type(file.data))
        return "it is not a TGA file";
    *image = (bsp_image){.width = bsp_load16(file.data + WIDTH),
                         .height = bsp_load16(file.data + HEIGHT)};
    return bsp_image_size_fault(image);
}

/* Blue comes first, in five bits or in eight. */
static void decode_colour(const uint8_t *stored, size_t size, uint8_t rgba[4])
{
    for (int i = 0; i < 3; i++)
        rgba[2 - i] =
            size == 2 ? (uint8_t)((bsp_load16(stored) >> 5 * i & 31) * UINT8_MAX / 31) : stored[i];
    rgba[3] = size == 4 ? stored[3] : UINT8_MAX;
}

/* Returns false for an index outside the colour map. */
static bool decode_pixel(const uint8_t *header, const uint8_t *stored, uint8_t rgba[4])
{
    const int type = header[TYPE] & ~RUN_LENGTH_ENCODED;
    if (type == TRUE_COLOUR) {
        decode_colour(stored, bytes_for(header[PIXEL_BITS]), rgba);
    } else if (type == GREY) {
        memset(rgba, stored[0], 3);
        rgba[3] = header[PIXEL_BITS] == 16 ? stored[1] : UINT8_MAX;
    } else {
        const size_t index = (size_t)stored[0] - bsp_load16(header + MAP_FIRST);
        const size_t size = bytes_for(header[MAP_BITS]);
        if (index >= bsp_load16(header + MAP_COUNT))
            return false;
        decode_colour(header + HEADER_SIZE + header[ID_LENGTH] + index * size, size, rgba);
    }
    return true;
}

/* Where the pixel that is stored in the given place goes in the image. */
static size_t place_of(const uint8_t *header, const bsp_image *image, size_t stored)
{
    const size_t x = stored % image->width;
    const size_t y = stored / image->width;
    return (header[DESCRIPTOR] & TOP_TO_BOTTOM ? y : image->height - 1 - y) * image->width +
           (header[DESCRIPTOR] & RIGHT_TO_LEFT ? image->width - 1 - x : x);
}

const char *bsp_tga_decode(bsp_arena *arena, bsp_bytes file, bsp_image *image)
{
    const char *const fault = bsp_tga_size(file, image);
    if (fault)
        return fault;
    const uint8_t *const header = file.data;
    const size_t count = (size_t)image->width * image->height;
    const size_t pixel_size = bytes_for(header[PIXEL_BITS]);
    size_t at = (size_t)HEADER_SIZE + header[ID_LENGTH];
    if (header[HAS_MAP])
        at += bsp_load16(header + MAP_COUNT) * bytes_for(header[MAP_BITS]);
    if (count / LONGEST_PACKET > file.size)
        return cut_short;

    uint8_t *const rgba = bsp_alloc(arena, count, 4);
    image->rgba = rgba;
    for (size_t done = 0; done < count;) {
        if (at >= file.size)
            return cut_short;
        const uint8_t packet = header[TYPE] & RUN_LENGTH_ENCODED ? file.data[at++] : 0;
        const size_t length = BSP_MIN((size_t)packet % LONGEST_PACKET + 1, count - done);
        const size_t stride = packet & IS_RUN ? 0 : pixel_size;
        const size_t size = pixel_size + stride * (length - 1);
        if (size > file.size - at)
            return cut_short;
        for (size_t i = 0; i < length; i++)
            if (!decode_pixel(header, file.data + at + i * stride,
                              rgba + 4 * place_of(header, image, done++)))
                return "a pixel is not in its colour map";
        at += size;
    }
    return NULL;
}
