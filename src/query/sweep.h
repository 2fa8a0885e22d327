/* Traces for a game: they also meet clip brushes, can pass over an object, and free a box that
 * rounding has left slightly inside a surface. */
#ifndef BSP_QUERY_SWEEP_H
#define BSP_QUERY_SWEEP_H

#include "query/clip_brushes.h"
#include "query/trace.h"

/* A box may start this share of its least half size inside a surface, and still move. */
#define BSP_SINK_SHARE 0x1p-6

/* What a body can run into. */
typedef struct bsp_blockers {
    const bsp_index *index;
    const bsp_clip_brushes *clips; /* Of static objects, and of those that edits move. */
    uint32_t clip_count;
    bsp_mask mask;
    uint32_t passed; /* An object that does not block, with all below it; or BSP_NONE. */
} bsp_blockers;

typedef struct bsp_touch {
    bool found;
    bsp_hit hit;
    double depth;    /* From bsp_overlap only: going this far along the normal clears the face. */
    uint32_t object; /* Or BSP_NONE. */
} bsp_touch;

#define BSP_NO_TOUCH ((bsp_touch){.hit = {.fraction = 1, .face = BSP_NONE}, .object = BSP_NONE})

/* Where the body first runs into something. */
bsp_touch bsp_sweep(const bsp_blockers *blockers, uint32_t model, const bsp_body *body);

/* What the body is deepest in at its start. */
bsp_touch bsp_overlap(const bsp_blockers *blockers, uint32_t model, const bsp_body *body);

/* Whether a touch of a moving body comes before another. */
bool bsp_touch_is_sooner(const bsp_touch *touch, const bsp_touch *other, bsp_vec3 move);

#endif
