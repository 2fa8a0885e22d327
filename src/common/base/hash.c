#include "common/base/hash.h"

#include <string.h>

uint64_t bsp_hash_bytes(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint64_t hash = size;
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = bsp_hash_mix(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *bytes++;
    return bsp_hash_mix(hash, word);
}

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

uint32_t bsp_hash_find_record(const bsp_hash_index *index, const void *items, const void *record,
                              size_t size)
{
    bsp_hash_probe probe = bsp_hash_find(index, bsp_hash_bytes(record, size));
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (memcmp((const char *)items + i * size, record, size) == 0)
            return i;
    return BSP_NONE;
}

uint32_t bsp_hash_intern(bsp_arena *arena, bsp_hash_index *index, void *items, uint32_t *count,
                         const void *record, size_t size)
{
    const uint32_t found = bsp_hash_find_record(index, items, record, size);
    if (found != BSP_NONE)
        return found;
    bsp_hash_add(arena, index, bsp_hash_bytes(record, size), *count);
    memcpy((char *)items + *count * size, record, size);
    return (*count)++;
}
