/* Faces in the order of their depth, less those that cannot be seen. */
#ifndef BSP_QUERY_ORDER_H
#define BSP_QUERY_ORDER_H

#include "query/index.h"

typedef struct bsp_view {
    bsp_vec3 eye;
    bsp_vec3 forward; /* Unless it is zero, what lies wholly behind the eye is culled. */
    bool parallel;    /* The eye is infinitely far back along `forward`. */
    bool near_first;
    const bsp_halfspace *planes; /* What lies wholly outside one of them is culled. */
    uint32_t plane_count;
    const uint8_t *pvs_row; /* What looks into none of its clusters is culled; NULL for no PVS. */
    bool raw; /* Give the level's own indices, and undrawn faces too if they hide others. */
} bsp_view;

/* Writes the numbers of the drawn faces that face the eye and are not culled, until there is no
 * more room, and returns how many. Far to near, no face hides one that comes later. */
uint32_t bsp_order(const bsp_index *index, uint32_t model, const bsp_view *view, uint32_t *faces,
                   uint32_t room);

#endif
