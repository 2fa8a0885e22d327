/* Collision of a sphere at rest, and the face nearest to a point. */
#ifndef BSP_QUERY_COLLIDE_H
#define BSP_QUERY_COLLIDE_H

#include "query/contact.h"

typedef struct bsp_nearest {
    const bsp_trace_face *trace_face; /* NULL if there is none. */
    bsp_gap gap;
} bsp_nearest;

/* The nearest face within the radius that bounds the contents of the mask. Of faces that are as
 * near, such as those that share an edge, it is the one that looks most directly at `viewer`. */
bsp_nearest bsp_nearest_face(const bsp_index *index, uint32_t model, const bsp_vec3 *point,
                             double radius, bsp_mask mask, const bsp_vec3 *viewer);

typedef struct bsp_collision {
    double depth; /* Going this far along the normal clears the face. */
    bsp_vec3 normal;
    uint32_t face; /* Its number, or BSP_NONE. */
    bsp_mask contents;
} bsp_collision;

/* Whether the sphere overlaps the contents of the mask by more than the index's skin. */
bool bsp_collide(const bsp_index *index, uint32_t model, const bsp_vec3 *centre, double radius,
                 bsp_mask mask, bsp_collision *collision);

#endif
