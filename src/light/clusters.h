/* Using the PVS to pass over the sources of light that a face cannot see. A row is a set of
 * clusters, in `row_words` words. */
#ifndef BSP_LIGHT_CLUSTERS_H
#define BSP_LIGHT_CLUSTERS_H

#include "light/job.h"

typedef BSP_ARRAY(bsp_range) light_ranges;

void light_prepare_clusters(light_job *job);

/* BSP_NONE for a leaf whose light the PVS cannot rule out: one in solid, or in a liquid that vis
 * took to be opaque. */
uint32_t light_cluster_of(const light_job *job, uint32_t leaf);

/* All that can be seen from any of the leaves. */
const uint64_t *light_row_from(bsp_arena *arena, const light_job *job, const uint32_t *leaves,
                               uint32_t count);

static inline bool light_row_has(const uint64_t *row, uint32_t cluster)
{
    return row[cluster / 64] >> (cluster % 64) & 1;
}

bool light_row_sees_sky(const light_job *job, const uint64_t *row);

typedef struct light_source_place {
    quad at;
    float reach;
    uint32_t cluster; /* Or BSP_NONE. */
} light_source_place;

/* Sets `sorted` to a copy of the sources, of `size` bytes each, in the order of the index. */
light_source_index light_index_sources(const light_job *job, const light_source_place *places,
                                       uint32_t count, const void *sources, size_t size,
                                       void *sorted);

/* The runs of sources that are in the row, and may reach the box. */
light_ranges light_find_sources(bsp_arena *arena, const light_job *job,
                                const light_source_index *index, const uint64_t *row,
                                const light_box *box);

#endif
