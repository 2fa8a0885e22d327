/* Numbered sets of clusters. Equal sets have one number. */
#ifndef BSP_TARGETS_MESH_CULLING_CLUSTER_SETS_H
#define BSP_TARGETS_MESH_CULLING_CLUSTER_SETS_H

#include "common/base/hash.h"

/* 64 consecutive clusters. Those near each other have near numbers, so a set takes few words. */
typedef struct cull_word {
    uint64_t index, bits;
} cull_word;

typedef struct cull_sets {
    bsp_arena *arena;
    BSP_ARRAY(bsp_range) sets; /* In `words`, in rising order. */
    BSP_ARRAY(cull_word) words;
    bsp_hash_index index;

    /* The set that is being gathered. */
    uint64_t *gathered;
    bsp_indices touched;
} cull_sets;

/* For clusters from 0 to `last`. */
cull_sets cull_sets_new(bsp_arena *arena, uint32_t last);

/* Gather a set with these two, and then finish it, which returns its number. */
void cull_sets_add_cluster(cull_sets *self, uint32_t cluster);
void cull_sets_add_set(cull_sets *self, uint32_t set);
uint32_t cull_sets_finish(cull_sets *self);

/* Whether the set shares a cluster with a row of bits. */
static inline bool cull_set_meets(const cull_sets *self, uint32_t set, const uint64_t *row)
{
    const bsp_range words = self->sets.items[set];
    for (uint32_t i = words.first; i < bsp_range_end(words); i++)
        if (row[self->words.items[i].index] & self->words.items[i].bits)
            return true;
    return false;
}

#endif
