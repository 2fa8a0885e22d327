/* What a box collides with, and the brushes that its centre collides with instead.
 *
 * Pushing a brush's sides out by the box is not enough: the shape would have spikes. It also
 * needs the bevels, which are the box's own sides and the planes that hold one edge of each. */
#ifndef BSP_QUAKE_OBSTACLES_H
#define BSP_QUAKE_OBSTACLES_H

#include "common/level/level.h"

typedef struct bsp_obstacle_side {
    bsp_equation equation;
    bool hidden; /* However it is grown, nothing of it will show. */
} bsp_obstacle_side;

/* A brush or a polygon, with its bevels. */
typedef struct bsp_obstacle {
    bsp_range sides;
    uint32_t model;
} bsp_obstacle;

typedef struct bsp_obstacles {
    double step; /* The level's, or coarser if the grown brushes would not fit its grid. */
    uint32_t model_count;
    BSP_ARRAY(bsp_obstacle) list;
    BSP_ARRAY(bsp_obstacle_side) sides;
    bsp_box *model_boxes; /* In units. */
} bsp_obstacles;

/* For a level with a solid tree, and boxes that reach no farther than `reach` from their origin. */
bsp_obstacles bsp_obstacles_of(bsp_arena *arena, const bsp_level *level, double reach);

/* The scene that bsp_build_hulls wants. The box is in units, about its origin. */
bsp_scene bsp_obstacles_grown(bsp_arena *arena, const bsp_obstacles *obstacles, const bsp_box *box);

#endif
