/* Planes with integer coefficients, each kept once in a table.
 *
 * Exact geometry is measured in grid steps, not in the source's units. Once the planes are made,
 * nothing else is rounded: every point is where three of them meet. */
#ifndef BSP_GEOMETRY_PLANE_H
#define BSP_GEOMETRY_PLANE_H

#include "common/base/array.h"
#include "common/base/hash.h"
#include "common/geometry/vec3.h"
#include "common/geometry/wide.h"

#define BSP_GRID_BITS 27
#define BSP_GRID_LIMIT (INT64_C(1) << BSP_GRID_BITS) /* Every |coordinate| stays below this. */
#define BSP_NORMAL_LIMIT (INT64_C(1) << 56)          /* Three grid points give no more. */

typedef struct bsp_grid_point {
    int32_t v[3];
} bsp_grid_point;

/* A place beyond the grid gets a point on its boundary. */
bsp_grid_point bsp_nearest_grid_point(bsp_vec3 steps);

/* The points where normal . p = distance. The normal points to the front. */
typedef struct bsp_equation {
    int64_t normal[3];
    bsp_int128 distance;
} bsp_equation;

/* The coefficients have no common factor, and normal[axis] is positive. */
typedef struct bsp_plane {
    bsp_vec3 unit; /* The normal and distance in doubles, divided by the normal's length. */
    double offset;
    int64_t normal[3];
    float length;
    uint8_t bits; /* No component of the normal exceeds 2^bits. */
    uint8_t axis; /* Of the largest component. */
    bool axial;   /* The normal is that axis's unit vector. */
    bsp_int128 distance;
} bsp_plane;

/* A plane and a way to face: twice the index in the table, plus one to face against the normal. */
typedef uint32_t bsp_plane_ref;

static inline uint32_t bsp_plane_index(bsp_plane_ref ref)
{
    return ref >> 1;
}

static inline bsp_plane_ref bsp_plane_flip(bsp_plane_ref ref)
{
    return ref ^ 1;
}

static inline bool bsp_plane_is_flipped(bsp_plane_ref ref)
{
    return ref & 1;
}

/* Whether two references name one plane, whichever way they face. */
static inline bool bsp_plane_same(bsp_plane_ref a, bsp_plane_ref b)
{
    return (a ^ b) <= 1;
}

static inline bsp_vec3 bsp_plane_normal(const bsp_plane *planes, bsp_plane_ref ref)
{
    const bsp_vec3 unit = planes[bsp_plane_index(ref)].unit;
    return bsp_plane_is_flipped(ref) ? bsp_vec3_sub(bsp_vec3_of(0, 0, 0), unit) : unit;
}

static inline double bsp_plane_offset(const bsp_plane *planes, bsp_plane_ref ref)
{
    const double offset = planes[bsp_plane_index(ref)].offset;
    return bsp_plane_is_flipped(ref) ? 0 - offset : offset;
}

/* How far in front a point lies, approximately. */
static inline double bsp_plane_height(const bsp_plane *planes, bsp_plane_ref ref, bsp_vec3 point)
{
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    const double height = bsp_vec3_dot(plane->unit, point) - plane->offset;
    static const double signs[2] = {1, -1}; /* A branch here would often be mispredicted. */
    return height * signs[bsp_plane_is_flipped(ref)];
}

/* 1 in front, 0 on the plane, -1 behind. */
int bsp_plane_side(const bsp_plane *planes, bsp_plane_ref ref, bsp_grid_point point);

/* A box as six planes that face outward: walls[axis][0] below, walls[axis][1] above. */
typedef struct bsp_frame {
    bsp_plane_ref walls[3][2];
} bsp_frame;

/* Moves a wall in to `limit`, an axial plane that faces outward, if that makes the box smaller. */
static inline void bsp_frame_tighten(const bsp_plane *planes, bsp_frame *frame, bsp_plane_ref limit)
{
    const uint8_t axis = planes[bsp_plane_index(limit)].axis;
    bsp_plane_ref *const wall = &frame->walls[axis][!bsp_plane_is_flipped(limit)];
    if (bsp_plane_offset(planes, limit) < bsp_plane_offset(planes, *wall))
        *wall = limit;
}

static inline bool bsp_frame_is_flat(const bsp_plane *planes, const bsp_frame *frame)
{
    for (int axis = 0; axis < 3; axis++) {
        const bsp_plane_ref *const walls = frame->walls[axis];
        if (bsp_plane_offset(planes, walls[0]) + bsp_plane_offset(planes, walls[1]) <= 0)
            return true;
    }
    return false;
}

/* The limits of the grid, which are the first planes of every table. */
enum { BSP_GRID_PLANES = 6 };
#define BSP_GRID_FRAME ((bsp_frame){{{1, 2}, {5, 6}, {9, 10}}})

typedef struct bsp_plane_table {
    BSP_ARRAY(bsp_plane) list;
    bsp_hash_index index; /* Brought up to date by the next bsp_plane_add. */
} bsp_plane_table;

void bsp_plane_table_init(bsp_arena *arena, bsp_plane_table *table);

/* Whether the normal is neither zero nor too large, and the plane meets the grid. */
bool bsp_equation_fits(const bsp_equation *equation);

/* The plane from whose front a, b, c run counter-clockwise. Its normal is zero if they are in
 * line. */
bsp_equation bsp_equation_through(bsp_grid_point a, bsp_grid_point b, bsp_grid_point c);

/* The plane through `point`, which lies within the grid, rounded so that it strays by less than a
 * step across the whole grid, and by far less near the point. The normal need not be a unit. */
bsp_equation bsp_equation_near(bsp_vec3 normal, bsp_vec3 point);

/* Reduces an equation that fits. *flipped says whether the plane faces against it. */
bsp_plane bsp_plane_of(bsp_equation equation, bool *flipped);

/* Finds or adds the plane of an equation that fits. */
bsp_plane_ref bsp_plane_add(bsp_arena *arena, bsp_plane_table *table, bsp_equation equation);

/* The smallest frame around a box that is not empty, but no larger than the grid's. */
bsp_frame bsp_frame_around(bsp_arena *arena, bsp_plane_table *table, const bsp_box *box);

#endif
