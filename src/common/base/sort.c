#include "common/base/sort.h"

enum { SHORT_LIST = 48, DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS };

static void insertion_sort(bsp_keyed *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const bsp_keyed entry = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1].key > entry.key; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static void sort_by_digit(const bsp_keyed *from, bsp_keyed *to, size_t count, unsigned shift)
{
    size_t starts[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGIT_VALUES + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGIT_VALUES]++] = from[i];
}

void bsp_sort(bsp_arena *scratch, bsp_keyed *entries, size_t count)
{
    if (count <= SHORT_LIST) {
        insertion_sort(entries, count);
        return;
    }
    uint32_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= entries[i].key ^ entries[0].key;

    const bsp_arena_mark mark = bsp_arena_here(scratch);
    bsp_keyed *const lists[2] = {entries, BSP_NEW(scratch, bsp_keyed, count)};
    unsigned sorted = 0;
    for (unsigned shift = 0; shift < 32; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGIT_VALUES == 0)
            continue;
        sort_by_digit(lists[sorted], lists[sorted ^ 1], count, shift);
        sorted ^= 1;
    }
    if (sorted)
        memcpy(entries, lists[1], count * sizeof *entries);
    bsp_arena_rewind(scratch, mark);
}
