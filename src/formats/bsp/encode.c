/* Writing a .bsp: its header, its lumps in the header's order, and then those of BSPX. */
#include <stdio.h>
#include <string.h>

#include "common/base/bytes.h"
#include "formats/bsp/layout.h"

enum { BSPX_HEADER_SIZE = 8, BSPX_ENTRY_SIZE = BSP_QUAKE_BSPX_NAME_SIZE + BSP_QUAKE_ENTRY_SIZE };

static size_t aligned(size_t size)
{
    return (size + 3) / 4 * 4;
}

static size_t lump_size(const bsp_quake_file *file, bsp_quake_lump lump)
{
    return bsp_quake_record_count(file, lump) * bsp_quake_record_size(file->dialect, lump);
}

static size_t header_size(bsp_quake_dialect dialect)
{
    return bsp_quake_magic(dialect).size +
           (size_t)BSP_QUAKE_ENTRY_SIZE * bsp_quake_lump_count(dialect);
}

static size_t file_size(const bsp_quake_file *file)
{
    size_t size = header_size(file->dialect) + (file->bspx.count > 0 ? BSPX_HEADER_SIZE : 0);
    for (uint32_t place = 0; place < bsp_quake_lump_count(file->dialect); place++)
        size += aligned(lump_size(file, bsp_quake_lump_at(file->dialect, place)));
    for (uint32_t i = 0; i < file->bspx.count; i++)
        size += BSPX_ENTRY_SIZE + aligned(file->bspx.items[i].contents.size);
    return size;
}

/* Returns where the next lump begins. */
static size_t store_entry(uint8_t *entry, size_t offset, size_t size)
{
    bsp_store32(entry, (uint32_t)offset);
    bsp_store32(entry + 4, (uint32_t)size);
    return offset + aligned(size);
}

static void store_bspx(const bsp_quake_file *file, uint8_t *out, size_t offset)
{
    static const uint8_t magic[] = {'B', 'S', 'P', 'X'};
    memcpy(out + offset, magic, sizeof magic);
    bsp_store32(out + offset + sizeof magic, file->bspx.count);
    uint8_t *entry = out + offset + BSPX_HEADER_SIZE;
    offset += BSPX_HEADER_SIZE + (size_t)file->bspx.count * BSPX_ENTRY_SIZE;
    for (uint32_t i = 0; i < file->bspx.count; i++, entry += BSPX_ENTRY_SIZE) {
        const bsp_quake_bspx_lump *const lump = &file->bspx.items[i];
        memcpy(entry, lump->name, BSP_QUAKE_BSPX_NAME_SIZE);
        memcpy(out + offset, lump->contents.data, lump->contents.size);
        offset = store_entry(entry + BSP_QUAKE_BSPX_NAME_SIZE, offset, lump->contents.size);
    }
}

bsp_bytes bsp_quake_encode(bsp_arena *arena, const bsp_quake_file *file)
{
    const size_t size = file_size(file);
    uint8_t *const out = BSP_NEW_ZEROED(arena, uint8_t, size);
    const bsp_bytes magic = bsp_quake_magic(file->dialect);
    memcpy(out, magic.data, magic.size);
    size_t offset = header_size(file->dialect);
    for (uint32_t place = 0; place < bsp_quake_lump_count(file->dialect); place++) {
        const bsp_quake_lump lump = bsp_quake_lump_at(file->dialect, place);
        bsp_quake_encode_lump(file, lump, out + offset);
        offset = store_entry(out + magic.size + (size_t)BSP_QUAKE_ENTRY_SIZE * place, offset,
                             lump_size(file, lump));
    }
    if (file->bspx.count > 0)
        store_bspx(file, out, offset);
    return (bsp_bytes){out, size};
}

void bsp_quake_set_bspx(bsp_arena *arena, bsp_quake_file *file, const char *name,
                        bsp_bytes contents)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < file->bspx.count; i++)
        if (strcmp(file->bspx.items[i].name, name) != 0)
            file->bspx.items[kept++] = file->bspx.items[i];
    file->bspx.count = kept;
    bsp_quake_bspx_lump lump = {.contents = contents};
    snprintf(lump.name, sizeof lump.name, "%s", name);
    if (contents.data)
        BSP_PUSH(arena, file->bspx, lump);
}
