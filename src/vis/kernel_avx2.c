/* The kernel for x86-64 processors with AVX2. Its polygons have eight corners, which fill these
 * vectors, and compiled for AVX-512 it measured no faster. */
#include "common/base/random.h"
#include "common/level/portal_graph.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

#define KERNEL_AVX2
#include "vis/kernel/frontier.inc"
#include "vis/kernel/rays.inc"
#include "vis/kernel/shaft_flood.inc"

bsp_vis_kernel bsp_vis_avx2_kernel(void)
{
    return (bsp_vis_kernel){cast_rays, search_frontier, floods_through};
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
