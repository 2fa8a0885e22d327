/* A miptex: one texture as a WAD or a .bsp stores it. */
#ifndef BSP_FORMATS_TEXTURES_MIPTEX_H
#define BSP_FORMATS_TEXTURES_MIPTEX_H

#include "common/base/array.h"

enum {
    BSP_MIPTEX_NAME_SIZE = 16,
    BSP_MIPTEX_LEVELS = 4,
    BSP_MIPTEX_HEADER_SIZE = 40,
    BSP_MIPTEX_COLOURS = 256
};

/* Palette numbers at full size, then at a half, a quarter and an eighth. */
typedef struct bsp_miptex {
    char name[BSP_MIPTEX_NAME_SIZE]; /* In small letters, and padded with at least one NUL. */
    uint32_t width, height;
    const uint8_t *levels[BSP_MIPTEX_LEVELS]; /* All NULL if it has no pixels. */
    const uint8_t *palette; /* Half-Life's textures have their own 256 RGB colours; else NULL. */
} bsp_miptex;

typedef BSP_ARRAY(bsp_miptex) bsp_miptexes;

static inline size_t bsp_miptex_level_size(const bsp_miptex *miptex, int level)
{
    return (size_t)(miptex->width >> level) * (miptex->height >> level);
}

/* Takes as much of a name as fits. It ends at a NUL or after BSP_MIPTEX_NAME_SIZE bytes. */
void bsp_miptex_set_name(bsp_miptex *miptex, const char *name);

/* Reads the miptex that the bytes begin with, and borrows them. Returns what is wrong with it, or
 * NULL. If only the pixels are at fault, the name and the size are set all the same. */
const char *bsp_miptex_read(bsp_bytes bytes, bool has_palette, bsp_miptex *miptex);

/* Appends the miptex, padded to a multiple of four bytes. */
void bsp_miptex_write(bsp_arena *arena, bsp_buffer *out, const bsp_miptex *miptex,
                      bool with_pixels);

#endif
