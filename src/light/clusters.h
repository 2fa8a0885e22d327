/* Using the PVS to pass over the sources of light that a face cannot see. */
#ifndef BSP_LIGHT_CLUSTERS_H
#define BSP_LIGHT_CLUSTERS_H

#include "light/job.h"

/* A set of clusters, as bits. */
typedef struct light_row {
    const uint64_t *words; /* NULL if it has them all. */
    uint32_t first, end;   /* No cluster outside these is in it. */
} light_row;

void light_prepare_clusters(light_job *job);

/* BSP_NONE for a leaf whose light the PVS cannot rule out: one in solid, or in a liquid that vis
 * took to be opaque. */
uint32_t light_cluster_of(const light_job *job, uint32_t leaf);

/* All that can be seen from any of the leaves. */
light_row light_row_from(bsp_arena *arena, const light_job *job, bsp_indices leaves);

/* Whether the row has any of the clusters. A range that starts at BSP_NONE meets every row. */
static inline bool light_row_meets(const light_row *row, bsp_range clusters)
{
    if (!row->words || clusters.first == BSP_NONE)
        return true;
    const uint32_t end = BSP_MIN(bsp_range_end(clusters), row->end);
    for (uint32_t at = BSP_MAX(clusters.first, row->first); at < end; at = (at | 63) + 1) {
        const uint64_t bits = row->words[at / 64] >> at % 64;
        if (bits)
            return at + (uint32_t)__builtin_ctzll(bits) < end;
    }
    return false;
}

bool light_row_sees_sky(const light_job *job, const light_row *row);

#endif
