/* The one way to use threads: a loop whose iterations may run side by side.
 *
 * Which worker runs which iteration varies from run to run. For repeatable output, let each
 * iteration write to a slot of its own, and gather the slots in order afterwards. */
#ifndef BSP_BASE_PARALLEL_H
#define BSP_BASE_PARALLEL_H

#include "common/base/arena.h"

enum { BSP_MOST_WORKERS = 1024 };

typedef struct bsp_worker {
    uint32_t number;    /* Below bsp_worker_count(workers); 0 is the calling thread. */
    bsp_arena *keep;    /* Lasts as long as the arena given to the loop. */
    bsp_arena *scratch; /* Emptied after each iteration. */
} bsp_worker;

typedef void bsp_task(void *context, uint32_t index, const bsp_worker *worker);

/* Resolves 0 to the number of cores. */
uint32_t bsp_worker_count(uint32_t workers);

/* Runs task for each index below count, starting them in rising order. A task allocates only from
 * its worker's arenas. If one runs out of memory, so does `arena`, once all have stopped. */
void bsp_parallel_for(bsp_arena *arena, uint32_t workers, uint32_t count, bsp_task *task,
                      void *context);

#endif
