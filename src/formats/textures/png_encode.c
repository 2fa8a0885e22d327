#include "formats/textures/png_encode.h"

#include <string.h>
#include <zlib.h>

#include "common/base/hash.h"

enum { MOST_COLOURS = 256, BIT_DEPTH = 8, TYPE_PALETTE = 3, TYPE_RGBA = 6, FILTER_NONE = 0 };

typedef struct colour {
    uint8_t rgba[4];
} colour;

typedef BSP_ARRAY(colour) palette;

static void put_big_endian(bsp_arena *arena, bsp_buffer *out, uint32_t number)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        BSP_PUSH(arena, *out, (uint8_t)(number >> shift));
}

static void put_chunk(bsp_arena *arena, bsp_buffer *file, const char type[4], bsp_bytes data)
{
    put_big_endian(arena, file, (uint32_t)data.size);
    const uint32_t start = file->count;
    bsp_buffer_append(arena, file, type, 4);
    bsp_buffer_append(arena, file, data.data, data.size);
    put_big_endian(arena, file, (uint32_t)crc32(0, file->items + start, file->count - start));
}

/* Returns false, with the rows unfinished, if there are too many colours. */
static bool put_indexed_rows(bsp_arena *arena, const bsp_image *image, palette *colours,
                             bsp_buffer *rows)
{
    bsp_hash_index index = {0};
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        if (i % image->width == 0)
            BSP_PUSH(arena, *rows, FILTER_NONE);
        const uint32_t number = BSP_INTERN(arena, *colours, &index, image->rgba + 4 * i);
        if (number == MOST_COLOURS)
            return false;
        BSP_PUSH(arena, *rows, (uint8_t)number);
    }
    return true;
}

static void put_rgba_rows(bsp_arena *arena, const bsp_image *image, bsp_buffer *rows)
{
    const size_t row_size = 4 * (size_t)image->width;
    rows->count = 0;
    for (uint32_t y = 0; y < image->height; y++) {
        BSP_PUSH(arena, *rows, FILTER_NONE);
        bsp_buffer_append(arena, rows, image->rgba + y * row_size, row_size);
    }
}

static void put_palette(bsp_arena *arena, bsp_buffer *file, const palette *colours)
{
    uint8_t rgb[3 * MOST_COLOURS];
    uint8_t alphas[MOST_COLOURS];
    size_t alpha_count = 0;
    for (size_t i = 0; i < colours->count; i++) {
        memcpy(rgb + 3 * i, colours->items[i].rgba, 3);
        alphas[i] = colours->items[i].rgba[3];
        alpha_count = alphas[i] < UINT8_MAX ? i + 1 : alpha_count;
    }
    put_chunk(arena, file, "PLTE", (bsp_bytes){rgb, 3 * (size_t)colours->count});
    if (alpha_count > 0)
        put_chunk(arena, file, "tRNS", (bsp_bytes){alphas, alpha_count});
}

bsp_bytes bsp_png_encode(bsp_arena *arena, const bsp_image *image)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    palette colours = {0};
    bsp_buffer rows = {0};
    const bool is_indexed = put_indexed_rows(scratch, image, &colours, &rows);
    if (!is_indexed)
        put_rgba_rows(scratch, image, &rows);
    uLongf size = compressBound(rows.count);
    uint8_t *const deflated = BSP_NEW(scratch, uint8_t, size);
    if (compress(deflated, &size, rows.items, rows.count) != Z_OK)
        bsp_arena_exhausted(scratch);

    bsp_buffer header = {0};
    put_big_endian(scratch, &header, image->width);
    put_big_endian(scratch, &header, image->height);
    const uint8_t layout[5] = {BIT_DEPTH, is_indexed ? TYPE_PALETTE : TYPE_RGBA};
    bsp_buffer_append(scratch, &header, layout, sizeof layout);

    bsp_buffer file = {0};
    bsp_buffer_append(arena, &file, "\x89PNG\r\n\x1a\n", 8);
    put_chunk(arena, &file, "IHDR", bsp_buffer_bytes(&header));
    if (is_indexed)
        put_palette(arena, &file, &colours);
    put_chunk(arena, &file, "IDAT", (bsp_bytes){deflated, size});
    put_chunk(arena, &file, "IEND", (bsp_bytes){deflated, 0});
    bsp_arena_free(scratch);
    return bsp_buffer_bytes(&file);
}
