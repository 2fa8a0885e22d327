#include "tests/unit/query/brute.h"

#include "render/view_polygon.h"

/* A point of the plane lies in a convex face if the triangles that join it to the edges all turn
 * one way. Slivers are left to the edges. */
static bool encloses(const bsp_trace_face *trace_face, bsp_vec3 point)
{
    double clockwise = 0;
    double whole = 0;
    for (uint32_t i = 0; i < trace_face->count; i++) {
        const bsp_vec3 a = bsp_vec3_sub(trace_face->points[i], point);
        const bsp_vec3 b =
            bsp_vec3_sub(trace_face->points[bsp_ring_next(i, trace_face->count)], point);
        const double area = bsp_vec3_dot(bsp_vec3_cross(a, b), trace_face->plane.normal);
        clockwise -= fmin(area, 0);
        whole += area;
    }
    return clockwise < 1e-12 * whole;
}

double brute_crossing(const bsp_trace_face *trace_face, bsp_vec3 from, bsp_vec3 move)
{
    const double fraction =
        -bsp_height(&trace_face->plane, from) / bsp_vec3_dot(trace_face->plane.normal, move);
    return fraction >= 0 && encloses(trace_face, bsp_vec3_add(from, bsp_vec3_scale(move, fraction)))
               ? fraction
               : HUGE_VAL;
}

double brute_distance(const bsp_trace_face *trace_face, bsp_vec3 point)
{
    const double height = bsp_height(&trace_face->plane, point);
    if (encloses(trace_face, bsp_vec3_sub(point, bsp_vec3_scale(trace_face->plane.normal, height))))
        return fabs(height);
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < trace_face->count; i++) {
        const bsp_vec3 a = bsp_vec3_sub(trace_face->points[i], point);
        const bsp_vec3 b =
            bsp_vec3_sub(trace_face->points[bsp_ring_next(i, trace_face->count)], point);
        const bsp_vec3 along = bsp_vec3_unit(bsp_vec3_sub(b, a));
        const bool abreast = bsp_vec3_dot(a, along) < 0 && bsp_vec3_dot(b, along) > 0;
        least = fmin(least, bsp_vec3_length(abreast ? bsp_vec3_cross(a, along) : a));
    }
    return least;
}

/* The distance to a convex face is convex along a line, so its least is found by narrowing. */
static double least_distance(const bsp_trace_face *trace_face, const bsp_body *body, double start,
                             double end)
{
    for (int i = 0; i < 60 && start < end; i++) {
        const double third = (end - start) / 3;
        if (brute_distance(trace_face, bsp_body_at(body, start + third)) <
            brute_distance(trace_face, bsp_body_at(body, end - third)))
            end -= third;
        else
            start += third;
    }
    return brute_distance(trace_face, bsp_body_at(body, start));
}

/* The face is clipped to the convex hull of a moving box. For a sphere that is only a first test.
 */
bool brute_touches(bsp_arena *scratch, const bsp_trace_face *trace_face, const bsp_body *body,
                   double margin, double start, double end)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_view_polygon rest = {.points = trace_face->points, .count = trace_face->count};
    for (int i = 0; i < 12 && rest.count > 0; i++) {
        bsp_vec3 normal = bsp_vec3_of(0, 0, 0);
        normal.v[i / 2 % 3] = i % 2 ? 1 : -1;
        if (i >= 6)
            normal = bsp_vec3_unit(bsp_vec3_cross(normal, body->move));
        const double lowest = fmin(bsp_vec3_dot(normal, bsp_body_at(body, start)),
                                   bsp_vec3_dot(normal, bsp_body_at(body, end)));
        rest = bsp_view_polygon_clip(
            scratch, rest,
            &(bsp_halfspace){normal, lowest - bsp_body_reach(body, normal) - margin});
    }
    bsp_arena_rewind(scratch, mark);
    return rest.count > 0 && (body->radius == 0 || least_distance(trace_face, body, start, end) <=
                                                       body->radius + margin);
}
