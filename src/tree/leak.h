/* The way out of a map that leaks. */
#ifndef BSP_TREE_LEAK_H
#define BSP_TREE_LEAK_H

#include "tree/flood.h"

/* Points are in steps. */
typedef struct bsp_leak {
    uint32_t entity;          /* The seed nearest to the outside. */
    BSP_ARRAY(bsp_vec3) path; /* From it to the frame, through open space. */
    bsp_vec3 gap;             /* The likeliest place of the hole. */
} bsp_leak;

/* For a flood that reached the frame. The path avoids the openings that the flood did. */
bsp_leak bsp_trace_leak(const bsp_flood *flood, bsp_arena *arena);

#endif
