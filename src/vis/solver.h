/* The solver's state, for the files that step it and store it. */
#ifndef BSP_VIS_SOLVER_H
#define BSP_VIS_SOLVER_H

#include "vis/kernel.h"
#include "vis/vis.h"

typedef enum vis_stage { STAGE_RAYS, STAGE_SEARCHES, STAGE_DONE } vis_stage;

/* How far the work has come. It is stored as it stands. */
typedef struct vis_position {
    uint64_t rays;   /* Cast in this round. */
    uint64_t gained; /* Pairs that they found. */
    uint32_t stage;
    uint32_t round;
    uint32_t row; /* The next to work on. */
    uint32_t reserved;
} vis_position;

/* What a round of searches found, and what it deferred. */
typedef struct round_results {
    vis_pairs found;
    deferred_searches deferred; /* In the order of their rows. */
} round_results;

struct bsp_vis {
    bsp_arena *arena;
    bsp_vis_kernel kernel;
    uint32_t workers;
    uint8_t *marks; /* For each worker. */
    round_state state;
    vis_position position;
    round_results last, current;
    bsp_arena *round_arena; /* For the state's index of `last`. */
};

/* Records that one cluster sees another. Returns false if that was known. */
bool bsp_vis_mark_visible(bsp_vis *vis, vis_pair pair);

void bsp_vis_add_results(bsp_vis *vis, round_results *results, const vis_pair *found,
                         uint32_t found_count, const deferred_search *searches,
                         uint32_t search_count);

/* Makes the state that rows read agree with the position and with `last`. */
void bsp_vis_open_round(bsp_vis *vis);

#endif
