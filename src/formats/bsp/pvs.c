#include "formats/bsp/pvs.h"

#include <string.h>

#include "common/base/bytes.h"

uint32_t bsp_quake_cluster_count(const bsp_quake_file *file)
{
    if (!bsp_quake_is_quake2(file->dialect))
        return file->models.items[0].visleafs;
    if (file->visibility.size > 0)
        return bsp_load32(file->visibility.data);
    uint32_t count = 0;
    for (uint32_t i = 0; i < file->leaves.count; i++)
        if (file->leaves.items[i].cluster != BSP_NONE)
            count = BSP_MAX(count, file->leaves.items[i].cluster + 1);
    return count;
}

static uint32_t row_offset(const bsp_quake_file *file, uint32_t cluster)
{
    if (cluster == BSP_NONE || file->visibility.size == 0)
        return BSP_NONE;
    return bsp_quake_is_quake2(file->dialect)
               ? bsp_load32(file->visibility.data + 4 + 8 * (size_t)cluster)
               : file->leaves.items[cluster + 1].visibility;
}

bool bsp_quake_pvs_row(const bsp_quake_file *file, uint32_t cluster, uint8_t *row, size_t size)
{
    const bsp_bytes lump = file->visibility;
    const uint32_t offset = row_offset(file, cluster);
    memset(row, offset == BSP_NONE ? UINT8_MAX : 0, size);
    for (size_t in = offset, out = 0; in < lump.size && out < size; in++) {
        if (lump.data[in] != 0)
            row[out++] = lump.data[in];
        else if (++in < lump.size)
            out += lump.data[in];
    }
    return offset != BSP_NONE;
}

void bsp_quake_compress_row(bsp_arena *arena, bsp_buffer *lump, const uint8_t *row, size_t size)
{
    BSP_RESERVE(arena, *lump, 2 * size);
    for (size_t i = 0; i < size;) {
        lump->items[lump->count++] = row[i];
        if (row[i++] != 0)
            continue;
        uint8_t run = 1;
        for (; i < size && row[i] == 0 && run < UINT8_MAX; i++)
            run++;
        lump->items[lump->count++] = run;
    }
}
