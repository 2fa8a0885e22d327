/* Which points lie in solid, where no sample or lamp may be. */
#ifndef BSP_LIGHT_SOLIDS_H
#define BSP_LIGHT_SOLIDS_H

#include "light/job.h"

/* A point this near a solid counts as in it. */
#define LIGHT_SOLID_MARGIN 0.1f

enum { LIGHT_OPEN = -1, LIGHT_SOLID = -2 };

typedef struct light_solid_node {
    quad normal;
    float distance;
    int32_t children[2]; /* A later node, LIGHT_OPEN or LIGHT_SOLID. */
} light_solid_node;

/* The trees of some models, less the nodes that make no difference within a box. */
typedef struct light_solids {
    BSP_ARRAY(light_solid_node) nodes;
    BSP_ARRAY(int32_t) roots; /* None is LIGHT_OPEN. */
    bsp_indices leaves;       /* The world's that touch the box. */
} light_solids;

bsp_status light_prepare_solids(light_job *job, bsp_error *err);

/* The solids that matter to a face of some model: its own, the world, and those that cast shadows
 * on its channels. */
light_solids light_solids_near(bsp_arena *arena, const light_job *job, const light_box *box,
                               uint32_t model, uint32_t channels);

/* Moves a point that is in the world's solid by `step` along some axis, if that frees it. Returns
 * whether it is then free. */
bool light_nudge(bsp_arena *scratch, const light_job *job, quad *point, float step);

#endif
