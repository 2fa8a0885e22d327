/* The vis kernel for x86-64 processors with AVX2. Its polygons have eight corners, which fill these
 * vectors, and compiled for AVX-512 it measured no faster. */
#define KERNEL_AVX2
#include "vis/cluster_mask.h"

KERNEL_BEGIN
#include "vis/kernel/aiming.inc"
#include "vis/kernel/frontier.inc"
#include "vis/kernel/shaft_flood.inc"
KERNEL_END

bsp_vis_kernel bsp_vis_avx2_kernel(void)
{
    return (bsp_vis_kernel){cast_rays, search_frontier, floods_through};
}
