/* A face's simplified outline, to tell quickly which points of its plane are on it: up to eight of
 * its corners, in floats, as seen along the axis nearest to its normal. */
#ifndef BSP_QUERY_OUTLINE_2D_H
#define BSP_QUERY_OUTLINE_2D_H

#include "common/geometry/vec3.h"

enum { BSP_OUTLINE_2D_CORNERS = 8 };

/* As a share of the size of its coordinates, more than an outline can be out by. */
#define BSP_OUTLINE_2D_BLUR 0x1p-20f

typedef struct bsp_outline_2d {
    uint8_t u_axis, v_axis;
    bool is_whole; /* It leaves out no corner that matters. */
    /* Counter-clockwise. Spare entries repeat the corners from the first on. */
    float u[BSP_OUTLINE_2D_CORNERS + 1], v[BSP_OUTLINE_2D_CORNERS + 1];
} bsp_outline_2d;

/* Of a convex polygon whose points go counter-clockwise about the normal. */
bsp_outline_2d bsp_outline_2d_of(const bsp_vec3 *points, uint32_t count, bsp_vec3 normal);

#endif
