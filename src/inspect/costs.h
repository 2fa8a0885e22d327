/* Where the world's nodes go: the brushes and the places that a mapper should simplify first.
 *
 * A node is charged to the first face that lies in its plane and its cell. One without such a face,
 * a hint for example, is charged to nothing. */
#ifndef BSP_INSPECT_COSTS_H
#define BSP_INSPECT_COSTS_H

#include "common/level/level.h"

typedef struct bsp_source_cost {
    uint32_t nodes;
    const char *what; /* A brush, or an object of polygons. */
    bsp_place place;
} bsp_source_cost;

typedef struct bsp_area_cost {
    uint32_t nodes;
    bsp_box box; /* A cube, in the source's units. */
} bsp_area_cost;

/* Costliest first. */
typedef struct bsp_costs {
    BSP_ARRAY(bsp_source_cost) sources;
    BSP_ARRAY(bsp_area_cost) areas;
} bsp_costs;

/* Lists up to `most` of each. */
bsp_costs bsp_costs_find(bsp_arena *arena, const bsp_level *level, uint32_t most);

/* By surface: the nodes that its brush, or its object if it is a polygon, is charged with. */
const uint32_t *bsp_nodes_charged(bsp_arena *arena, const bsp_level *level);

#endif
