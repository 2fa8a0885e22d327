/* A face's corners include T-junctions, so an edge may be too short to have a direction worth
 * trusting. Nothing here depends on one. */
#include "query/contact.h"

#define NEVER HUGE_VAL

static bsp_vec3 normal_toward(const bsp_trace_face *trace_face, double height)
{
    return height < 0 ? bsp_vec3_negate(trace_face->plane.normal) : trace_face->plane.normal;
}

/* Whether the foot of the point on the plane lies within the face, by counting crossings. */
static bool lies_over(const bsp_trace_face *trace_face, bsp_vec3 point)
{
    const bsp_vec3 normal = trace_face->plane.normal;
    const bsp_vec3 foot =
        bsp_vec3_sub(point, bsp_vec3_scale(normal, bsp_height(&trace_face->plane, point)));
    const uint32_t u = bsp_ring_next(bsp_vec3_major_axis(normal), 3);
    const uint32_t v = bsp_ring_next(u, 3);
    bool inside = false;
    for (uint32_t i = 0, before = trace_face->count - 1; i < trace_face->count; before = i++) {
        const double au = trace_face->points[before].v[u] - foot.v[u];
        const double av = trace_face->points[before].v[v] - foot.v[v];
        const double bu = trace_face->points[i].v[u] - foot.v[u];
        const double bv = trace_face->points[i].v[v] - foot.v[v];
        inside ^= ((av > 0) != (bv > 0)) & ((au * bv > av * bu) == (bv > 0));
    }
    return inside;
}

bsp_gap bsp_trace_face_gap(const bsp_trace_face *trace_face, bsp_vec3 point)
{
    const double height = bsp_height(&trace_face->plane, point);
    if (lies_over(trace_face, point))
        return (bsp_gap){fabs(height), normal_toward(trace_face, height)};

    bsp_vec3 shortest = bsp_vec3_of(0, 0, 0);
    double least = HUGE_VAL;
    for (uint32_t i = 0, before = trace_face->count - 1; i < trace_face->count; before = i++) {
        const bsp_vec3 edge = bsp_vec3_sub(trace_face->points[i], trace_face->points[before]);
        const bsp_vec3 offset = bsp_vec3_sub(point, trace_face->points[before]);
        const double along = bsp_vec3_dot(offset, edge);
        const double whole = bsp_vec3_dot(edge, edge);
        const double share = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
        const bsp_vec3 away = bsp_vec3_sub(offset, bsp_vec3_scale(edge, share));
        const double squared = bsp_vec3_dot(away, away);
        if (squared < least) {
            least = squared;
            shortest = away;
        }
    }
    return (bsp_gap){sqrt(least), least > 0 ? bsp_vec3_unit(shortest) : trace_face->plane.normal};
}

bool bsp_ray_meets(const bsp_index *index, const bsp_trace_face *trace_face, const bsp_body *body,
                   bsp_contact *contact)
{
    const double height = bsp_height(&trace_face->plane, body->from);
    const double climb = bsp_vec3_dot(trace_face->plane.normal, body->move);
    if (!trace_face->is_sheet || (height < -index->rounding) == (height + climb < -index->rounding))
        return false;
    const double fraction = fmin(fmax(0, -height / climb), 1);
    *contact = (bsp_contact){fraction, normal_toward(trace_face, -climb), false};
    return bsp_trace_face_gap(trace_face, bsp_body_at(body, fraction)).distance <= index->skin;
}

/* When offset + fraction * move, drawing nearer to the origin, is first within the radius of it.
 * Going by the closest approach keeps the digits that the usual discriminant loses. */
static double approach(bsp_vec3 offset, bsp_vec3 move, double radius)
{
    const double closing = -bsp_vec3_dot(offset, move);
    const double speed = bsp_vec3_dot(move, move);
    if (closing <= 0 || speed == 0)
        return NEVER;
    const bsp_vec3 miss = bsp_vec3_add(offset, bsp_vec3_scale(move, closing / speed));
    const double spare = radius * radius - bsp_vec3_dot(miss, miss);
    return spare < 0 ? NEVER : fmax(0, closing / speed - sqrt(spare / speed));
}

static double sphere_reaches_edge(const bsp_body *body, double radius, bsp_vec3 a, bsp_vec3 b)
{
    const bsp_vec3 edge = bsp_vec3_sub(b, a);
    const double whole = bsp_vec3_dot(edge, edge);
    if (whole == 0)
        return NEVER;
    const bsp_vec3 offset = bsp_vec3_sub(body->from, a);
    const double share = bsp_vec3_dot(offset, edge) / whole;
    const double drift = bsp_vec3_dot(body->move, edge) / whole;
    const double fraction = approach(bsp_vec3_sub(offset, bsp_vec3_scale(edge, share)),
                                     bsp_vec3_sub(body->move, bsp_vec3_scale(edge, drift)), radius);
    const double place = share + fraction * drift;
    return place >= 0 && place <= 1 ? fraction : NEVER;
}

/* The face, grown by the radius, is a slab with a cylinder on each edge and a ball on each corner.
 */
static double sphere_reaches(const bsp_trace_face *trace_face, const bsp_body *body, double radius)
{
    const double height = bsp_height(&trace_face->plane, body->from);
    const double closing = -bsp_vec3_dot(normal_toward(trace_face, height), body->move);
    if (closing > 0) {
        const double fraction = fmax(0, (fabs(height) - radius) / closing);
        if (fraction > 1 || lies_over(trace_face, bsp_body_at(body, fraction)))
            return fraction;
    } else if (fabs(height) > radius) {
        return NEVER;
    }
    double first = NEVER;
    for (uint32_t i = 0, before = trace_face->count - 1; i < trace_face->count; before = i++) {
        const bsp_vec3 corner = trace_face->points[i];
        const double to_corner = approach(bsp_vec3_sub(body->from, corner), body->move, radius);
        const double to_edge =
            sphere_reaches_edge(body, radius, trace_face->points[before], corner);
        const double sooner = BSP_MIN(to_corner, to_edge);
        first = BSP_MIN(first, sooner);
    }
    return first;
}

bool bsp_sphere_meets(const bsp_index *index, const bsp_trace_face *trace_face,
                      const bsp_body *body, bsp_contact *contact)
{
    const double core = body->radius - index->skin;
    if (fabs(bsp_height(&trace_face->plane, body->from)) < core) {
        const bsp_gap gap = bsp_trace_face_gap(trace_face, body->from);
        *contact = (bsp_contact){0, gap.normal, true};
        if (gap.distance < core)
            return true;
    }
    const double sinks = sphere_reaches(trace_face, body, core);
    if (sinks > 1)
        return false;
    const double fraction = fmin(sphere_reaches(trace_face, body, body->radius), sinks);
    *contact = (bsp_contact){
        fraction, bsp_trace_face_gap(trace_face, bsp_body_at(body, fraction)).normal, false};
    return true;
}

typedef struct distances {
    double nearest, farthest;
} distances;

/* How far the body's start lies ahead of the face's corners, along an axis. */
static inline distances distances_along(const bsp_trace_face *trace_face, const bsp_body *body,
                                        bsp_vec3 axis)
{
    distances all = {HUGE_VAL, -HUGE_VAL};
    for (uint32_t i = 0; i < trace_face->count; i++) {
        const double ahead = bsp_vec3_dot(axis, bsp_vec3_sub(body->from, trace_face->points[i]));
        all.nearest = BSP_MIN(all.nearest, ahead);
        all.farthest = BSP_MAX(all.farthest, ahead);
    }
    return all;
}

/* The span of time in which no axis so far separates the box from the face. */
typedef struct overlap {
    double sinks, leaves; /* For the box less its skin. */
    double touches;
    bsp_vec3 normal;
} overlap;

/* Narrows the span by one more axis, and says whether any of it is left. */
static bool overlaps_along(overlap *span, const bsp_trace_face *trace_face, const bsp_body *body,
                           bsp_vec3 direction, double skin)
{
    bsp_vec3 axis = bsp_vec3_unit(direction);
    if (bsp_vec3_dot(axis, axis) == 0)
        return true;
    if (bsp_vec3_dot(axis, body->move) > 0)
        axis = bsp_vec3_negate(axis);
    const distances ahead = distances_along(trace_face, body, axis);
    const double reach = bsp_body_reach(body, axis);
    const double closing = -bsp_vec3_dot(axis, body->move);
    if (closing == 0)
        return ahead.nearest - reach + skin < 0 && ahead.farthest + reach - skin > 0;

    span->sinks = fmax(span->sinks, (ahead.nearest - reach + skin) / closing);
    span->leaves = fmin(span->leaves, (ahead.farthest + reach - skin) / closing);
    if ((ahead.nearest - reach) / closing > span->touches) {
        span->touches = (ahead.nearest - reach) / closing;
        span->normal = axis;
    }
    return span->sinks < fmin(span->leaves, 1) && span->leaves > 0;
}

bool bsp_box_meets(const bsp_index *index, const bsp_trace_face *trace_face, const bsp_body *body,
                   bsp_contact *contact)
{
    overlap span = {-HUGE_VAL, HUGE_VAL, -HUGE_VAL, trace_face->plane.normal};
    if (!overlaps_along(&span, trace_face, body, trace_face->plane.normal, index->skin))
        return false;
    for (int i = 0; i < 3; i++) {
        const bsp_vec3 axis = bsp_vec3_of(i == 0, i == 1, i == 2);
        if (!overlaps_along(&span, trace_face, body, axis, index->skin))
            return false;
        for (uint32_t j = 0, before = trace_face->count - 1; j < trace_face->count; before = j++) {
            const bsp_vec3 edge = bsp_vec3_sub(trace_face->points[j], trace_face->points[before]);
            if (!overlaps_along(&span, trace_face, body, bsp_vec3_cross(axis, edge), index->skin))
                return false;
        }
    }
    const bool stuck = span.sinks < 0;
    const double height = bsp_height(&trace_face->plane, body->from);
    *contact = (bsp_contact){fmax(0, span.touches),
                             stuck ? normal_toward(trace_face, height) : span.normal, stuck};
    return true;
}

/* An axis replaces an earlier one only if it is clearly better, so the face's own normal wins ties.
 */
static void penetrate_along(bsp_penetration *least, const bsp_trace_face *trace_face,
                            const bsp_body *body, bsp_vec3 direction, double rounding)
{
    const bsp_vec3 axis = bsp_vec3_unit(direction);
    if (bsp_vec3_dot(axis, axis) == 0)
        return;
    const distances ahead = distances_along(trace_face, body, axis);
    const double depth = bsp_body_reach(body, axis) - BSP_MAX(ahead.nearest, -ahead.farthest);
    if (depth < least->depth - rounding)
        *least = (bsp_penetration){depth,
                                   ahead.nearest >= -ahead.farthest ? axis : bsp_vec3_negate(axis)};
}

bsp_penetration bsp_box_penetration(const bsp_index *index, const bsp_trace_face *trace_face,
                                    const bsp_body *body)
{
    bsp_penetration least = {HUGE_VAL, trace_face->plane.normal};
    penetrate_along(&least, trace_face, body, trace_face->plane.normal, index->rounding);
    for (int i = 0; i < 3 && least.depth > 0; i++) {
        const bsp_vec3 axis = bsp_vec3_of(i == 0, i == 1, i == 2);
        penetrate_along(&least, trace_face, body, axis, index->rounding);
        for (uint32_t j = 0, before = trace_face->count - 1; j < trace_face->count; before = j++) {
            const bsp_vec3 edge = bsp_vec3_sub(trace_face->points[j], trace_face->points[before]);
            penetrate_along(&least, trace_face, body, bsp_vec3_cross(axis, edge), index->rounding);
        }
    }
    return least;
}
