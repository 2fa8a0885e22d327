/* Where a moving ray, sphere or box first meets a model. */
#ifndef BSP_QUERY_TRACE_H
#define BSP_QUERY_TRACE_H

#include "query/contact.h"

typedef struct bsp_hit {
    double fraction; /* 1 if nothing is hit. */
    bsp_vec3 normal;
    uint32_t face; /* Its number, or BSP_NONE. */
    bsp_mask contents;
    bool stuck; /* The body starts in what it hit, and the normal points the way out. */
} bsp_hit;

/* A body thinner than twice the skin counts as a ray. */
static inline bool bsp_is_box(const bsp_index *index, const bsp_body *body)
{
    const double least = 2 * index->skin;
    return body->half_size.x >= least || body->half_size.y >= least || body->half_size.z >= least;
}

static inline bool bsp_is_ray(const bsp_index *index, const bsp_body *body)
{
    return !bsp_is_box(index, body) && body->radius < 2 * index->skin;
}

/* Makes a flat box twice the skin thick. */
static inline bsp_body bsp_thickened(const bsp_index *index, bsp_body body)
{
    if (bsp_is_box(index, &body))
        for (int axis = 0; axis < 3; axis++)
            body.half_size.v[axis] = BSP_MAX(body.half_size.v[axis], 2 * index->skin);
    return body;
}

/* Whether the body runs into the contents of the mask, and where it first does. */
bool bsp_trace(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
               bsp_hit *hit);

/* The verdict of bsp_trace for a ray, sooner. */
bool bsp_ray_is_blocked(const bsp_index *index, uint32_t model, const bsp_body *ray, bsp_mask mask);

/* The first contact of a body with the faces that have been tried, which lie in one array. */
typedef struct bsp_face_sweep {
    const bsp_index *index;
    const bsp_body *body;
    bsp_mask mask;
    bsp_contact_test *meets;
    bsp_contact first;                /* At the start, only its fraction: how far to look. */
    const bsp_trace_face *trace_face; /* NULL while there is no contact. */
} bsp_face_sweep;

void bsp_face_sweep_try(bsp_face_sweep *self, const bsp_trace_face *trace_face);

static inline bsp_hit bsp_face_sweep_hit(const bsp_face_sweep *self)
{
    return (bsp_hit){self->first.fraction, self->first.normal, self->trace_face->number,
                     self->trace_face->contents, self->first.stuck};
}

#endif
