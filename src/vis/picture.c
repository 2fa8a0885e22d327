#include "vis/picture.h"

#include "common/level/level.h"

/* A PBM starts each byte at the high bit, and a PVS at the low one. */
static uint8_t mirrored(uint32_t byte)
{
    byte = (byte & 0x0f) << 4 | byte >> 4;
    byte = (byte & 0x33) << 2 | (byte >> 2 & 0x33);
    return (uint8_t)((byte & 0x55) << 1 | (byte >> 1 & 0x55));
}

bsp_bytes bsp_vis_picture(bsp_arena *arena, const uint8_t *rows, uint32_t cluster_count)
{
    const size_t size = cluster_count * bsp_pvs_row_size(cluster_count);
    bsp_buffer file = {0};
    bsp_buffer_printf(arena, &file, "P4\n%u %u\n", cluster_count, cluster_count);
    uint8_t *const pixels = BSP_EXTEND(arena, file, size);
    for (size_t i = 0; i < size; i++)
        pixels[i] = mirrored(rows[i]);
    return bsp_buffer_bytes(&file);
}
