/* The query kernel for any processor. */
#include "query/kernel/crossing.inc"

bsp_query_kernel bsp_query_portable_kernel(void)
{
    return (bsp_query_kernel){find_faces, find_in_bvh, any_crossing, first_crossing};
}
