/* The kernel for any processor. */
#include "query/kernel/crossing.inc"

bsp_query_kernel bsp_query_portable_kernel(void)
{
    return (bsp_query_kernel){find_faces, any_crossing, first_crossing};
}
