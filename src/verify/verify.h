/* Proves a level right against its own scene, with no tolerance but those the file records.
 * The promises are in the MEANING section of bspz(5); the method is in bsp-verify(1). */
#ifndef BSP_VERIFY_VERIFY_H
#define BSP_VERIFY_VERIFY_H

#include "common/level/level.h"

/* The kinds of promise that a level can break. */
typedef enum bsp_check {
    BSP_CHECK_SCENE,
    BSP_CHECK_VERTICES,
    BSP_CHECK_FACES,
    BSP_CHECK_JUNCTIONS,
    BSP_CHECK_CELLS,
    BSP_CHECK_LEAF_FACES,
    BSP_CHECK_BOUNDS,
    BSP_CHECK_SECTORS,
    BSP_CHECK_CONTENTS,
    BSP_CHECK_SURFACE,
    BSP_CHECK_FILL,
    BSP_CHECK_CLUSTERS,
    BSP_CHECK_PORTALS,
    BSP_CHECK_SIGHT,
    BSP_CHECK_COUNT
} bsp_check;

const char *bsp_check_name(bsp_check check);

typedef struct bsp_fault {
    bsp_check check;
    bsp_place place; /* In the level's source. */
    bool located;
    bsp_vec3 at; /* In the source's units, if located. */
    const char *message;
} bsp_fault;

enum { BSP_MOST_FAULTS_DESCRIBED = 5 }; /* For each check. The rest are only counted. */

typedef struct bsp_verdict {
    uint64_t total;
    uint64_t counts[BSP_CHECK_COUNT];
    BSP_ARRAY(bsp_fault) faults; /* In the order found, which no number of workers changes. */
} bsp_verdict;

/* The level must be sound, as one from bsp_level_load is; its geometry may be anything. The verdict
 * lives in the arena and borrows from the level. */
bsp_verdict bsp_verify_sampling(bsp_arena *arena, const bsp_level *level, uint32_t workers,
                                uint32_t sight_lines);

enum { BSP_DEFAULT_SIGHT_LINES = 100000 }; /* With which to test a PVS, if there is one. */

static inline bsp_verdict bsp_verify(bsp_arena *arena, const bsp_level *level, uint32_t workers)
{
    return bsp_verify_sampling(arena, level, workers, BSP_DEFAULT_SIGHT_LINES);
}

#endif
