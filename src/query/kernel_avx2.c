/* The kernel for x86-64 processors with AVX2 and FMA. */
#include "query/contact.h"
#include "query/index_update.h"
#include "query/locate.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma,bmi"))), apply_to = function)
#else
#pragma GCC target("avx2,fma,bmi")
#endif

#define KERNEL_AVX2
#include "query/crossing.h"

bsp_query_kernel bsp_query_avx2_kernel(void)
{
    return (bsp_query_kernel){find_faces, any_crossing, first_crossing};
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
