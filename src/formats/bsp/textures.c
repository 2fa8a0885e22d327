/* The lump is a count, an offset for each texture, and then the miptexes. */
#include "formats/bsp/textures.h"

#include "common/base/bytes.h"

const char *bsp_quake_decode_textures(bsp_arena *arena, bsp_quake_file *file)
{
    const bsp_bytes lump = file->texture_lump;
    BSP_FORGET(file->textures);
    if (lump.size == 0)
        return NULL;
    if (lump.size < 4 || bsp_load32(lump.data) > lump.size / 4 - 1)
        return "the lump of textures ends within its table of offsets";
    const uint32_t count = bsp_load32(lump.data);
    uint64_t pixels = 0;
    BSP_RESERVE(arena, file->textures, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t offset = bsp_load32(lump.data + 4 * ((size_t)i + 1));
        bsp_miptex texture = {0};
        if (offset != BSP_NONE && (uint64_t)offset + BSP_MIPTEX_HEADER_SIZE > lump.size)
            return bsp_alloc_printf(
                arena, "the lump of textures, record %u: byte %u is out of range: there are %zu", i,
                offset, lump.size);
        /* Released maps have textures whose pixels are absent or cut short, and engines load them.
         */
        if (offset != BSP_NONE)
            bsp_miptex_read((bsp_bytes){lump.data + offset, lump.size - offset},
                            file->dialect == BSP_QUAKE_HALF_LIFE, &texture);
        pixels += texture.levels[0] ? bsp_miptex_level_size(&texture, 0) : 0;
        if (pixels > 4 * (uint64_t)lump.size)
            return bsp_alloc_printf(
                arena, "the lump of textures, record %u: its pixels overlap others", i);
        BSP_PUSH(arena, file->textures, texture);
    }
    return NULL;
}

void bsp_quake_set_textures(bsp_arena *arena, bsp_quake_file *file, const bsp_miptexes *textures,
                            bool with_pixels)
{
    bsp_buffer lump = {0};
    bsp_buffer_put32(arena, &lump, textures->count);
    for (uint32_t i = 0; i < textures->count; i++)
        bsp_buffer_put32(arena, &lump, BSP_NONE);
    for (uint32_t i = 0; i < textures->count; i++) {
        if (!textures->items[i].name[0])
            continue;
        bsp_store32(lump.items + 4 * ((size_t)i + 1), lump.count);
        bsp_miptex_write(arena, &lump, &textures->items[i], with_pixels);
    }
    file->texture_lump = bsp_buffer_bytes(&lump);
    bsp_quake_decode_textures(arena, file);
}
