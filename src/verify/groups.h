/* Sorts the indices of records into numbered groups, keeping their order. */
#ifndef BSP_VERIFY_GROUPS_H
#define BSP_VERIFY_GROUPS_H

#include "common/base/array.h"
#include "common/base/sort.h"

typedef BSP_ARRAY(bsp_keyed) verify_members; /* Each key is the number of a group. */

typedef struct verify_groups {
    const uint32_t *starts;
    const uint32_t *items;
} verify_groups;

/* Within a group the members keep their order. */
verify_groups verify_group(bsp_arena *arena, const verify_members *members, uint32_t group_count);

/* Where a group lies in `items`. */
static inline bsp_range verify_group_range(const verify_groups *groups, uint32_t group)
{
    return (bsp_range){groups->starts[group], groups->starts[group + 1] - groups->starts[group]};
}

#endif
