/* Exact convex polygons: a plane and a ring of edge planes.
 *
 * A polygon has area and no three corners in line. It never changes once made, so a function here
 * may return its argument; what is new comes from the arena. NULL is the empty polygon. */
#ifndef BSP_GEOMETRY_POLYGON_H
#define BSP_GEOMETRY_POLYGON_H

#include "common/base/simd.h"
#include "common/geometry/corner.h"

/* Corners run counter-clockwise from the front. Edge planes face away from the polygon. */
typedef struct bsp_polygon {
    bsp_plane_ref plane;
    uint32_t count;
    bsp_corner corners[];
} bsp_polygon;

typedef BSP_ARRAY(const bsp_polygon *) bsp_polygons;

/* Where a polygon lies from a plane. Touching does not count. */
typedef enum bsp_side {
    BSP_SIDE_ON = 0,
    BSP_SIDE_FRONT = 1,
    BSP_SIDE_BACK = 2,
    BSP_SIDE_ACROSS = BSP_SIDE_FRONT | BSP_SIDE_BACK
} bsp_side;

/* For what reaches above the plane in the table, below it, or both. */
static inline bsp_side bsp_side_from(bool above, bool below, bsp_plane_ref ref)
{
    static const uint8_t sides[2][4] = {
        {BSP_SIDE_ON, BSP_SIDE_FRONT, BSP_SIDE_BACK, BSP_SIDE_ACROSS},
        {BSP_SIDE_ON, BSP_SIDE_BACK, BSP_SIDE_FRONT, BSP_SIDE_ACROSS}};
    return sides[bsp_plane_is_flipped(ref)][above + 2 * below];
}

/* Indices for pairs that hold something for each side of a plane. */
enum { BSP_FRONT = 0, BSP_BACK = 1 };

static inline bsp_triple bsp_polygon_triple(const bsp_polygon *polygon, uint32_t corner)
{
    const uint32_t before = bsp_ring_previous(corner, polygon->count);
    return (bsp_triple){
        {polygon->plane, polygon->corners[before].edge, polygon->corners[corner].edge}};
}

static inline int bsp_polygon_corner_side(const bsp_plane *planes, const bsp_polygon *polygon,
                                          uint32_t corner, bsp_plane_ref ref)
{
    return bsp_corner_side(planes, &polygon->corners[corner], bsp_polygon_triple(polygon, corner),
                           ref);
}

/* Starts to fetch the first few corners, for a loop that will soon come to them. */
static inline void bsp_polygon_prefetch(const bsp_polygon *polygon)
{
    __builtin_prefetch(polygon);
    __builtin_prefetch(&polygon->corners[1].edge);
    __builtin_prefetch(&polygon->corners[3]);
}

/* The caller fills in the corners. */
static inline bsp_polygon *bsp_polygon_new(bsp_arena *arena, bsp_plane_ref plane, uint32_t count)
{
    bsp_polygon *const polygon = bsp_alloc(arena, 1, sizeof *polygon + count * sizeof(bsp_corner));
    polygon->plane = plane;
    polygon->count = count;
    return polygon;
}

const bsp_polygon *bsp_polygon_copy(bsp_arena *arena, const bsp_polygon *polygon);
const bsp_polygon *bsp_polygon_flip(bsp_arena *arena, const bsp_polygon *polygon);

/* Returns NULL unless the edges make a proper polygon within the grid, so they may be untrusted. */
const bsp_polygon *bsp_polygon_from_edges(bsp_arena *arena, const bsp_plane *planes,
                                          bsp_plane_ref plane, const bsp_plane_ref *edges,
                                          uint32_t count);

/* The part of a plane inside a frame whose walls are axial. */
const bsp_polygon *bsp_polygon_spanning(bsp_arena *arena, const bsp_plane *planes,
                                        bsp_plane_ref plane, const bsp_frame *frame);

/* A bit for each of a few corners that lies above a plane of the table, or below it. */
typedef struct bsp_corner_masks {
    uint32_t above, below;
} bsp_corner_masks;

static inline bsp_corner_masks bsp_two_corners_beyond(const bsp_corner *a, const bsp_corner *b,
                                                      const bsp_plane *plane, double margin)
{
    const double_pair heights = (double_pair){a->at.x, b->at.x} * plane->unit.x +
                                (double_pair){a->at.y, b->at.y} * plane->unit.y +
                                (double_pair){a->at.z, b->at.z} * plane->unit.z - plane->offset;
    return (bsp_corner_masks){double_pair_above(heights, (double_pair){margin, margin}),
                              double_pair_above((double_pair){-margin, -margin}, heights)};
}

/* The corners that are more than `margin` from the plane, in doubles. Corner i has bit i % 32, and
 * the last may have the next bit too.
 *
 * This is the hottest loop of a build. Taking four corners outside it spares most polygons a branch
 * that the processor cannot predict. */
static inline bsp_corner_masks bsp_corners_beyond(const bsp_polygon *polygon,
                                                  const bsp_plane *plane, double margin)
{
    const bsp_corner *const corners = polygon->corners;
    const uint32_t last = polygon->count - 1;
    const bsp_corner_masks first = bsp_two_corners_beyond(corners, corners + 1, plane, margin);
    const bsp_corner_masks second =
        bsp_two_corners_beyond(corners + 2, corners + BSP_MIN(last, 3U), plane, margin);
    bsp_corner_masks all = {first.above | second.above << 2, first.below | second.below << 2};
    for (uint32_t i = 4; i <= last; i += 2) {
        const bsp_corner_masks more =
            bsp_two_corners_beyond(corners + i, corners + BSP_MIN(last, i + 1), plane, margin);
        all.above |= more.above << i % 32;
        all.below |= more.below << i % 32;
    }
    return all;
}

bsp_side bsp_polygon_side(const bsp_plane *planes, const bsp_polygon *polygon, bsp_plane_ref ref);

/* Sets parts[BSP_FRONT] and parts[BSP_BACK]; both are NULL for a polygon on the plane. */
bsp_side bsp_polygon_split(bsp_arena *arena, const bsp_plane *planes, const bsp_polygon *polygon,
                           bsp_plane_ref ref, const bsp_polygon *parts[2]);

/* Cuts away what lies in front of the plane. */
const bsp_polygon *bsp_polygon_clip(bsp_arena *arena, const bsp_plane *planes,
                                    const bsp_polygon *polygon, bsp_plane_ref ref);

/* Beyond this many planes, clipping by one after another wastes time and memory. */
enum { BSP_MANY_PLANES = 32 };

/* Clips by all the planes, and leaves no intermediate polygon in the arena. If `outside` is given,
 * what is cut away is appended to it. */
const bsp_polygon *bsp_polygon_clip_by_many(bsp_arena *arena, const bsp_plane *planes,
                                            const bsp_polygon *polygon, const bsp_plane_ref *refs,
                                            uint32_t count, bsp_polygons *outside);

/* The part of `polygon` that `cover`, in the same plane, lies over. */
const bsp_polygon *bsp_polygon_overlap(bsp_arena *arena, const bsp_plane *planes,
                                       const bsp_polygon *polygon, const bsp_polygon *cover);

/* Appends the rest of `polygon` to `rest`, and returns the overlap. Without an overlap the rest is
 * `polygon` itself, uncut. The list grows in the arena. */
const bsp_polygon *bsp_polygon_subtract(bsp_arena *arena, const bsp_plane *planes,
                                        const bsp_polygon *polygon, const bsp_polygon *cover,
                                        bsp_polygons *rest);

/* A box that surely holds the polygon; the least one if all its corners are on the grid. */
bsp_box bsp_polygon_outer_box(const bsp_polygon *polygon);

/* Which sides of a plane a box reaches. For a polygon's outer box, any answer but BSP_SIDE_ACROSS
 * holds for the polygon too. */
static inline bsp_side bsp_box_side(const bsp_plane *planes, const bsp_box *box, bsp_plane_ref ref)
{
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    if (plane->axial)
        return bsp_side_from(box->max.v[plane->axis] > plane->offset,
                             box->min.v[plane->axis] < plane->offset, ref);
    double low = -plane->offset;
    double high = low;
    for (int axis = 0; axis < 3; axis++) {
        const double a = plane->unit.v[axis] * box->min.v[axis];
        const double b = plane->unit.v[axis] * box->max.v[axis];
        low += BSP_MIN(a, b);
        high += BSP_MAX(a, b);
    }
    return bsp_side_from(high > -BSP_ROUNDING, low < BSP_ROUNDING, ref);
}

/* Approximate measures, in steps. */
bsp_box bsp_polygon_box(const bsp_polygon *polygon);
bsp_vec3 bsp_polygon_centre(const bsp_polygon *polygon);
double bsp_polygon_area(const bsp_polygon *polygon);

/* The least distance between two parallel lines that enclose the polygon. */
double bsp_polygon_width(const bsp_plane *planes, const bsp_polygon *polygon);

#endif
