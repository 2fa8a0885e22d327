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

/* What a round of searches hands to the next. */
typedef struct ledger {
    sightings found;
    postponements postponed; /* In the order of their rows. */
} ledger;

struct bsp_vis {
    bsp_arena *arena;
    bsp_vis_kernel kernel;
    uint32_t workers;
    uint8_t *marks; /* For each worker. */
    round_state state;
    vis_position position;
    ledger last, current;
    bsp_arena *round_arena; /* For the state's index of the last ledger. */
};

/* Records that one room sees another. Returns false if that was known. */
bool bsp_vis_learn(bsp_vis *vis, sighting pair);

void bsp_vis_enter(bsp_vis *vis, ledger *book, const sighting *found, uint32_t found_count,
                   const postponed *searches, uint32_t search_count);

/* Makes the state that rows read agree with the position and the last ledger. */
void bsp_vis_open_round(bsp_vis *vis);

#endif
