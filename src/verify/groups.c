#include "verify/groups.h"

verify_groups verify_group(bsp_arena *arena, const verify_members *members, uint32_t group_count)
{
    uint32_t *const starts = BSP_NEW_ZEROED(arena, uint32_t, (size_t)group_count + 1);
    uint32_t *const items = BSP_NEW(arena, uint32_t, members->count);
    for (uint32_t i = 0; i < members->count; i++)
        starts[members->items[i].key]++;
    for (uint32_t group = 0; group < group_count; group++)
        starts[group + 1] += starts[group];
    for (uint32_t i = members->count; i-- > 0;)
        items[--starts[members->items[i].key]] = members->items[i].item;
    return (verify_groups){starts, items};
}
