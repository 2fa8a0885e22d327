/* WAD2 files: Quake's collections of textures. */
#ifndef BSP_FORMATS_TEXTURES_WAD_H
#define BSP_FORMATS_TEXTURES_WAD_H

#include "common/base/array.h"

enum { BSP_MIPTEX_NAME_SIZE = 16, BSP_MIPTEX_LEVELS = 4, BSP_MIPTEX_HEADER_SIZE = 40 };

/* A texture: palette indices at full size, then at a half, a quarter and an eighth. */
typedef struct bsp_miptex {
    char name[BSP_MIPTEX_NAME_SIZE]; /* In lower case, and padded with at least one NUL. */
    uint32_t width, height;
    const uint8_t *levels[BSP_MIPTEX_LEVELS];
} bsp_miptex;

typedef BSP_ARRAY(bsp_miptex) bsp_miptexes;

static inline size_t bsp_miptex_level_size(const bsp_miptex *miptex, int level)
{
    return (size_t)(miptex->width >> level) * (miptex->height >> level);
}

/* Takes as much of a name as fits. It ends at a NUL or after BSP_MIPTEX_NAME_SIZE bytes. */
void bsp_miptex_set_name(bsp_miptex *miptex, const char *name);

/* Appends the file's textures, which borrow its bytes. Other kinds of entry are skipped. */
bsp_status bsp_wad_read(bsp_arena *arena, bsp_bytes file, const char *path, bsp_miptexes *textures,
                        bsp_error *err);

#endif
