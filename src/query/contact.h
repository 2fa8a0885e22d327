/* One body against one face. Both sides of the face count. */
#ifndef BSP_CONTACT_H
#define BSP_CONTACT_H

#include "query/index.h"

typedef struct bsp_gap {
    double distance;
    bsp_vec3 normal; /* From the nearest point of the face toward the given one. */
} bsp_gap;

bsp_gap bsp_facet_gap(const bsp_facet *facet, bsp_vec3 point);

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

typedef struct bsp_contact {
    double fraction;
    bsp_vec3 normal;
    bool stuck; /* The body overlaps the face from the start. */
} bsp_contact;

/* Whether the body runs into the face, and if so where it first touches it. A body that would sink
 * in by less than the index's skin does not, so that one at rest on a floor slides over its seams.
 * Each size of a sphere or a box must exceed the skin. A ray meets only sheets. */
typedef bool bsp_contact_test(const bsp_index *index, const bsp_facet *facet, const bsp_body *body,
                              bsp_contact *contact);

bsp_contact_test bsp_ray_meets, bsp_sphere_meets, bsp_box_meets;

#endif
