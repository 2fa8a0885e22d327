/* The vis kernel for any processor. */
#include "vis/kernel/aiming.inc"
#include "vis/kernel/frontier.inc"
#include "vis/kernel/shaft_flood.inc"

bsp_vis_kernel bsp_vis_portable_kernel(void)
{
    return (bsp_vis_kernel){cast_rays, search_frontier, floods_through};
}
