/* Floats side by side: four in a quad, and in lanes as many as the kernel's processor takes. */
#ifndef BSP_QUERY_LANES_H
#define BSP_QUERY_LANES_H

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "common/geometry/vec3.h"

#define KERNEL_INLINE static inline __attribute__((always_inline))

typedef float quad __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t quad_ints __attribute__((vector_size(sizeof(quad))));

KERNEL_INLINE quad quad_of(bsp_vec3 a)
{
    return (quad){(float)a.x, (float)a.y, (float)a.z, 0};
}

KERNEL_INLINE quad quad_min(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return (quad)(((quad_ints)a & (a < b)) | ((quad_ints)b & ~(a < b)));
#endif
}

KERNEL_INLINE quad quad_max(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return (quad)(((quad_ints)a & (a > b)) | ((quad_ints)b & ~(a > b)));
#endif
}

/* Bit i is set if number i is negative, as a comparison that holds is. */
KERNEL_INLINE uint32_t quad_signs(quad_ints a)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((quad)a);
#else
    const quad_ints bits = (a >> 31) & (quad_ints){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

#ifdef KERNEL_AVX2
enum { LANES = 8 };
#define LANE_NUMBERS ((lanes){0, 1, 2, 3, 4, 5, 6, 7})
#else
enum { LANES = 4 };
#define LANE_NUMBERS ((lanes){0, 1, 2, 3})
#endif

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_ints __attribute__((vector_size(sizeof(lanes))));
typedef uint32_t lane_words __attribute__((vector_size(sizeof(lanes))));

KERNEL_INLINE lanes lanes_of(float value)
{
    return value - (lanes){0};
}

KERNEL_INLINE lanes lanes_at(const float *first)
{
    lanes all;
    __builtin_memcpy(&all, first, sizeof all);
    return all;
}

KERNEL_INLINE lanes lanes_abs(lanes a)
{
    return (lanes)((lane_ints)a & INT32_MAX);
}

#ifdef KERNEL_AVX2

KERNEL_INLINE uint32_t lanes_signs(lane_ints a)
{
    return (uint32_t)_mm256_movemask_ps((lanes)a);
}

/* a * b - c. Kernels differ in how they round it, so no answer may hang on its last bit. */
KERNEL_INLINE lanes lanes_mul_sub(lanes a, lanes b, lanes c)
{
    return _mm256_fmsub_ps(a, b, c);
}

/* Of two negative numbers these may take either, which lets them compare as integers do. */
KERNEL_INLINE lanes lanes_sooner(lanes a, lanes b)
{
    return (lanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

KERNEL_INLINE lanes lanes_later(lanes a, lanes b)
{
    return (lanes)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

#else

KERNEL_INLINE uint32_t lanes_signs(lane_ints a)
{
    return quad_signs(a);
}

KERNEL_INLINE lanes lanes_mul_sub(lanes a, lanes b, lanes c)
{
    return a * b - c;
}

KERNEL_INLINE lanes lanes_sooner(lanes a, lanes b)
{
    return quad_min(a, b);
}

KERNEL_INLINE lanes lanes_later(lanes a, lanes b)
{
    return quad_max(a, b);
}

#endif
#endif
