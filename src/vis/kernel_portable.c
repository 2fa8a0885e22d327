/* The kernel for any processor. */
#include "vis/flood.h"
#include "vis/frontier.h"
#include "vis/rays.h"

bsp_vis_kernel bsp_vis_portable_kernel(void)
{
    return (bsp_vis_kernel){cast_rays, search_frontier, floods_through};
}
