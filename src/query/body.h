/* The ray, sphere or box that a trace moves. */
#ifndef BSP_QUERY_BODY_H
#define BSP_QUERY_BODY_H

#include "query/halfspace.h"

/* A ray, a sphere or an axis-aligned box, whose centre goes from `from` to `from + move`. */
typedef struct bsp_body {
    bsp_vec3 from, move;
    double radius;      /* Zero unless it is a sphere. */
    bsp_vec3 half_size; /* Zero unless it is a box. */
} bsp_body;

static inline bsp_body bsp_ray_between(bsp_vec3 from, bsp_vec3 to)
{
    return (bsp_body){.from = from, .move = bsp_vec3_sub(to, from)};
}

/* How far the body extends from its centre along a unit vector. */
static inline double bsp_body_reach(const bsp_body *body, bsp_vec3 along)
{
    return body->radius + bsp_box_reach(body->half_size, along);
}

static inline bsp_vec3 bsp_body_at(const bsp_body *body, double fraction)
{
    return bsp_vec3_add(body->from, bsp_vec3_scale(body->move, fraction));
}

#endif
