/* Vectors and boxes in doubles, for everything that need not be exact. */
#ifndef BSP_GEOMETRY_VEC3_H
#define BSP_GEOMETRY_VEC3_H

#include <math.h>

#include "common/base/basics.h"

typedef union bsp_vec3 {
    struct {
        double x, y, z;
    };
    double v[3];
} bsp_vec3;

static inline bsp_vec3 bsp_vec3_of(double x, double y, double z)
{
    return (bsp_vec3){.v = {x, y, z}};
}

static inline bsp_vec3 bsp_vec3_add(bsp_vec3 a, bsp_vec3 b)
{
    return bsp_vec3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline bsp_vec3 bsp_vec3_sub(bsp_vec3 a, bsp_vec3 b)
{
    return bsp_vec3_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

/* Makes no negative zeros. */
static inline bsp_vec3 bsp_vec3_negate(bsp_vec3 a)
{
    return bsp_vec3_sub(bsp_vec3_of(0, 0, 0), a);
}

static inline bsp_vec3 bsp_vec3_scale(bsp_vec3 a, double factor)
{
    return bsp_vec3_of(a.x * factor, a.y * factor, a.z * factor);
}

static inline double bsp_vec3_dot(bsp_vec3 a, bsp_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bsp_vec3 bsp_vec3_cross(bsp_vec3 a, bsp_vec3 b)
{
    return bsp_vec3_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double bsp_vec3_length(bsp_vec3 a)
{
    return sqrt(bsp_vec3_dot(a, a));
}

/* The zero vector stays zero. */
static inline bsp_vec3 bsp_vec3_unit(bsp_vec3 a)
{
    const double length = bsp_vec3_length(a);
    return length > 0 ? bsp_vec3_of(a.x / length, a.y / length, a.z / length) : a;
}

static inline bsp_vec3 bsp_vec3_lerp(bsp_vec3 from, bsp_vec3 to, double fraction)
{
    return bsp_vec3_add(from, bsp_vec3_scale(bsp_vec3_sub(to, from), fraction));
}

/* The axis of the largest component; the earliest of equals. */
static inline uint32_t bsp_vec3_major_axis(bsp_vec3 a)
{
    const uint32_t axis = fabs(a.y) > fabs(a.x);
    return fabs(a.z) > fabs(a.v[axis]) ? 2 : axis;
}

static inline bsp_vec3 bsp_nearest_on_segment(bsp_vec3 a, bsp_vec3 b, bsp_vec3 point)
{
    const bsp_vec3 along = bsp_vec3_sub(b, a);
    const double fraction =
        bsp_vec3_dot(bsp_vec3_sub(point, a), along) / bsp_vec3_dot(along, along);
    return bsp_vec3_lerp(a, b, fraction > 0 ? fmin(fraction, 1) : 0);
}

/* The area of a flat polygon with these corners. */
static inline double bsp_loop_area(const bsp_vec3 *corners, uint32_t count)
{
    bsp_vec3 doubled = {0};
    for (uint32_t i = 2; i < count; i++)
        doubled = bsp_vec3_add(doubled, bsp_vec3_cross(bsp_vec3_sub(corners[i - 1], corners[0]),
                                                       bsp_vec3_sub(corners[i], corners[0])));
    return bsp_vec3_length(doubled) / 2;
}

typedef struct bsp_box {
    bsp_vec3 min, max;
} bsp_box;

static inline bsp_box bsp_box_empty(void)
{
    return (bsp_box){bsp_vec3_of(HUGE_VAL, HUGE_VAL, HUGE_VAL),
                     bsp_vec3_of(-HUGE_VAL, -HUGE_VAL, -HUGE_VAL)};
}

static inline bool bsp_box_is_empty(const bsp_box *box)
{
    return !(box->min.x <= box->max.x);
}

static inline void bsp_box_add_box(bsp_box *box, const bsp_box *other)
{
    for (int axis = 0; axis < 3; axis++) {
        box->min.v[axis] = BSP_MIN(box->min.v[axis], other->min.v[axis]);
        box->max.v[axis] = BSP_MAX(box->max.v[axis], other->max.v[axis]);
    }
}

static inline void bsp_box_add(bsp_box *box, bsp_vec3 point)
{
    bsp_box_add_box(box, &(bsp_box){point, point});
}

static inline bsp_box bsp_box_grown(bsp_box box, double margin)
{
    const bsp_vec3 step = bsp_vec3_of(margin, margin, margin);
    return (bsp_box){bsp_vec3_sub(box.min, step), bsp_vec3_add(box.max, step)};
}

/* Boxes that only touch count too. */
static inline bool bsp_box_overlaps(const bsp_box *a, const bsp_box *b)
{
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

/* A box in single precision, for storing many. */
typedef struct bsp_bounds {
    float min[3], max[3];
} bsp_bounds;

/* Rounds outward. */
static inline bsp_bounds bsp_bounds_around(const bsp_box *box)
{
    bsp_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        const float min = (float)box->min.v[axis];
        const float max = (float)box->max.v[axis];
        bounds.min[axis] = (double)min > box->min.v[axis] ? nextafterf(min, -HUGE_VALF) : min;
        bounds.max[axis] = (double)max < box->max.v[axis] ? nextafterf(max, HUGE_VALF) : max;
    }
    return bounds;
}

static inline bsp_box bsp_box_of_bounds(const bsp_bounds *bounds)
{
    return (bsp_box){
        bsp_vec3_of((double)bounds->min[0], (double)bounds->min[1], (double)bounds->min[2]),
        bsp_vec3_of((double)bounds->max[0], (double)bounds->max[1], (double)bounds->max[2])};
}

#endif
