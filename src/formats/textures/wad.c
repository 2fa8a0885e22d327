#include "formats/textures/wad.h"

#include <string.h>

#include "common/base/bytes.h"

enum { HEADER_SIZE = 12, ENTRY_SIZE = 32, WAD2_MIPTEX = 0x44, WAD3_MIPTEX = 0x43 };
enum { ENTRY_TYPE = 12, ENTRY_COMPRESSION = 13, ENTRY_NAME = 16 };

/* Returns what is wrong with it, or NULL. */
static const char *read_miptex(bsp_bytes file, const uint8_t *entry, bsp_miptex *miptex)
{
    const size_t offset = bsp_load32(entry);
    const size_t size = bsp_load32(entry + 4);
    if (entry[ENTRY_COMPRESSION])
        return "is compressed";
    if (offset > file.size || size > file.size - offset)
        return "runs past the end of the file";
    return bsp_miptex_read((bsp_bytes){file.data + offset, size}, entry[ENTRY_TYPE] == WAD3_MIPTEX,
                           miptex);
}

bsp_status bsp_wad_read(bsp_arena *arena, bsp_bytes file, const char *path, bsp_miptexes *textures,
                        bsp_error *err)
{
    const bsp_place place = {path, 0};
    const bool is_wad3 = file.size >= HEADER_SIZE && memcmp(file.data, "WAD3", 4) == 0;
    if (!is_wad3 && (file.size < HEADER_SIZE || memcmp(file.data, "WAD2", 4) != 0))
        return bsp_fail(err, BSP_BAD_INPUT, place, "not a WAD2 or WAD3 file");
    const size_t count = bsp_load32(file.data + 4);
    const size_t directory = bsp_load32(file.data + 8);
    if (directory > file.size || count > (file.size - directory) / ENTRY_SIZE)
        return bsp_fail(err, BSP_BAD_INPUT, place,
                        "the WAD is damaged: its directory runs past the end of the file");

    for (size_t i = 0; i < count; i++) {
        const uint8_t *const entry = file.data + directory + i * ENTRY_SIZE;
        if (entry[ENTRY_TYPE] != (is_wad3 ? WAD3_MIPTEX : WAD2_MIPTEX))
            continue;
        bsp_miptex miptex;
        const char *const fault = read_miptex(file, entry, &miptex);
        bsp_miptex_set_name(&miptex, (const char *)entry + ENTRY_NAME);
        if (fault)
            return bsp_fail(err, BSP_BAD_INPUT, place, "the WAD is damaged: texture %s %s",
                            miptex.name, fault);
        BSP_PUSH(arena, *textures, miptex);
    }
    return BSP_OK;
}

bsp_bytes bsp_wad_write(bsp_arena *arena, const bsp_miptexes *textures)
{
    bool is_wad3 = textures->count > 0;
    for (uint32_t i = 0; i < textures->count; i++)
        is_wad3 &= textures->items[i].palette != NULL;
    bsp_buffer out = {0};
    bsp_buffer_append(arena, &out, is_wad3 ? "WAD3" : "WAD2", 4);
    bsp_buffer_put32(arena, &out, textures->count);
    bsp_buffer_put32(arena, &out, 0);
    uint8_t *const directory = bsp_alloc_zeroed(arena, textures->count, ENTRY_SIZE);
    for (size_t i = 0; i < textures->count; i++) {
        uint8_t *const entry = directory + i * ENTRY_SIZE;
        const uint32_t start = out.count;
        bsp_miptex_write(arena, &out, &textures->items[i], true);
        bsp_store32(entry, start);
        bsp_store32(entry + 4, out.count - start); /* Its size as stored, and uncompressed. */
        bsp_store32(entry + 8, out.count - start);
        entry[ENTRY_TYPE] = is_wad3 ? WAD3_MIPTEX : WAD2_MIPTEX;
        memcpy(entry + ENTRY_NAME, textures->items[i].name, BSP_MIPTEX_NAME_SIZE);
    }
    bsp_store32(out.items + 8, out.count);
    bsp_buffer_append(arena, &out, directory, (size_t)textures->count * ENTRY_SIZE);
    return bsp_buffer_bytes(&out);
}
