/* Points, directions and colours in floats: one in a quad, or eight side by side. */
#ifndef BSP_LIGHT_VECTORS_H
#define BSP_LIGHT_VECTORS_H

#include "common/base/simd.h"
#include "common/geometry/vec3.h"

#define FOR_EACH_BIT(bit, bits)                                                                    \
    for (uint32_t rest_##bit = (bits), (bit) = 0;                                                  \
         rest_##bit && ((bit) = (uint32_t)__builtin_ctz(rest_##bit), true);                        \
         rest_##bit &= rest_##bit - 1)

typedef struct light_vectors {
    lanes x, y, z;
} light_vectors;

typedef struct light_box {
    quad centre, half;
} light_box;

static inline quad light_quad(bsp_vec3 a)
{
    return (quad){(float)a.x, (float)a.y, (float)a.z, 0};
}

static inline bsp_vec3 light_vec3(quad a)
{
    return bsp_vec3_of((double)a[0], (double)a[1], (double)a[2]);
}

static inline quad light_grey(float value)
{
    return (quad){value, value, value, 0};
}

static inline quad light_abs(quad a)
{
    return (quad)((quad_ints)a & INT32_MAX);
}

static inline quad light_cross(quad a, quad b)
{
    return (quad){a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/* These four ignore the fourth number. */
static inline float light_dot(quad a, quad b)
{
    const quad product = a * b;
    return product[0] + product[1] + product[2];
}

static inline float light_length(quad a)
{
    return sqrtf(light_dot(a, a));
}

static inline float light_greatest(quad a)
{
    const float first = BSP_MAX(a[0], a[1]);
    return BSP_MAX(first, a[2]);
}

static inline quad light_lane(const light_vectors *all, uint32_t lane)
{
    return (quad){all->x[lane], all->y[lane], all->z[lane], 0};
}

static inline void light_set_lane(light_vectors *all, uint32_t lane, quad value)
{
    all->x[lane] = value[0];
    all->y[lane] = value[1];
    all->z[lane] = value[2];
}

static inline light_box light_box_between(quad min, quad max)
{
    return (light_box){(min + max) / 2, (max - min) / 2};
}

static inline light_box light_box_with(const light_box *box, quad point)
{
    return light_box_between(quad_min(box->centre - box->half, point),
                             quad_max(box->centre + box->half, point));
}

/* The square of the distance from a point to the nearest point of a box. */
static inline float light_box_gap(const light_box *box, quad point)
{
    const quad gap = quad_max(light_abs(point - box->centre) - box->half, (quad){0});
    return light_dot(gap, gap);
}

/* To about six digits, with the same bits on every system, which powf's are not. A base that is not
 * positive gives 0. */
static inline quad light_power(quad base, float exponent)
{
    enum { MANTISSA_BITS = 23, BIAS = 127, ONE = BIAS << MANTISSA_BITS };
    const float ln2 = 0.69314718f;
    const quad mantissa = (quad)(((quad_ints)base & ((1 << MANTISSA_BITS) - 1)) | ONE);
    const quad s = (mantissa - 1) / (mantissa + 1);
    quad series = {0};
    for (int power = 11; power > 0; power -= 2)
        series = series * s * s + 2 / (float)power;
    const quad binary = __builtin_convertvector(((quad_ints)base >> MANTISSA_BITS) - BIAS, quad);
    const quad limit = {100, 100, 100, 100};
    const quad log2 = quad_max(quad_min((binary + series * s / ln2) * exponent, limit), -limit);
    const quad_ints whole = __builtin_convertvector(log2, quad_ints);
    const quad rest = (log2 - __builtin_convertvector(whole, quad)) * ln2;
    quad result = {1, 1, 1, 1};
    for (int power = 8; power > 0; power--)
        result = 1 + result * rest * (1 / (float)power);
    return (quad)((quad_ints)(result * (quad)((whole + BIAS) << MANTISSA_BITS)) & (base > 0));
}

#endif
