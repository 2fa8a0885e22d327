/* A .bsp as an engine sees it: walked in floats with the engine's epsilon. */
#ifndef BSP_TESTS_QUAKE_ENGINE_H
#define BSP_TESTS_QUAKE_ENGINE_H

#include "targets/quake/tables.h"

typedef struct engine {
    bsp_arena *arena;
    bsp_quake_file file;
} engine;

typedef struct engine_trace {
    bool hit;
    bool in_solid; /* Some of the way before the end. */
    bsp_vec3 end;
    bsp_vec3 normal; /* Of the plane that was hit, toward the start. */
    double distance;
} engine_trace;

bsp_quake_edge engine_surfedge(const engine *self, uint32_t surfedge);
int32_t engine_head(const engine *self, uint32_t model, int hull);

/* The negative number at which a point comes out of a hull: for hull 0, -1 - leaf. */
int32_t engine_descend(const engine *self, int hull, int32_t node, bsp_vec3 point);

bool engine_is_solid(const engine *self, int hull, int32_t node, bsp_vec3 point);
engine_trace engine_move(const engine *self, int hull, int32_t head, bsp_vec3 from, bsp_vec3 to);
bool engine_leaf_sees(const engine *self, uint32_t viewer, uint32_t leaf);

#endif
