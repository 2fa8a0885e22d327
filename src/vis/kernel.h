/* The work on one row of the matrix. It is written once, in the headers that rays.h and frontier.h
 * include, and compiled for each instruction set. */
#ifndef BSP_VIS_KERNEL_H
#define BSP_VIS_KERNEL_H

#include "vis/cluster_tree.h"

/* Bit b of row a is set once a is known to see b. */
typedef struct sight_matrix {
    uint64_t *words;
    uint32_t row_words;
    bsp_range *spans; /* By row, the words outside which it is zero. */
} sight_matrix;

enum { WORD_BITS = 64 };

static inline const uint64_t *matrix_row(const sight_matrix *matrix, uint32_t row)
{
    return matrix->words + (size_t)row * matrix->row_words;
}

static inline bool row_has(const uint64_t *row, uint32_t column)
{
    return row[column / WORD_BITS] >> column % WORD_BITS & 1;
}

typedef struct sighting {
    uint32_t from, to;
} sighting;

/* A search that failed, and is to be run again if both its ends turn out to see `room`. */
typedef struct postponed {
    uint32_t doors[2]; /* Out of the cluster that looks, and out of the one that is looked for. */
    uint32_t room;
} postponed;

typedef BSP_ARRAY(sighting) sightings;
typedef BSP_ARRAY(postponed) postponements;

typedef struct vis_effort {
    uint32_t step_limit;        /* A search that takes more steps counts as a sighting. */
    uint32_t rays_worth_a_pair; /* Once it takes more, searches find pairs more cheaply. */
} vis_effort;

/* What all rows read during a round. Nothing in it changes while they run. */
typedef struct round_state {
    bsp_vis_layout maze;
    sight_matrix known;
    uint32_t round; /* Of its stage, from 0. */
    vis_effort effort;
    /* What the last round of searches left, and where each row's share of it lies. */
    const sighting *news;
    const bsp_range *row_news;
    const postponed *waiting;
    const bsp_range *row_waiting;
} round_state;

typedef struct row_job {
    const round_state *state;
    uint32_t row;
    bsp_arena *scratch;
    uint8_t *marks; /* A byte for each room; all zero before and after. */
    /* The results, in scratch. */
    sightings found;
    postponements postponed;
    uint32_t rays;
} row_job;

/* Floods from one flock toward another, one pair after the next. */
typedef struct flood_job {
    const bsp_vis_layout *maze;
    const uint32_t *beyond; /* By door: where it leads, which is quicker read here. */
    const bsp_cluster_group *source, *target;
    const uint32_t *sources;       /* The order of the sources' flocks. */
    const uint32_t *target_places; /* By room: where it is in that of the targets'. */
    uint32_t *visits;              /* By room: the last flood to reach it. */
    uint32_t *pending;             /* With space for every room, and one more. */
    uint32_t pending_count, floods;
    uint64_t effort; /* Grows by the doors tried. */
} flood_job;

typedef struct bsp_vis_kernel {
    void (*cast_rays)(row_job *job);
    void (*search_frontier)(row_job *job);
    bool (*floods_through)(flood_job *job);
} bsp_vis_kernel;

bsp_vis_kernel bsp_vis_portable_kernel(void);

#ifdef __x86_64__
bsp_vis_kernel bsp_vis_avx2_kernel(void);
#endif

#endif
