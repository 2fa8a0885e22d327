/* The solver's state, for the files that step it and store it. */
#ifndef BSP_VIS_SOLVER_H
#define BSP_VIS_SOLVER_H

#include "vis/kernel.h"
#include "vis/vis.h"

typedef enum vis_stage { STAGE_RAYS, STAGE_SEARCHES, STAGE_DONE } vis_stage;

/* How far the work has come. It is stored as it stands. */
typedef struct vis_position {
    uint64_t work;   /* Rays cast in this round, or steps searched in all. */
    uint64_t gained; /* Pairs that this round of rays found. */
    uint64_t pairs;  /* Known so far. A symmetric pair counts once. */
    uint32_t stage;
    uint32_t round;
    uint32_t row; /* The next to work on. */
    uint32_t over_budget;
} vis_position;

struct bsp_vis {
    bsp_arena *arena;
    bsp_vis_kernel kernel;
    bool fast, thorough;
    uint32_t workers;
    uint8_t *marks; /* For each worker. */
    round_state state;
    vis_position position;
    vis_pairs found;     /* By this round's searches. */
    vis_pairs new_pairs; /* By the last round's. */
    deferred_searches deferred;
    bool *is_reviewed;      /* By row: it has not changed since `deferred` was looked through. */
    search_list due;        /* To be run again in this round. */
    bsp_arena *round_arena; /* For the state's index of `new_pairs` and `due`. */
};

/* Records that one cluster sees another. */
void bsp_vis_mark_visible(bsp_vis *vis, vis_pair pair);

/* Makes the state that rows read agree with the position and with the lists. */
void bsp_vis_open_round(bsp_vis *vis);

#endif
