/* Starts from a rectangle and keeps cutting along whichever edge of the polygon cuts deepest. */
#include "vis/octagon.h"

#include <string.h>

typedef struct outline {
    const bsp_vec3 *corners;
    uint32_t count;
} outline;

static bsp_vec3 edge_of(outline shape, uint32_t i)
{
    return bsp_vec3_sub(shape.corners[bsp_ring_next(i, shape.count)], shape.corners[i]);
}

static double reach_along(outline shape, bsp_vec3 direction)
{
    double reach = -HUGE_VAL;
    for (uint32_t i = 0; i < shape.count; i++)
        reach = BSP_MAX(reach, bsp_vec3_dot(shape.corners[i], direction));
    return reach;
}

static bsp_vec3 longest_edge(outline shape)
{
    bsp_vec3 longest = edge_of(shape, 0);
    for (uint32_t i = 1; i < shape.count; i++) {
        const bsp_vec3 edge = edge_of(shape, i);
        if (bsp_vec3_dot(edge, edge) > bsp_vec3_dot(longest, longest))
            longest = edge;
    }
    return longest;
}

static void rectangle_around(outline shape, bsp_vec3 normal, bsp_vec3 rectangle[4])
{
    bsp_vec3 sides[4] = {bsp_vec3_unit(longest_edge(shape))};
    for (int i = 1; i < 4; i++)
        sides[i] = i == 1 ? bsp_vec3_cross(normal, sides[0]) : bsp_vec3_scale(sides[i - 2], -1);
    const bsp_vec3 origin = shape.corners[0];
    for (int i = 0; i < 4; i++) {
        rectangle[i] = origin;
        for (int j = i; j <= i + 1; j++) {
            const bsp_vec3 side = sides[j % 4];
            const double reach = reach_along(shape, side) - bsp_vec3_dot(origin, side);
            rectangle[i] = bsp_vec3_add(rectangle[i], bsp_vec3_scale(side, reach));
        }
    }
}

/* The outward direction of the edge beyond which `hull` reaches farthest. */
static bsp_vec3 deepest_cut(outline shape, bsp_vec3 normal, outline hull)
{
    bsp_vec3 best = bsp_vec3_of(0, 0, 0);
    double best_depth = 0;
    for (uint32_t i = 0; i < shape.count; i++) {
        const bsp_vec3 outward = bsp_vec3_unit(bsp_vec3_cross(edge_of(shape, i), normal));
        const double depth = reach_along(hull, outward) - bsp_vec3_dot(shape.corners[i], outward);
        if (depth > best_depth) {
            best = outward;
            best_depth = depth;
        }
    }
    return best;
}

/* `rest` has room for twice the corners of `hull`. */
static uint32_t cut_beyond(outline hull, bsp_vec3 outward, double limit, bsp_vec3 *rest)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < hull.count; i++) {
        const bsp_vec3 from = hull.corners[i];
        const bsp_vec3 to = hull.corners[bsp_ring_next(i, hull.count)];
        const double start = bsp_vec3_dot(from, outward) - limit;
        const double end = bsp_vec3_dot(to, outward) - limit;
        if (start <= 0)
            rest[count++] = from;
        if ((start < 0 && end > 0) || (start > 0 && end < 0))
            rest[count++] = bsp_vec3_lerp(from, to, start / (start - end));
    }
    return count;
}

uint32_t bsp_octagon_around(const bsp_vec3 *corners, uint32_t count, bsp_vec3 normal,
                            bsp_vec3 octagon[BSP_OCTAGON_CORNERS])
{
    enum { MOST_CUTS = 2 * BSP_OCTAGON_CORNERS };
    const outline shape = {corners, count};
    outline hull = {octagon, 4};
    rectangle_around(shape, normal, octagon);
    for (int i = 0; i < MOST_CUTS; i++) {
        /* Cutting at the farthest corner, not at the edge, is safe even if the edge is so short
         * that its direction is noise. */
        const bsp_vec3 outward = deepest_cut(shape, normal, hull);
        bsp_vec3 rest[2 * BSP_OCTAGON_CORNERS];
        const uint32_t left = cut_beyond(hull, outward, reach_along(shape, outward), rest);
        if (left < 3 || left > BSP_OCTAGON_CORNERS)
            break;
        memcpy(octagon, rest, left * sizeof *rest);
        hull.count = left;
    }
    return hull.count;
}
