/* Stabbing: finding a line that passes through every portal of a chain.
 *
 * This is the relaxation method for linear inequalities (Motzkin and Schoenberg, 1954): whenever
 * the line misses a portal, it is moved across the edge that it missed. It may give up, which only
 * leaves more pairs to the searches. */
#ifndef BSP_VIS_KERNEL_STAB_INC
#define BSP_VIS_KERNEL_STAB_INC

#include "vis/kernel/rays.inc"

/* Coordinates about a first guess at the line. x and y are distances from it, and z runs along it
 * from 0 to 1. */
typedef struct line_axes {
    vis_plane x, y, z;
} line_axes;

/* A line in such coordinates, by where it lies at z = 0 and at z = 1. */
typedef struct line_offsets {
    float x[2], y[2];
} line_offsets;

KERNEL_INLINE float squared_length(vis_plane plane)
{
    return plane.x * plane.x + plane.y * plane.y + plane.z * plane.z;
}

KERNEL_INLINE vis_plane plane_divided(vis_plane plane, float by)
{
    return (vis_plane){plane.x / by, plane.y / by, plane.z / by, plane.offset / by};
}

KERNEL_INLINE line_axes axes_about(const point ends[2])
{
    const ray guess = ray_through(ends[0], ends[1]);
    const vis_plane along = plane_through(ends[0], guess.along.x, guess.along.y, guess.along.z);
    return (line_axes){plane_divided(guess.across, sqrtf(squared_length(guess.across))),
                       plane_divided(guess.up, sqrtf(squared_length(guess.up))),
                       plane_divided(along, squared_length(along))};
}

/* Returns false, and does nothing, if the line already passes through the portal. */
KERNEL_INLINE bool move_into_portal(line_offsets *line, const line_axes *axes,
                                    const vis_portal *portal)
{
    const lanes z = heights_over(&portal->shape, axes->z);
    const lanes x = heights_over(&portal->shape, axes->x) - (line->x[0] * (1 - z) + line->x[1] * z);
    const lanes y = heights_over(&portal->shape, axes->y) - (line->y[0] * (1 - z) + line->y[1] * z);
    const lane_ints next = next_corners(portal->corner_count);
    const lanes turns = x * lanes_pick(y, next) - y * lanes_pick(x, next);
    const uint32_t missed = ALL_LANES ^ lanes_above(turns, lanes_of(0));
    if (!missed)
        return false;

    const int32_t from = __builtin_ctz(missed);
    const int32_t to = next[from];
    const float edge_x = x[to] - x[from];
    const float edge_y = y[to] - y[from];
    const float squared = BSP_MAX(edge_x * edge_x + edge_y * edge_y, VIS_ROUNDING * VIS_ROUNDING);
    const float nearest = -(x[from] * edge_x + y[from] * edge_y) / squared;
    const float at = z[from] + (z[to] - z[from]) * BSP_MIN(BSP_MAX(nearest, 0), 1);

    /* Going half as far again as needed converges sooner than stopping at the edge. Of all moves
     * that go so far, this one shifts the line's ends the least. */
    const float widths = -1.5f * turns[from] / squared + 4 * VIS_ROUNDING / sqrtf(squared);
    const float shares[2] = {1 - at, at};
    const float step = widths / (shares[0] * shares[0] + shares[1] * shares[1]);
    for (int end = 0; end < 2; end++) {
        line->x[end] -= edge_y * step * shares[end];
        line->y[end] += edge_x * step * shares[end];
    }
    return true;
}

/* Moves the line between two points until it leaves by each of the portals, which may be in any
 * order. Returns false if a few moves do not get there. */
static bool stab_portals(const vis_portal *const *portals, uint32_t count, point ends[2])
{
    enum { MOST_MOVES = 16 };
    const line_axes axes = axes_about(ends);
    line_offsets line = {{0}, {0}};
    for (uint32_t i = 0, passed = 0, moves = 0; passed < count; i = bsp_ring_next(i, count)) {
        passed = move_into_portal(&line, &axes, portals[i]) ? 0 : passed + 1;
        if (passed == 0 && ++moves > MOST_MOVES)
            return false;
    }
    for (int end = 0; end < 2; end++) {
        ends[end].x += axes.x.x * line.x[end] + axes.y.x * line.y[end];
        ends[end].y += axes.x.y * line.x[end] + axes.y.y * line.y[end];
        ends[end].z += axes.x.z * line.x[end] + axes.y.z * line.y[end];
    }
    return true;
}

#endif
