/* Texture WADs: Quake's WAD2, and Half-Life's WAD3, whose textures have their own palettes. */
#ifndef BSP_FORMATS_TEXTURES_WAD_H
#define BSP_FORMATS_TEXTURES_WAD_H

#include "formats/textures/miptex.h"

/* Appends the file's textures, which borrow its bytes. Other kinds of entry are skipped. */
bsp_status bsp_wad_read(bsp_arena *arena, bsp_bytes file, const char *path, bsp_miptexes *textures,
                        bsp_error *err);

#endif
