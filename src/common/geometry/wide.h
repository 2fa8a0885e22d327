/* Integers of 128 and 256 bits. Arithmetic wraps, so a result is right whenever the result itself
 * fits, however large the terms were. */
#ifndef BSP_GEOMETRY_WIDE_H
#define BSP_GEOMETRY_WIDE_H

#include "common/base/basics.h"

__extension__ typedef __int128 bsp_int128;
__extension__ typedef unsigned __int128 bsp_uint128;

/* Two's complement. */
typedef struct bsp_int256 {
    bsp_uint128 low, high;
} bsp_int256;

/* The greatest common divisor, by Stein's algorithm: no division. */
static inline uint64_t bsp_common_factor(uint64_t a, uint64_t b)
{
    if (a == 0 || b == 0)
        return a | b;
    const int twos = __builtin_ctzll(a | b);
    a >>= __builtin_ctzll(a);
    while (b != 0 && a != 1) {
        b >>= __builtin_ctzll(b);
        const uint64_t smaller = BSP_MIN(a, b);
        b = BSP_MAX(a, b) - smaller;
        a = smaller;
    }
    return a << twos;
}

static inline bsp_uint128 bsp_int128_magnitude(bsp_int128 a)
{
    return a < 0 ? -(bsp_uint128)a : (bsp_uint128)a;
}

/* Within two roundings, and several times as fast as the compiler's conversion. */
static inline double bsp_uint128_to_double(bsp_uint128 a)
{
    return (double)(uint64_t)(a >> 64) * 0x1p64 + (double)(uint64_t)a;
}

static inline double bsp_int128_to_double(bsp_int128 a)
{
    const double magnitude = bsp_uint128_to_double(bsp_int128_magnitude(a));
    return a < 0 ? -magnitude : magnitude;
}

static inline bsp_int256 bsp_int256_of(bsp_int128 a)
{
    return (bsp_int256){(bsp_uint128)a, a < 0 ? ~(bsp_uint128)0 : 0};
}

static inline bsp_int256 bsp_int256_add(bsp_int256 a, bsp_int256 b)
{
    const bsp_uint128 low = a.low + b.low;
    return (bsp_int256){low, a.high + b.high + (low < a.low)};
}

static inline bsp_int256 bsp_int256_mul(bsp_int256 a, bsp_int256 b)
{
    const bsp_uint128 a0 = (uint64_t)a.low;
    const bsp_uint128 b0 = (uint64_t)b.low;
    const bsp_uint128 a1 = a.low >> 64;
    const bsp_uint128 b1 = b.low >> 64;
    const bsp_uint128 first = a1 * b0 + (a0 * b0 >> 64);
    const bsp_uint128 second = a0 * b1 + (uint64_t)first;
    const bsp_uint128 carried = a1 * b1 + (first >> 64) + (second >> 64);
    return (bsp_int256){a.low * b.low, carried + a.high * b.low + a.low * b.high};
}

static inline int bsp_int256_sign(bsp_int256 a)
{
    return a.high >> 127 ? -1 : (a.high | a.low) != 0;
}

/* Within three roundings. */
static inline double bsp_int256_to_double(bsp_int256 a)
{
    const bool negative = bsp_int256_sign(a) < 0;
    if (negative)
        a = bsp_int256_add((bsp_int256){~a.low, ~a.high}, bsp_int256_of(1));
    const double magnitude = bsp_uint128_to_double(a.high) * 0x1p128 + bsp_uint128_to_double(a.low);
    return negative ? -magnitude : magnitude;
}

#endif
