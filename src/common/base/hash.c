#include "common/base/hash.h"

#include <string.h>

static void place(bsp_hash_index *index, bsp_hash_slot slot)
{
    const uint32_t mask = index->capacity - 1;
    uint32_t position = slot.hash & mask;
    while (index->slots[position].item != BSP_NONE)
        position = (position + 1) & mask;
    index->slots[position] = slot;
}

void bsp_hash_reserve(bsp_arena *arena, bsp_hash_index *index, size_t count)
{
    if (count <= index->capacity / 2)
        return;
    if (count > UINT32_MAX / 4)
        bsp_arena_exhausted(arena);
    uint32_t capacity = 16;
    while (capacity / 2 < count)
        capacity *= 2;

    const bsp_hash_index old = *index;
    index->slots = BSP_NEW(arena, bsp_hash_slot, capacity);
    index->capacity = capacity;
    memset(index->slots, 0xff, capacity * sizeof *index->slots);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].item != BSP_NONE)
            place(index, old.slots[i]);
}

void bsp_hash_add(bsp_arena *arena, bsp_hash_index *index, uint64_t hash, uint32_t item)
{
    bsp_hash_reserve(arena, index, (size_t)index->count + 1);
    place(index, (bsp_hash_slot){(uint32_t)hash, item});
    index->count++;
}
