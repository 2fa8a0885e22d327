/* Counts the bits that are set in a PVS, leaving out the padding at the end of each row. */
#ifndef BSP_LEVEL_PVS_H
#define BSP_LEVEL_PVS_H

#include "common/level/level.h"

static inline uint32_t bsp_pvs_count_row(const uint8_t *row, uint32_t cluster_count)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < cluster_count / 8; i++)
        if (row[i])
            count += (uint32_t)__builtin_popcount(row[i]);
    for (uint32_t bit = 0; bit < cluster_count % 8; bit++)
        count += row[cluster_count / 8] >> bit & 1;
    return count;
}

/* Ordered pairs of clusters, each with itself included. */
static inline uint64_t bsp_pvs_count_pairs(const bsp_buffer *rows, uint32_t cluster_count)
{
    uint64_t pairs = 0;
    for (size_t row = 0; row < rows->count; row += bsp_pvs_row_size(cluster_count))
        pairs += bsp_pvs_count_row(rows->items + row, cluster_count);
    return pairs;
}

#endif
