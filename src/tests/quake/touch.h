/* Whether a box touches a model's brushes, by clipping their sides. It knows nothing of bevels. */
#ifndef BSP_TESTS_QUAKE_TOUCH_H
#define BSP_TESTS_QUAKE_TOUCH_H

#include "common/geometry/box_tree.h"
#include "common/level/level.h"

typedef struct toucher {
    bsp_arena *arena;
    const bsp_scene *scene;
    const bsp_polygon **polygons; /* By surface; NULL for one that stops nothing. */
    bsp_box_tree near;            /* Of the surfaces, in units. A side has its brush's box. */
} toucher;

toucher toucher_of(bsp_arena *arena, const bsp_scene *scene);

bool toucher_touches(const toucher *self, uint32_t model, const bsp_box *box);

#endif
