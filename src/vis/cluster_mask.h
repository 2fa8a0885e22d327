/* A sparse set of clusters, as words of a matrix row. A line's clusters fall in few words, so
 * comparing this with a row is much quicker than testing each of them. */
#ifndef BSP_VIS_CLUSTER_MASK_H
#define BSP_VIS_CLUSTER_MASK_H

#include "vis/kernel.h"

typedef struct cluster_mask {
    uint64_t *words; /* As long as a row. */
    uint32_t *used;  /* Which of them are not zero. */
    uint32_t count;
} cluster_mask;

static inline cluster_mask cluster_mask_new(bsp_arena *arena, const vis_matrix *matrix)
{
    return (cluster_mask){BSP_NEW_ZEROED(arena, uint64_t, matrix->row_words),
                          BSP_NEW(arena, uint32_t, matrix->row_words + 1), 0};
}

static inline void cluster_mask_add(cluster_mask *mask, uint32_t cluster)
{
    const uint32_t word = cluster / WORD_BITS;
    mask->used[mask->count] = word;
    mask->count += mask->words[word] == 0;
    mask->words[word] |= UINT64_C(1) << cluster % WORD_BITS;
}

/* Whether the set has a cluster that the row lacks. */
static inline bool cluster_mask_exceeds(const cluster_mask *mask, const uint64_t *row)
{
    uint64_t lacking = 0;
    for (uint32_t i = 0; i < mask->count; i++)
        lacking |= mask->words[mask->used[i]] & ~row[mask->used[i]];
    return lacking != 0;
}

static inline void cluster_mask_clear(cluster_mask *mask)
{
    while (mask->count > 0)
        mask->words[mask->used[--mask->count]] = 0;
}

#endif
