/* Proves a level right against its own scene, with no tolerance but those the file records.
 * The promises are in "Meaning" in bspz(5); the method is in bsp-verify(1). */
#ifndef BSP_VERIFY_VERIFY_H
#define BSP_VERIFY_VERIFY_H

#include "common/level/level.h"
#include "verify/verdict.h"

/* The level must be valid, as one from bsp_level_load is; its geometry may be anything. The verdict
 * lives in the arena and borrows from the level. */
bsp_verdict bsp_verify_sampling(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                                uint32_t sight_lines);

static inline bsp_verdict bsp_verify(bsp_arena *arena, const bsp_level *level, uint32_t workers)
{
    return bsp_verify_sampling(arena, level, workers, BSP_DEFAULT_SIGHT_LINES);
}

#endif
