/* A stable sort by integer key. Unlike qsort's, its order is the same on every system. */
#ifndef BSP_BASE_SORT_H
#define BSP_BASE_SORT_H

#include <string.h>

#include "common/base/arena.h"

typedef struct bsp_keyed {
    uint32_t key;
    uint32_t item;
} bsp_keyed;

/* Sorts by rising key. Leaves scratch as it found it. */
void bsp_sort(bsp_arena *scratch, bsp_keyed *entries, size_t count);

/* A key that rises with value. Complement it for a falling order. */
static inline uint32_t bsp_sort_key(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | UINT32_C(1) << 31;
}

#endif
