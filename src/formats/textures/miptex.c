#include "formats/textures/miptex.h"

#include <string.h>

#include "common/base/bytes.h"

enum { LARGEST_SIDE = 1 << 15, PALETTE_SIZE = 3 * BSP_MIPTEX_COLOURS };

void bsp_miptex_set_name(bsp_miptex *miptex, const char *name)
{
    memset(miptex->name, 0, sizeof miptex->name);
    for (size_t i = 0; i + 1 < sizeof miptex->name && name[i]; i++)
        miptex->name[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
}

const char *bsp_miptex_read(bsp_bytes bytes, bool has_palette, bsp_miptex *miptex)
{
    *miptex = (bsp_miptex){0};
    if (bytes.size < BSP_MIPTEX_HEADER_SIZE)
        return "is cut short";
    bsp_miptex_set_name(miptex, (const char *)bytes.data);
    const uint8_t *field = bytes.data + BSP_MIPTEX_NAME_SIZE;
    const uint32_t width = bsp_load32(field);
    const uint32_t height = bsp_load32(field += 4);
    if (BSP_MIN(width, height) == 0 || BSP_MAX(width, height) > LARGEST_SIDE)
        return "has an impossible size";
    miptex->width = width;
    miptex->height = height;
    if (bsp_load32(field + 4) == 0)
        return "has no pixels";

    bsp_miptex whole = *miptex;
    size_t end = 0;
    for (int level = 0; level < BSP_MIPTEX_LEVELS; level++) {
        const size_t start = bsp_load32(field += 4);
        if (start > bytes.size || bsp_miptex_level_size(miptex, level) > bytes.size - start)
            return "is cut short";
        whole.levels[level] = bytes.data + start;
        end = start + bsp_miptex_level_size(miptex, level);
    }
    /* A 16-bit count of colours comes first. */
    if (has_palette && bytes.size - end >= 2 + PALETTE_SIZE &&
        bsp_load16(bytes.data + end) == BSP_MIPTEX_COLOURS)
        whole.palette = bytes.data + end + 2;
    *miptex = whole;
    return NULL;
}

void bsp_miptex_write(bsp_arena *arena, bsp_buffer *out, const bsp_miptex *miptex, bool with_pixels)
{
    with_pixels = with_pixels && miptex->levels[0];
    bsp_buffer_append(arena, out, miptex->name, sizeof miptex->name);
    bsp_buffer_put32(arena, out, miptex->width);
    bsp_buffer_put32(arena, out, miptex->height);
    size_t start = BSP_MIPTEX_HEADER_SIZE;
    for (int level = 0; level < BSP_MIPTEX_LEVELS; level++) {
        bsp_buffer_put32(arena, out, with_pixels ? (uint32_t)start : 0);
        start += bsp_miptex_level_size(miptex, level);
    }
    for (int level = 0; with_pixels && level < BSP_MIPTEX_LEVELS; level++)
        bsp_buffer_append(arena, out, miptex->levels[level], bsp_miptex_level_size(miptex, level));
    if (with_pixels && miptex->palette) {
        bsp_buffer_put16(arena, out, BSP_MIPTEX_COLOURS);
        bsp_buffer_append(arena, out, miptex->palette, PALETTE_SIZE);
    }
    while (out->count % 4 != 0)
        BSP_PUSH(arena, *out, 0);
}
