/* Winding clipping and separating planes, which bound all lines through two portals.
 *
 * Let u be how far a point lies outside an edge of a polygon, and h its height over the polygon.
 * Along a line through the polygon u/h is bounded by its value at any other point of the line. So
 * the extreme u/h over a second polygon's corners tilts each edge into a plane that bounds every
 * line through both. This finds the separating planes of Teller (1992) without trying any, for
 * eight edges at once. Rounding only ever widens a bound. */
#ifndef BSP_VIS_KERNEL_SEPARATORS_INC
#define BSP_VIS_KERNEL_SEPARATORS_INC

#include <float.h>

#include "vis/graph.h"

/* Most polygons have no more corners than this, and loops over corners stop here if they can. */
enum { FEW_CORNERS = LANES / 2 };

#define UNROLLED _Pragma("GCC unroll 8")

typedef struct polygon {
    vis_winding shape;
    uint32_t count;
} polygon;

/* Up to eight separating planes, facing away from what they bound. They are not normalised: a
 * distance of 1 across the edge that a plane came from counts as `unit`, or a little less. */
typedef struct separators {
    vis_planes planes;
    lanes unit;
    uint32_t count; /* The lanes beyond repeat the last plane. */
} separators;

KERNEL_INLINE void polygon_set(polygon *copy, const vis_winding *shape, uint32_t count)
{
    /* A struct would be copied in halves, and loading a whole from halves stalls. */
    copy->shape.x = shape->x;
    copy->shape.y = shape->y;
    copy->shape.z = shape->z;
    copy->count = count;
}

/* Rays and searches spend much of their time waiting for memory, so they list their work first,
 * and fetch this many entries ahead. */
enum { PREFETCH_DISTANCE = 4 };

KERNEL_INLINE void prefetch(const void *record, size_t size)
{
    for (size_t at = 0; at < size; at += BSP_CACHE_LINE)
        __builtin_prefetch((const char *)record + at);
}

KERNEL_INLINE vis_plane plane_reversed(vis_plane plane)
{
    return (vis_plane){-plane.x, -plane.y, -plane.z, -plane.offset};
}

KERNEL_INLINE lanes heights_over(const vis_winding *shape, vis_plane plane)
{
    return (shape->x * plane.x + shape->y * plane.y) + (shape->z * plane.z - plane.offset);
}

KERNEL_INLINE lanes along_normals(const vis_planes *planes, const vis_winding *shape, int corner)
{
    return planes->x * shape->x[corner] + planes->y * shape->y[corner] +
           planes->z * shape->z[corner];
}

typedef struct extent {
    lanes low, high;
} extent;

KERNEL_INLINE void extend(extent *span, const vis_planes *planes, const vis_winding *shape,
                          int from, int to)
{
    UNROLLED
    for (int corner = from; corner < to; corner++) {
        const lanes along = along_normals(planes, shape, corner);
        span->low = lanes_min(span->low, along);
        span->high = lanes_max(span->high, along);
    }
}

/* How far a polygon stretches along the normal of each plane. */
KERNEL_INLINE extent extent_along(const vis_planes *planes, const vis_winding *shape,
                                  uint32_t count)
{
    const lanes first = along_normals(planes, shape, 0);
    extent span = {first, first};
    extend(&span, planes, shape, 1, FEW_CORNERS);
    if (count > FEW_CORNERS)
        extend(&span, planes, shape, FEW_CORNERS, LANES);
    return span;
}

KERNEL_INLINE lane_ints next_corners(uint32_t count)
{
    const lane_ints next = LANE_NUMBERS + 1;
    return next & (next < (int32_t)count);
}

/* Cuts away the corners whose excess is positive. Where the rest would not fit in the lanes, or
 * rounding has made the polygon concave, it stays whole, which only lets more sight through. */
KERNEL_INLINE void polygon_cut(polygon *self, lanes excess)
{
    const int32_t count = (int32_t)self->count;
    const uint32_t all = (1u << count) - 1;
    const uint32_t gone = lanes_above(excess, lanes_of(0)) & all;
    const uint32_t run_starts = ~gone & all & (gone << 1 | gone >> (count - 1));
    const int32_t kept = __builtin_popcount(~gone & all);
    if ((run_starts == 0) | ((run_starts & (run_starts - 1)) != 0) | (kept + 2 > LANES))
        return;

    /* First the run of kept corners, then where the outline leaves, then where it comes back. A
     * comparison gives -1 where it holds. */
    const int32_t start = __builtin_ctz(run_starts);
    const lane_ints leaves = LANE_NUMBERS == kept;
    const lane_ints returns = LANE_NUMBERS > kept;
    lane_ints inner = ((LANE_NUMBERS + leaves) & ~returns) + start;
    lane_ints outer = (LANE_NUMBERS & ~returns) + (returns & (count - 1)) + start;
    inner -= (inner >= count) & count;
    outer -= (outer >= count) & count;

    const lanes inner_excess = lanes_pick(excess, inner);
    const lanes crossing = inner_excess / (inner_excess - lanes_pick(excess, outer));
    const lanes fraction = (lanes)((lane_ints)crossing & (leaves | returns));
    lanes *const coordinates[] = {&self->shape.x, &self->shape.y, &self->shape.z};
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const lanes from = lanes_pick(*coordinates[axis], inner);
        *coordinates[axis] = from + (lanes_pick(*coordinates[axis], outer) - from) * fraction;
    }
    self->count = (uint32_t)kept + 2;
}

KERNEL_INLINE bool reaches_over(const vis_winding *shape, vis_plane plane, float margin)
{
    return lanes_above(heights_over(shape, plane), lanes_of(margin));
}

/* Keeps the part in front of the plane. Returns false if there is none. */
KERNEL_INLINE bool polygon_keep_front(polygon *self, vis_plane plane, float margin)
{
    const lanes heights = heights_over(&self->shape, plane);
    if (!lanes_above(heights, lanes_of(margin)))
        return false;
    if (lanes_above(lanes_of(2 * VIS_LENIENT), heights))
        polygon_cut(self, VIS_LENIENT - heights);
    return true;
}

/* The polygon's edges, as planes square to its own. */
KERNEL_INLINE void edge_planes_of(separators *edges, const polygon *self, vis_plane own)
{
    const vis_winding *const shape = &self->shape;
    const lane_ints next = next_corners(self->count);
    const lanes x = lanes_pick(shape->x, next) - shape->x;
    const lanes y = lanes_pick(shape->y, next) - shape->y;
    const lanes z = lanes_pick(shape->z, next) - shape->z;
    vis_planes *const planes = &edges->planes;
    planes->x = y * own.z - z * own.y;
    planes->y = z * own.x - x * own.z;
    planes->z = x * own.y - y * own.x;
    /* Through the farthest corner, which is safe even if a short edge's direction is noise. */
    planes->offset = extent_along(planes, shape, self->count).high;
    edges->count = self->count;
    edges->unit = lanes_abs(planes->x) + lanes_abs(planes->y) + lanes_abs(planes->z);
}

/* Which u/h bounds the lines: the greatest, or the least. */
typedef enum slope_bound { GREATEST_SLOPE = 1, LEAST_SLOPE = -1 } slope_bound;

typedef struct slope_search {
    lanes steepest;
    lanes edge;                /* Where u is 0. */
    lanes over_low, over_high; /* By corner, 1/h for the least and the most that h may be. */
} slope_search;

KERNEL_INLINE void scan_slopes(slope_search *search, const separators *edges,
                               const vis_winding *other, slope_bound bound, int from, int to)
{
    UNROLLED
    for (int corner = from; corner < to; corner++) {
        const lanes along = along_normals(&edges->planes, other, corner);
        const lanes u = bound == GREATEST_SLOPE ? along - search->edge : search->edge - along;
        const lanes slope = lanes_max(u * search->over_low[corner], u * search->over_high[corner]);
        search->steepest = lanes_max(search->steepest, slope);
    }
}

/* For each edge, the greatest of bound * u/h over the corners of a polygon in front of `base`. The
 * margin keeps a corner that lies on the edge itself, where u/h is 0/0, from counting. */
KERNEL_INLINE lanes slopes_to(const separators *edges, vis_plane base, const polygon *other,
                              slope_bound bound, float margin)
{
    /* A corner that may lie in the base allows any slope. This gives one that bounds nothing in the
     * graph, and yet cannot overflow. */
    const float least_height = 0x1p-80f;
    const lanes heights = heights_over(&other->shape, base);
    slope_search search = {
        .steepest = lanes_of(-FLT_MAX),
        .edge = edges->planes.offset + edges->unit * ((float)bound * margin),
        .over_low = 1 / lanes_max(heights - VIS_ROUNDING, lanes_of(least_height)),
        .over_high = 1 / lanes_max(heights + VIS_ROUNDING, lanes_of(VIS_ROUNDING))};
    /* So does a corner that a cut had to leave behind the base, whatever the sign of its u. */
    search.over_high = lanes_select(lanes_exceed(lanes_of(3 * VIS_LENIENT), heights),
                                    lanes_of(-1 / least_height), search.over_high);
    scan_slopes(&search, edges, &other->shape, bound, 0, FEW_CORNERS);
    if (other->count > FEW_CORNERS)
        scan_slopes(&search, edges, &other->shape, bound, FEW_CORNERS, LANES);
    return search.steepest;
}

/* The planes u <= slope * h. */
KERNEL_INLINE void tilt_edge_planes(separators *tilted, const separators *edges, vis_plane base,
                                    lanes slopes)
{
    const vis_planes *const planes = &edges->planes;
    tilted->planes.x = planes->x - slopes * base.x;
    tilted->planes.y = planes->y - slopes * base.y;
    tilted->planes.z = planes->z - slopes * base.z;
    tilted->planes.offset =
        planes->offset - slopes * base.offset + lanes_abs(slopes) * VIS_ROUNDING;
    tilted->unit = edges->unit;
    tilted->count = edges->count;
}

/* Bounds the lines from one polygon to another, between the two, by planes through the edges of
 * the first. `own` is its plane and faces the other. */
KERNEL_INLINE void separators_between(separators *hull, const separators *edges, vis_plane own,
                                      const polygon *other, float margin)
{
    tilt_edge_planes(hull, edges, own, slopes_to(edges, own, other, GREATEST_SLOPE, margin));
}

/* Bounds the lines from a source through a pass, beyond the pass. Its plane faces onward. */
KERNEL_INLINE void separators_beyond(separators *beam, const polygon *source,
                                     const separators *pass_edges, vis_plane pass_plane,
                                     float margin)
{
    const lanes back =
        slopes_to(pass_edges, plane_reversed(pass_plane), source, LEAST_SLOPE, margin);
    tilt_edge_planes(beam, pass_edges, pass_plane, back);
}

/* The planes of both sets in one, as far as they fit. Leaving one out only widens the bound. */
KERNEL_INLINE void separators_join(separators *both, const separators *a, const separators *b)
{
    const uint32_t from_a = BSP_MIN(a->count, LANES - BSP_MIN(b->count, FEW_CORNERS));
    const lane_ints in_a = LANE_NUMBERS < (int32_t)from_a;
    const lane_ints in_b = (LANE_NUMBERS - (int32_t)from_a) & (LANES - 1);
    both->planes.x = lanes_select(in_a, a->planes.x, lanes_pick(b->planes.x, in_b));
    both->planes.y = lanes_select(in_a, a->planes.y, lanes_pick(b->planes.y, in_b));
    both->planes.z = lanes_select(in_a, a->planes.z, lanes_pick(b->planes.z, in_b));
    both->planes.offset = lanes_select(in_a, a->planes.offset, lanes_pick(b->planes.offset, in_b));
    both->unit = lanes_select(in_a, a->unit, lanes_pick(b->unit, in_b));
    both->count = BSP_MIN(from_a + b->count, LANES);
}

/* The least that any point of a box lies along the normal of each plane. */
KERNEL_INLINE lanes least_along(const vis_planes *planes, const bsp_bounds *box)
{
    return lanes_min(planes->x * box->min[0], planes->x * box->max[0]) +
           lanes_min(planes->y * box->min[1], planes->y * box->max[1]) +
           lanes_min(planes->z * box->min[2], planes->z * box->max[2]);
}

/* If so, separators_exclude holds for every polygon in the box, whatever its margin. */
KERNEL_INLINE bool separators_exclude_box(const separators *set, const bsp_bounds *box)
{
    return lanes_above(least_along(&set->planes, box),
                       set->planes.offset - set->unit * VIS_LENIENT);
}

/* Whether one of the planes has the whole polygon outside. */
KERNEL_INLINE bool separators_exclude(const separators *set, const vis_winding *shape,
                                      uint32_t count, float margin)
{
    return lanes_above(extent_along(&set->planes, shape, count).low,
                       set->planes.offset - set->unit * margin);
}

typedef enum clip_result { CLIPPED_AWAY, KEPT_WHOLE, KEPT_PART } clip_result;

/* Keeps the part inside the separators. Cuts are the costliest step, so one that would take off
 * less than the share `least_cut` of the polygon's width is not made. */
KERNEL_INLINE clip_result polygon_keep_inside(polygon *self, const separators *set, float margin,
                                              float least_cut)
{
    const vis_planes *const planes = &set->planes;
    const extent span = extent_along(planes, &self->shape, self->count);
    if (lanes_above(span.low, planes->offset - set->unit * margin))
        return CLIPPED_AWAY;
    const lanes worthwhile = (span.high - span.low) * least_cut - set->unit * VIS_LENIENT;
    uint32_t cutting =
        lanes_above(span.high, planes->offset + worthwhile) & ((1U << set->count) - 1);
    const clip_result result = cutting ? KEPT_PART : KEPT_WHOLE;
    for (; cutting; cutting &= cutting - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(cutting);
        const float unit = set->unit[lane];
        const lanes excess =
            heights_over(&self->shape, (vis_plane){planes->x[lane], planes->y[lane],
                                                   planes->z[lane], planes->offset[lane]});
        if (!lanes_above(lanes_of(-unit * margin), excess))
            return CLIPPED_AWAY;
        if (lanes_above(excess, lanes_of(worthwhile[lane])))
            polygon_cut(self, excess + unit * VIS_LENIENT);
    }
    return result;
}

/* A bit for each portal of the block that has some of the polygon in front of it. */
KERNEL_INLINE uint32_t portals_facing(const vis_portal_block *block, const vis_winding *shape,
                                      uint32_t count, float margin)
{
    return lanes_above(extent_along(&block->planes, shape, count).high,
                       block->planes.offset + lanes_min(block->margins, lanes_of(margin)));
}

#endif
