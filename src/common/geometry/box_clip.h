/* Cutting a box by a plane, to follow a tree's cells roughly. */
#ifndef BSP_GEOMETRY_BOX_CLIP_H
#define BSP_GEOMETRY_BOX_CLIP_H

#include "common/geometry/vec3.h"

/* The corner of the box that lies farthest along a direction. */
static inline bsp_vec3 bsp_box_foremost(const bsp_box *box, bsp_vec3 direction)
{
    bsp_vec3 foremost;
    for (int axis = 0; axis < 3; axis++)
        foremost.v[axis] = direction.v[axis] > 0 ? box->max.v[axis] : box->min.v[axis];
    return foremost;
}

/* A box around the points of a box where normal . p >= offset; around its foremost corner, edge or
 * side if there are none. */
static inline bsp_box bsp_box_in_front(const bsp_box *box, bsp_vec3 normal, double offset)
{
    const bsp_vec3 foremost = bsp_box_foremost(box, normal);
    const double height = fmax(bsp_vec3_dot(normal, foremost) - offset, 0);
    bsp_box part = *box;
    for (int axis = 0; axis < 3; axis++) {
        if (normal.v[axis] > 0)
            part.min.v[axis] = fmax(box->min.v[axis], foremost.v[axis] - height / normal.v[axis]);
        else if (normal.v[axis] < 0)
            part.max.v[axis] = fmin(box->max.v[axis], foremost.v[axis] - height / normal.v[axis]);
    }
    return part;
}

#endif
