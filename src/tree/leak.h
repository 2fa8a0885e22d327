/* The leak trail: a path from an entity to the outside, and where the hole is. */
#ifndef BSP_TREE_LEAK_H
#define BSP_TREE_LEAK_H

#include "tree/flood.h"

typedef enum bsp_leak_cause {
    BSP_LEAK_GAP,
    BSP_LEAK_STRAY_ENTITY, /* It stands out in the void. */
    BSP_LEAK_EITHER        /* It has walls around it, but is not in the sealed space of a player. */
} bsp_leak_cause;

/* Points are in steps. */
typedef struct bsp_leak {
    bsp_leak_cause cause;
    uint32_t entity;          /* The seed nearest to the outside. */
    BSP_ARRAY(bsp_vec3) path; /* From it to the frame, through open space. */
    bsp_vec3 gap;             /* The likeliest place of the hole. */
} bsp_leak;

/* For a flood that reached the frame. The path avoids the portals that the flood did. */
bsp_leak bsp_trace_leak(const bsp_flood *flood, bsp_arena *arena);

#endif
