/* The textures that are embedded in a .bsp. */
#ifndef BSP_FORMATS_BSP_TEXTURES_H
#define BSP_FORMATS_BSP_TEXTURES_H

#include "formats/bsp/decoded.h"

/* NULL if the file has no textures, as in Quake 2. */
static inline const bsp_miptex *bsp_quake_texinfo_texture(const bsp_quake_file *file,
                                                          uint32_t texinfo)
{
    return file->textures.count > 0 ? &file->textures.items[file->texinfos.items[texinfo].texture]
                                    : NULL;
}

/* In any dialect. Empty if the texture is missing. */
static inline const char *bsp_quake_texture_name(const bsp_quake_file *file, uint32_t texinfo)
{
    const bsp_miptex *const texture = bsp_quake_texinfo_texture(file, texinfo);
    return texture ? texture->name : file->texinfos.items[texinfo].name;
}

/* Sets the file's textures from its texture lump. Returns what is wrong with that, or NULL. */
const char *bsp_quake_decode_textures(bsp_arena *arena, bsp_quake_file *file);

/* Replaces both. */
void bsp_quake_set_textures(bsp_arena *arena, bsp_quake_file *file, const bsp_miptexes *textures,
                            bool with_pixels);

#endif
