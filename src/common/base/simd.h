/* Vectors of floats, and the choice between the builds of a kernel.
 *
 * A kernel is an inner loop whose body, in kernel/NAME.inc, is compiled twice: once for any
 * processor, and once for AVX2 by a file that defines KERNEL_AVX2 before its first include and puts
 * the body between KERNEL_BEGIN and KERNEL_END. Except where noted, every operation here rounds as
 * IEEE 754 says, whichever instructions carry it out, so both builds give the same bits. */
#ifndef BSP_BASE_SIMD_H
#define BSP_BASE_SIMD_H

/* The header of all instruction sets is slow to compile, so only the AVX2 builds read it. */
#if defined __x86_64__ && defined KERNEL_AVX2
#include <immintrin.h>
#elif defined __SSE2__
#include <emmintrin.h>
#endif
#include <math.h>

#include "common/base/arena.h"

#ifndef __x86_64__
#undef KERNEL_AVX2
#endif

#define KERNEL_INLINE static inline __attribute__((always_inline))

#ifndef KERNEL_AVX2
#define KERNEL_BEGIN
#define KERNEL_END
#elif defined __clang__
#define KERNEL_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define KERNEL_BEGIN                                                                               \
    KERNEL_PRAGMA(clang attribute push(__attribute__((target("avx2,fma,bmi,bmi2,popcnt"))),        \
                                       apply_to = function))
#define KERNEL_END _Pragma("clang attribute pop")
#else
#define KERNEL_BEGIN _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,fma,bmi,bmi2,popcnt\")")
#define KERNEL_END _Pragma("GCC pop_options")
#endif

/* Whether this processor runs the AVX2 build of a kernel. */
static inline bool bsp_has_avx2(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

/* Four numbers, which SSE2 and NEON hold in one register. */
typedef float quad __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t quad_ints __attribute__((vector_size(sizeof(quad))));

/* Eight numbers, aligned no more than an arena's memory is. A comparison gives a mask: lane_ints
 * with all bits set where it holds. */
enum { LANES = 8, ALL_LANES = (1 << LANES) - 1 };
#define LANES_OF_TYPE __attribute__((vector_size(LANES * 4), aligned(BSP_ARENA_ALIGNMENT)))
typedef float lanes LANES_OF_TYPE;
typedef int32_t lane_ints LANES_OF_TYPE;
typedef uint32_t lane_words LANES_OF_TYPE;

#define LANE_NUMBERS ((lane_ints){0, 1, 2, 3, 4, 5, 6, 7})

KERNEL_INLINE quad quad_at(const float *first)
{
    quad all;
    __builtin_memcpy(&all, first, sizeof all);
    return all;
}

/* Two doubles, which fill the same register. */
typedef double double_pair __attribute__((vector_size(sizeof(quad))));

KERNEL_INLINE double_pair double_pair_min(double_pair a, double_pair b)
{
#ifdef __SSE2__
    return _mm_min_pd(a, b);
#else
    return (double_pair){BSP_MIN(a[0], b[0]), BSP_MIN(a[1], b[1])};
#endif
}

KERNEL_INLINE double_pair double_pair_max(double_pair a, double_pair b)
{
#ifdef __SSE2__
    return _mm_max_pd(a, b);
#else
    return (double_pair){BSP_MAX(a[0], b[0]), BSP_MAX(a[1], b[1])};
#endif
}

/* Bit i is set if a exceeds b in place i. */
KERNEL_INLINE uint32_t double_pair_above(double_pair a, double_pair b)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_pd((double_pair)(a > b));
#else
    return (uint32_t)(a[0] > b[0]) | (uint32_t)(a[1] > b[1]) << 1;
#endif
}

/* Both give b if either is not a number. */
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

KERNEL_INLINE quad quad_sqrt(quad a)
{
#ifdef __SSE2__
    return _mm_sqrt_ps(a);
#else
    return (quad){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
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

KERNEL_BEGIN

/* Compilers split arithmetic on lanes into the vectors that the processor has, but they compare
 * one number at a time. So without AVX2, all else is done on two quads. */
typedef union lane_halves {
    lanes whole;
    quad parts[2];
} lane_halves;

#define LOW_HALF(a) (((lane_halves){.whole = (lanes)(a)}).parts[0])
#define HIGH_HALF(a) (((lane_halves){.whole = (lanes)(a)}).parts[1])
#define JOIN_HALVES(low, high) (((lane_halves){.parts = {(quad)(low), (quad)(high)}}).whole)

#ifdef KERNEL_AVX2
#define WITH_AVX2(wide, portable) (wide)
#else
#define WITH_AVX2(wide, portable) (portable)
#endif

KERNEL_INLINE lanes lanes_of(float value)
{
    return (lanes){value, value, value, value, value, value, value, value};
}

/* With memcpy, GCC would move two halves through the stack, and the whole load would then stall. */
typedef float loose_lanes __attribute__((vector_size(LANES * 4), aligned(4), may_alias));

KERNEL_INLINE lanes lanes_at(const float *first)
{
    return *(const loose_lanes *)first;
}

KERNEL_INLINE void lanes_store(float *first, lanes all)
{
    *(loose_lanes *)first = all;
}

KERNEL_INLINE lanes lanes_abs(lanes a)
{
    return (lanes)((lane_ints)a & INT32_MAX);
}

KERNEL_INLINE float lanes_sum(lanes a)
{
    return ((a[0] + a[4]) + (a[1] + a[5])) + ((a[2] + a[6]) + (a[3] + a[7]));
}

KERNEL_INLINE lanes lanes_min(lanes a, lanes b)
{
    return WITH_AVX2(_mm256_min_ps(a, b), JOIN_HALVES(quad_min(LOW_HALF(a), LOW_HALF(b)),
                                                      quad_min(HIGH_HALF(a), HIGH_HALF(b))));
}

KERNEL_INLINE lanes lanes_max(lanes a, lanes b)
{
    return WITH_AVX2(_mm256_max_ps(a, b), JOIN_HALVES(quad_max(LOW_HALF(a), LOW_HALF(b)),
                                                      quad_max(HIGH_HALF(a), HIGH_HALF(b))));
}

KERNEL_INLINE lanes lanes_sqrt(lanes a)
{
    return WITH_AVX2(_mm256_sqrt_ps(a),
                     JOIN_HALVES(quad_sqrt(LOW_HALF(a)), quad_sqrt(HIGH_HALF(a))));
}

/* The mask of a > b. */
KERNEL_INLINE lane_ints lanes_exceed(lanes a, lanes b)
{
    return WITH_AVX2(
        a > b, (lane_ints)JOIN_HALVES(LOW_HALF(a) > LOW_HALF(b), HIGH_HALF(a) > HIGH_HALF(b)));
}

/* The mask of a > b for integers. */
KERNEL_INLINE lane_ints lane_ints_exceed(lane_ints a, lane_ints b)
{
    return WITH_AVX2(a > b,
                     (lane_ints)JOIN_HALVES((quad_ints)LOW_HALF(a) > (quad_ints)LOW_HALF(b),
                                            (quad_ints)HIGH_HALF(a) > (quad_ints)HIGH_HALF(b)));
}

/* Bit i is set if lane i is negative, as it is in a mask that holds there. */
KERNEL_INLINE uint32_t lanes_signs(lane_ints a)
{
    return WITH_AVX2((uint32_t)_mm256_movemask_ps((lanes)a),
                     quad_signs((quad_ints)LOW_HALF(a)) | quad_signs((quad_ints)HIGH_HALF(a)) << 4);
}

/* Bit i is set if a exceeds b in lane i. */
KERNEL_INLINE uint32_t lanes_above(lanes a, lanes b)
{
    return lanes_signs(lanes_exceed(a, b));
}

/* a where the mask holds, and b elsewhere. */
KERNEL_INLINE lanes lanes_select(lane_ints mask, lanes a, lanes b)
{
    return WITH_AVX2(_mm256_blendv_ps(b, a, (lanes)mask),
                     (lanes)(((lane_ints)a & mask) | ((lane_ints)b & ~mask)));
}

/* Lane i of the result is lane from[i] of a. */
KERNEL_INLINE lanes lanes_pick(lanes a, lane_ints from)
{
    return WITH_AVX2(_mm256_permutevar8x32_ps(a, (__m256i)from),
                     ((lanes){a[from[0]], a[from[1]], a[from[2]], a[from[3]], a[from[4]],
                              a[from[5]], a[from[6]], a[from[7]]}));
}

/* a * b - c. The builds round it differently, so no answer may depend on its last bit. */
KERNEL_INLINE lanes lanes_mul_sub(lanes a, lanes b, lanes c)
{
    return WITH_AVX2(_mm256_fmsub_ps(a, b, c), a * b - c);
}

/* The least and the greatest, except that of two negative numbers they may give either. That lets
 * AVX2 compare them as integers, which is quicker. */
KERNEL_INLINE lanes lanes_quick_min(lanes a, lanes b)
{
    return WITH_AVX2((lanes)_mm256_min_epi32((__m256i)a, (__m256i)b), lanes_min(a, b));
}

KERNEL_INLINE lanes lanes_quick_max(lanes a, lanes b)
{
    return WITH_AVX2((lanes)_mm256_max_epi32((__m256i)a, (__m256i)b), lanes_max(a, b));
}

KERNEL_END

#endif
