/* Distance and contact tests of a ray, a sphere or a box against one face. Both sides of the face
 * count. */
#ifndef BSP_QUERY_CONTACT_H
#define BSP_QUERY_CONTACT_H

#include "query/index.h"

typedef struct bsp_gap {
    double distance;
    bsp_vec3 normal; /* From the nearest point of the face toward the given one. */
} bsp_gap;

bsp_gap bsp_trace_face_gap(const bsp_trace_face *trace_face, bsp_vec3 point);

typedef struct bsp_contact {
    double fraction;
    bsp_vec3 normal;
    bool stuck; /* The body overlaps the face from the start. */
} bsp_contact;

/* Whether the body runs into the face, and if so where it first touches it. A body that would sink
 * in by less than the index's skin does not, so that one at rest on a floor slides over its seams.
 * Each size of a sphere or a box must exceed the skin. A ray meets only sheets. */
typedef bool bsp_contact_test(const bsp_index *index, const bsp_trace_face *trace_face,
                              const bsp_body *body, bsp_contact *contact);

bsp_contact_test bsp_ray_meets, bsp_sphere_meets, bsp_box_meets;

typedef struct bsp_penetration {
    double depth; /* Negative if they are apart. */
    bsp_vec3 normal;
} bsp_penetration;

/* The shortest move that takes a box at its start out of a face. */
bsp_penetration bsp_box_penetration(const bsp_index *index, const bsp_trace_face *trace_face,
                                    const bsp_body *body);

#endif
