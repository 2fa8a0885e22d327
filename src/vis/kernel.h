/* The interface of the vis kernel, which works on a few rows of the visibility matrix. Its bodies
 * are in kernel/, and are compiled once for each instruction set. */
#ifndef BSP_VIS_KERNEL_H
#define BSP_VIS_KERNEL_H

#include <string.h>

#include "common/base/hash.h"
#include "common/base/random.h"
#include "vis/cluster_tree.h"

/* Bit b of row a is set once a is known to see b. */
typedef struct vis_matrix {
    uint64_t *words;
    uint32_t row_words;
    bsp_range *spans; /* By row, the words outside which it is zero. */
} vis_matrix;

enum { WORD_BITS = 64 };

static inline const uint64_t *vis_matrix_row(const vis_matrix *matrix, uint32_t row)
{
    return matrix->words + (size_t)row * matrix->row_words;
}

static inline bool vis_row_has(const uint64_t *row, uint32_t column)
{
    return row[column / WORD_BITS] >> column % WORD_BITS & 1;
}

/* Keeps the row's span up to date. */
static inline void vis_matrix_add(vis_matrix *matrix, uint32_t row, uint32_t word, uint64_t bits)
{
    matrix->words[(size_t)row * matrix->row_words + word] |= bits;
    bsp_range *const span = &matrix->spans[row];
    const uint32_t first = BSP_MIN(span->first, word);
    *span = (bsp_range){first, BSP_MAX(bsp_range_end(*span), word + 1) - first};
}

typedef struct vis_pair {
    uint32_t from, to;
} vis_pair;

/* What a search joins: a portal out of the cluster that looks, and one out of the cluster that is
 * looked for. */
typedef struct search_ends {
    uint32_t portals[2];
} search_ends;

static inline vis_pair vis_pair_of_search(const vis_graph *graph, search_ends ends)
{
    return (vis_pair){vis_cluster_behind(graph, &graph->portals[ends.portals[OUTWARD]]),
                      vis_cluster_behind(graph, &graph->portals[ends.portals[INWARD]])};
}

typedef BSP_ARRAY(vis_pair) vis_pairs;
typedef BSP_ARRAY(search_ends) search_list;

/* Searches that failed. Each is to be run again if both its ends turn out to see one of the
 * clusters that blocked it. */
typedef struct deferred_searches {
    search_list searches;
    bsp_indices blocking; /* For each search in turn: a count, then that many clusters. */
} deferred_searches;

/* What all rows read during a round. Nothing in it changes while a batch of them runs. */
typedef struct round_state {
    vis_graph graph;
    vis_matrix known;
    uint32_t round;      /* Of its stage, from 0. */
    uint32_t step_limit; /* A search that takes more steps counts as visible. */
    /* The results of the last round of searches, and where each row's share of it lies. */
    const uint32_t *newly_seen;
    const bsp_range *row_newly_seen;
    const search_ends *due;
    const bsp_range *row_due;
} round_state;

typedef struct row_job {
    const round_state *state;
    bsp_range rows;
    uint32_t row; /* The one being worked on. */
    bsp_arena *scratch;
    uint8_t *marks; /* A byte for each cluster; all zero before and after. */
    /* The results, in scratch. */
    deferred_searches deferred;
    bsp_indices lines; /* A count, then that many clusters, each of which sees those after it. */
    uint64_t work;     /* Steps: rays cast, and portals tested by searches. */
} row_job;

static inline void vis_append_counted(bsp_arena *arena, bsp_indices *list, const uint32_t *clusters,
                                      uint32_t count)
{
    uint32_t *const added = BSP_EXTEND(arena, *list, 1 + count);
    added[0] = count;
    memcpy(added + 1, clusters, count * sizeof *clusters);
}

static inline bsp_random vis_job_random(const row_job *job)
{
    return (bsp_random){bsp_hash_mix(bsp_hash_mix(0, job->state->round), job->rows.first)};
}

static inline bool vis_both_see(const round_state *state, vis_pair pair, uint32_t between)
{
    /* If sight is symmetric, a whole search reads just two rows. */
    const bool two_way = state->graph.two_way;
    const bool first = vis_row_has(vis_matrix_row(&state->known, pair.from), between);
    const bool second = vis_row_has(vis_matrix_row(&state->known, two_way ? pair.to : between),
                                    two_way ? between : pair.to);
    return first & second;
}

/* The state of floods from one cluster group toward another, reused for many pairs. */
typedef struct flood_job {
    const vis_graph *graph;
    const bsp_cluster_group *source, *target;
    const uint32_t *sources;       /* The source tree's order of clusters. */
    const uint32_t *target_places; /* By cluster: its place in the target tree's order. */
    uint32_t *visits;              /* By cluster: the last flood to reach it. */
    uint32_t *pending;             /* With space for every cluster, and one more. */
    uint32_t pending_count, floods;
    uint64_t effort; /* Grows by the portals tried. */
} flood_job;

typedef struct bsp_vis_kernel {
    void (*cast_rays)(row_job *job);
    void (*search_frontier)(row_job *job);
    bool (*floods_through)(flood_job *job);
} bsp_vis_kernel;

bsp_vis_kernel bsp_vis_portable_kernel(void);

bsp_vis_kernel bsp_vis_avx2_kernel(void);

#endif
