/* Texture WADs: Quake's WAD2, and Half-Life's WAD3, whose textures have their own palettes. */
#ifndef BSP_FORMATS_TEXTURES_WAD_H
#define BSP_FORMATS_TEXTURES_WAD_H

#include "formats/textures/miptex.h"

/* Appends the file's textures, which borrow its bytes. Other kinds of entry are skipped. */
bsp_status bsp_wad_read(bsp_arena *arena, bsp_bytes file, const char *path, bsp_miptexes *textures,
                        bsp_error *err);

/* A WAD3 if every texture has a palette, and else a WAD2. All must have pixels. */
bsp_bytes bsp_wad_write(bsp_arena *arena, const bsp_miptexes *textures);

#endif
