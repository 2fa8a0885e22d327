/* Moves a body as a player moves: along the walls that it meets, and up steps. */
#ifndef BSP_QUERY_SLIDE_H
#define BSP_QUERY_SLIDE_H

#include "query/sweep.h"

/* A brush entity's model, moved to where it now stands. */
typedef struct bsp_obstacle {
    uint32_t model;
    bsp_vec3 origin;
} bsp_obstacle;

/* The world, and the models that block as well. */
typedef struct bsp_surroundings {
    bsp_blockers blockers;
    const bsp_obstacle *obstacles;
    uint32_t obstacle_count;
} bsp_surroundings;

typedef struct bsp_model_touch {
    bsp_touch touch;
    uint32_t model;
} bsp_model_touch;

bsp_model_touch bsp_sweep_all(const bsp_surroundings *around, const bsp_body *body);

typedef struct bsp_slide_result {
    bsp_vec3 centre;
    bsp_vec3 move;         /* What was asked for, less what the surfaces met have taken from it. */
    bsp_model_touch floor; /* What it now stands on. */
    bsp_model_touch wall;  /* The first other thing that was in the way, or that it is stuck in. */
} bsp_slide_result;

bsp_slide_result bsp_slide(const bsp_surroundings *around, const bsp_body *body,
                           double step_height);

#endif
