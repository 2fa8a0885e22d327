/* A sample of likely viewpoints, and which of them see what. It guides the choice of chunks, so a
 * poor sample culls less, but never hides what can be seen. */
#ifndef BSP_TARGETS_MESH_CULLING_VIEWERS_H
#define BSP_TARGETS_MESH_CULLING_VIEWERS_H

#include "targets/mesh/culling/cluster_tree.h"

enum { CULL_VIEWERS = 2048, CULL_SIGNATURE_WORDS = CULL_VIEWERS / 64 };

/* Which of the sampled viewers see something. */
typedef struct cull_signature {
    uint64_t words[CULL_SIGNATURE_WORDS];
} cull_signature;

static inline void cull_signature_add(cull_signature *sum, const cull_signature *more)
{
    for (int i = 0; i < CULL_SIGNATURE_WORDS; i++)
        sum->words[i] |= more->words[i];
}

/* The share of the viewers, from 0 to 1. */
static inline double cull_signature_share(const cull_signature *signature)
{
    int count = 0;
    for (int i = 0; i < CULL_SIGNATURE_WORDS; i++)
        count += __builtin_popcountll(signature->words[i]);
    return (double)count / CULL_VIEWERS;
}

/* By cluster, in a level with a PVS: its share of the viewers. That of no_cluster is 0. */
const double *cull_viewer_weights(bsp_arena *arena, const bsp_level *level, const cull_tree *tree);

/* By set: the viewers that see one of its clusters. */
const cull_signature *cull_signatures(bsp_arena *arena, const bsp_level *level,
                                      const double *weights, const cull_sets *sets);

#endif
