/* The PVS of a validated .bsp. Here a cluster is a bit of a row: in Quake 2 the leaves name their
 * clusters, and in the other dialects each leaf of the world is one, with leaf 1 as cluster 0. */
#ifndef BSP_FORMATS_BSP_PVS_H
#define BSP_FORMATS_BSP_PVS_H

#include "formats/bsp/decoded.h"

/* May visit every leaf. */
uint32_t bsp_quake_cluster_count(const bsp_quake_file *file);

/* BSP_NONE for a leaf that no row has a bit for. */
static inline uint32_t bsp_quake_cluster_of(const bsp_quake_file *file, uint32_t leaf)
{
    if (bsp_quake_is_quake2(file->dialect))
        return file->leaves.items[leaf].cluster;
    return leaf > 0 && leaf <= file->models.items[0].visleafs ? leaf - 1 : BSP_NONE;
}

/* Decompresses what a cluster may see, low bit first, into (clusters + 7) / 8 bytes. If the file
 * has no row for it, or it is BSP_NONE, sets every bit as an engine would and returns false. */
bool bsp_quake_pvs_row(const bsp_quake_file *file, uint32_t cluster, uint8_t *row, size_t size);

/* Appends a row in which each zero byte is followed by the length of its run. */
void bsp_quake_compress_row(bsp_arena *arena, bsp_buffer *lump, const uint8_t *row, size_t size);

#endif
