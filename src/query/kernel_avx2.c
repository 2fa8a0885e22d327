/* The query kernel for x86-64 processors with AVX2. Elsewhere it is the portable one again. */
#define KERNEL_AVX2
#include "common/base/simd.h"
#include "query/contact.h"
#include "query/index_update.h"
#include "query/locate.h"

KERNEL_BEGIN
#include "query/kernel/crossing.inc"
KERNEL_END

bsp_query_kernel bsp_query_avx2_kernel(void)
{
    return (bsp_query_kernel){find_faces, find_in_bvh, any_crossing, first_crossing};
}
