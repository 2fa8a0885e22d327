/* The checks that quake-play makes of a .bsp, against the level that it came from. */
#ifndef BSP_TESTS_QUAKE_TRIAL_H
#define BSP_TESTS_QUAKE_TRIAL_H

#include "common/base/random.h"
#include "tests/quake/engine.h"

typedef struct trial {
    bsp_arena *arena;
    const bsp_level *level;
    engine game;
    bsp_random random;
    uint32_t samples;
    uint32_t faults;
} trial;

/* Counts a fault, and prints the first few. */
void trial_fault(trial *self, const char *what, bsp_vec3 where);

void trial_check_faces(trial *self);
void trial_check_hulls(trial *self);
void trial_check_sight(trial *self);

#endif
