/* The geometry of the search: polygons, and the planes that bound all lines through two of them.
 * Part of the kernel.
 *
 * Let u be how far a point lies outside an edge of a polygon, and h its height over the polygon.
 * Along a line through the polygon u/h is bounded by its value at any other point of the line. So
 * the extreme u/h over a second polygon's corners tilts each edge into a plane that bounds every
 * line through both. This finds the separating planes of Teller (1992) without trying any, for
 * eight edges at once. Rounding only ever widens a bound. */
#ifndef BSP_VIS_BEAM_H
#define BSP_VIS_BEAM_H

#include <float.h>

#include "vis/lanes.h"

/* Most polygons have no more corners than this, and loops over corners stop here if they can. */
enum { FEW = LANES / 2 };

#define UNROLLED _Pragma("GCC unroll 8")

typedef struct polygon {
    winding shape;
    uint32_t count;
} polygon;

/* Planes that face away from what they bound. They are not normalised: a distance of 1 across the
 * edge that a plane came from counts as `unit`, or a little less. */
typedef struct fence {
    planes planes;
    lanes unit;
} fence;

KERNEL_INLINE void polygon_set(polygon *copy, const winding *shape, uint32_t count)
{
    /* A struct would be copied in halves, and loading a whole from halves stalls. */
    copy->shape.x = shape->x;
    copy->shape.y = shape->y;
    copy->shape.z = shape->z;
    copy->count = count;
}

KERNEL_INLINE plane plane_reversed(plane wall)
{
    return (plane){-wall.x, -wall.y, -wall.z, -wall.offset};
}

KERNEL_INLINE lanes heights_over(const winding *shape, plane wall)
{
    return (shape->x * wall.x + shape->y * wall.y) + (shape->z * wall.z - wall.offset);
}

KERNEL_INLINE lanes along_normals(const planes *walls, const winding *shape, int corner)
{
    return walls->x * shape->x[corner] + walls->y * shape->y[corner] + walls->z * shape->z[corner];
}

typedef struct extent {
    lanes low, high;
} extent;

KERNEL_INLINE void extend(extent *span, const planes *walls, const winding *shape, int from, int to)
{
    UNROLLED
    for (int corner = from; corner < to; corner++) {
        const lanes along = along_normals(walls, shape, corner);
        span->low = lanes_min(span->low, along);
        span->high = lanes_max(span->high, along);
    }
}

/* How far a polygon stretches along the normal of each plane. */
KERNEL_INLINE extent extent_along(const planes *walls, const winding *shape, uint32_t count)
{
    const lanes first = along_normals(walls, shape, 0);
    extent span = {first, first};
    extend(&span, walls, shape, 1, FEW);
    if (count > FEW)
        extend(&span, walls, shape, FEW, LANES);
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

KERNEL_INLINE bool reaches_over(const winding *shape, plane wall, float margin)
{
    return lanes_above(heights_over(shape, wall), lanes_of(margin));
}

/* Keeps the part in front of the plane. Returns false if there is none. */
KERNEL_INLINE bool polygon_keep_front(polygon *self, plane wall, float margin)
{
    const lanes heights = heights_over(&self->shape, wall);
    if (!lanes_above(heights, lanes_of(margin)))
        return false;
    if (lanes_above(lanes_of(2 * MAZE_LENIENT), heights))
        polygon_cut(self, MAZE_LENIENT - heights);
    return true;
}

/* The polygon's edges, as planes square to its own. */
KERNEL_INLINE void fence_around(fence *edges, const polygon *self, plane own)
{
    const winding *const shape = &self->shape;
    const lane_ints next = next_corners(self->count);
    const lanes x = lanes_pick(shape->x, next) - shape->x;
    const lanes y = lanes_pick(shape->y, next) - shape->y;
    const lanes z = lanes_pick(shape->z, next) - shape->z;
    planes *const walls = &edges->planes;
    walls->x = y * own.z - z * own.y;
    walls->y = z * own.x - x * own.z;
    walls->z = x * own.y - y * own.x;
    /* Through the farthest corner, which is safe even if a short edge's direction is noise. */
    walls->offset = extent_along(walls, shape, self->count).high;
    edges->unit = lanes_abs(walls->x) + lanes_abs(walls->y) + lanes_abs(walls->z);
}

/* Which u/h bounds the lines: the greatest, or the least. */
typedef enum lean { LEAN_OUT = 1, LEAN_IN = -1 } lean;

typedef struct slope_search {
    lanes steepest;
    lanes edge;                /* Where u is 0. */
    lanes over_low, over_high; /* By corner, 1/h for the least and the most that h may be. */
} slope_search;

KERNEL_INLINE void steepen(slope_search *search, const fence *edges, const winding *other, lean way,
                           int from, int to)
{
    UNROLLED
    for (int corner = from; corner < to; corner++) {
        const lanes along = along_normals(&edges->planes, other, corner);
        const lanes u = way == LEAN_OUT ? along - search->edge : search->edge - along;
        const lanes slope = lanes_max(u * search->over_low[corner], u * search->over_high[corner]);
        search->steepest = lanes_max(search->steepest, slope);
    }
}

/* For each edge, the greatest of lean * u/h over the corners of a polygon in front of `base`. The
 * margin keeps a corner that lies on the edge itself, where u/h is 0/0, from counting. */
KERNEL_INLINE lanes slopes_to(const fence *edges, plane base, const polygon *other, lean way,
                              float margin)
{
    /* A corner that may lie in the base allows any slope. This gives one that bounds nothing in the
     * maze, and yet cannot overflow. */
    const float least_height = 0x1p-80f;
    const lanes heights = heights_over(&other->shape, base);
    slope_search search = {
        .steepest = lanes_of(-FLT_MAX),
        .edge = edges->planes.offset + edges->unit * ((float)way * margin),
        .over_low = 1 / lanes_max(heights - MAZE_ROUNDING, lanes_of(least_height)),
        .over_high = 1 / lanes_max(heights + MAZE_ROUNDING, lanes_of(MAZE_ROUNDING))};
    steepen(&search, edges, &other->shape, way, 0, FEW);
    if (other->count > FEW)
        steepen(&search, edges, &other->shape, way, FEW, LANES);
    return search.steepest;
}

/* The planes lean * u <= slope * h + slack. */
KERNEL_INLINE void fence_tilted(fence *tilted, const fence *edges, plane base, lanes slopes,
                                lean way, float slack)
{
    const float sign = (float)way;
    const planes *const walls = &edges->planes;
    tilted->planes.x = sign * walls->x - slopes * base.x;
    tilted->planes.y = sign * walls->y - slopes * base.y;
    tilted->planes.z = sign * walls->z - slopes * base.z;
    tilted->planes.offset = sign * walls->offset - slopes * base.offset +
                            lanes_abs(slopes) * MAZE_ROUNDING + edges->unit * slack;
    tilted->unit = edges->unit;
}

/* Bounds the lines from one polygon to another, between the two, by planes through the edges of
 * the first. `own` is its plane and faces the other. */
KERNEL_INLINE void fence_between(fence *hull, const fence *edges, plane own, const polygon *other,
                                 float margin)
{
    fence_tilted(hull, edges, own, slopes_to(edges, own, other, LEAN_OUT, margin), LEAN_OUT, 0);
}

/* Bounds the lines from a source through a pass, beyond the pass. Both planes face onward. */
KERNEL_INLINE void fences_beyond(fence beam[2], const polygon *source, const fence *source_edges,
                                 plane source_plane, const polygon *pass, const fence *pass_edges,
                                 plane pass_plane, float margin)
{
    const lanes back = slopes_to(pass_edges, plane_reversed(pass_plane), source, LEAN_IN, margin);
    fence_tilted(&beam[0], pass_edges, pass_plane, back, LEAN_OUT, 0);
    const lanes onward = slopes_to(source_edges, source_plane, pass, LEAN_IN, margin);
    fence_tilted(&beam[1], source_edges, source_plane, onward, LEAN_IN, margin);
}

/* Whether one plane of the two fences has the whole polygon outside. */
KERNEL_INLINE bool fences_bar(const fence fences[2], const winding *shape, uint32_t count,
                              float margin)
{
    uint32_t barring = 0;
    UNROLLED
    for (int i = 0; i < 2; i++)
        barring |= lanes_above(extent_along(&fences[i].planes, shape, count).low,
                               fences[i].planes.offset - fences[i].unit * margin);
    return barring;
}

enum { MOST_FENCES = 4 };

/* Keeps the part inside the fences. Returns false if there is none. */
KERNEL_INLINE bool polygon_keep_inside(polygon *self, const fence *const *fences, int fence_count,
                                       float margin)
{
    /* Cuts are the costliest step, and one that takes off less than this share gains nothing. */
    const float least_cut = 1.0f / 32;
    lanes worthwhile[MOST_FENCES];
    uint32_t cutting = 0;
    UNROLLED
    for (int i = 0; i < fence_count; i++) {
        const extent span = extent_along(&fences[i]->planes, &self->shape, self->count);
        worthwhile[i] = (span.high - span.low) * least_cut - fences[i]->unit * MAZE_LENIENT;
        cutting |= lanes_above(span.high, fences[i]->planes.offset + worthwhile[i]) << i * LANES;
    }
    for (; cutting; cutting &= cutting - 1) {
        const uint32_t which = (uint32_t)__builtin_ctz(cutting) / LANES;
        const uint32_t lane = (uint32_t)__builtin_ctz(cutting) % LANES;
        const planes *const walls = &fences[which]->planes;
        const float unit = fences[which]->unit[lane];
        const lanes excess =
            heights_over(&self->shape, (plane){walls->x[lane], walls->y[lane], walls->z[lane],
                                               walls->offset[lane]});
        if (!lanes_above(lanes_of(-unit * margin), excess))
            return false;
        if (lanes_above(excess, lanes_of(worthwhile[which][lane])))
            polygon_cut(self, excess + unit * MAZE_LENIENT);
    }
    return true;
}

/* A bit for each door of the block that has some of the polygon in front of it. */
KERNEL_INLINE uint32_t doors_facing(const door_block *block, const winding *shape, uint32_t count,
                                    float margin)
{
    return lanes_above(extent_along(&block->planes, shape, count).high,
                       block->planes.offset + lanes_min(block->margins, lanes_of(margin)));
}

#endif
