/* What the kernel does to lanes beyond C's operators. Every operation rounds as IEEE 754 says,
 * whichever instructions carry it out, so all builds of the kernel give the same bits. */
#ifndef BSP_VIS_LANES_H
#define BSP_VIS_LANES_H

#ifdef KERNEL_AVX2
#include <immintrin.h>
#endif

#include "vis/graph.h"

typedef int32_t lane_ints __attribute__((vector_size(sizeof(lanes))));

#define LANE_NUMBERS ((lane_ints){0, 1, 2, 3, 4, 5, 6, 7})
#define KERNEL_INLINE static inline __attribute__((always_inline))

KERNEL_INLINE lanes lanes_of(float value)
{
    return (lanes){value, value, value, value, value, value, value, value};
}

KERNEL_INLINE lanes lanes_abs(lanes a)
{
    return (lanes)((lane_ints)a & INT32_MAX);
}

KERNEL_INLINE float lanes_sum(lanes a)
{
    return ((a[0] + a[4]) + (a[1] + a[5])) + ((a[2] + a[6]) + (a[3] + a[7]));
}

#ifdef KERNEL_AVX2

KERNEL_INLINE lanes lanes_min(lanes a, lanes b)
{
    return _mm256_min_ps(a, b);
}

KERNEL_INLINE lanes lanes_max(lanes a, lanes b)
{
    return _mm256_max_ps(a, b);
}

/* Lane i of the result is lane from[i] of a. */
KERNEL_INLINE lanes lanes_pick(lanes a, lane_ints from)
{
    return _mm256_permutevar8x32_ps(a, (__m256i)from);
}

/* Bit i is set if a exceeds b in lane i. */
KERNEL_INLINE uint32_t lanes_above(lanes a, lanes b)
{
    return (uint32_t)_mm256_movemask_ps((lanes)(a > b));
}

#else

/* Compilers split arithmetic on lanes into the vectors that the processor has, but not
 * comparisons. These are halves that SSE2 and NEON can hold. */
typedef float half __attribute__((vector_size(sizeof(lanes) / 2)));
typedef int32_t half_ints __attribute__((vector_size(sizeof(half))));

typedef union halves {
    lanes whole;
    half parts[2];
} halves;

KERNEL_INLINE half half_choose(half_ints holds, half a, half b)
{
    return (half)(((half_ints)a & holds) | ((half_ints)b & ~holds));
}

KERNEL_INLINE lanes lanes_min(lanes a, lanes b)
{
    const halves x = {a};
    const halves y = {b};
    return (halves){.parts = {half_choose(x.parts[0] < y.parts[0], x.parts[0], y.parts[0]),
                              half_choose(x.parts[1] < y.parts[1], x.parts[1], y.parts[1])}}
        .whole;
}

KERNEL_INLINE lanes lanes_max(lanes a, lanes b)
{
    const halves x = {a};
    const halves y = {b};
    return (halves){.parts = {half_choose(x.parts[0] > y.parts[0], x.parts[0], y.parts[0]),
                              half_choose(x.parts[1] > y.parts[1], x.parts[1], y.parts[1])}}
        .whole;
}

KERNEL_INLINE lanes lanes_pick(lanes a, lane_ints from)
{
    return (lanes){a[from[0]], a[from[1]], a[from[2]], a[from[3]],
                   a[from[4]], a[from[5]], a[from[6]], a[from[7]]};
}

KERNEL_INLINE uint32_t lanes_above(lanes a, lanes b)
{
    const halves x = {a};
    const halves y = {b};
    const half_ints bits = ((x.parts[0] > y.parts[0]) & (half_ints){1, 2, 4, 8}) |
                           ((x.parts[1] > y.parts[1]) & (half_ints){16, 32, 64, 128});
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
}

#endif
#endif
