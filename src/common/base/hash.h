/* A hash index over items that live in the caller's own array. It keeps only hashes and
 * positions, so the caller decides what is equal:
 *
 *     bsp_hash_probe probe = bsp_hash_find(&index, hash);
 *     for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
 *         if (equal(items[i], wanted))
 *             return i;
 */
#ifndef BSP_BASE_HASH_H
#define BSP_BASE_HASH_H

#include <string.h>

#include "common/base/array.h"

typedef struct bsp_hash_slot {
    uint32_t hash;
    uint32_t item;
} bsp_hash_slot;

/* Zeroed, it is empty. */
typedef struct bsp_hash_index {
    bsp_hash_slot *slots;
    uint32_t capacity; /* A power of two. */
    uint32_t count;
} bsp_hash_index;

typedef struct bsp_hash_probe {
    const bsp_hash_index *index;
    uint32_t hash;
    uint32_t position;
} bsp_hash_probe;

/* Folds one more value into a hash that starts at 0. */
static inline uint64_t bsp_hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value ^ (value >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

/* This and the functions of records are inline, because the size is mostly a constant. */
static inline uint64_t bsp_hash_bytes(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    uint64_t hash = size;
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = bsp_hash_mix(hash, word);
    }
    /* The analyzer takes the bytes within a struct's wider fields for uninitialised. */
    for (word = 0; size > 0; size--)
        word = word << 8 | *bytes++; /* NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult) */
    return bsp_hash_mix(hash, word);
}

static inline bsp_hash_probe bsp_hash_find(const bsp_hash_index *index, uint64_t hash)
{
    return (bsp_hash_probe){index, (uint32_t)hash, (uint32_t)hash};
}

/* The next item that was added with the probe's hash, or BSP_NONE. */
static inline uint32_t bsp_hash_next(bsp_hash_probe *probe)
{
    const bsp_hash_index *const index = probe->index;
    if (index->count == 0)
        return BSP_NONE;
    for (;;) {
        const bsp_hash_slot slot = index->slots[probe->position++ & (index->capacity - 1)];
        if (slot.item == BSP_NONE || slot.hash == probe->hash)
            return slot.item;
    }
}

/* Makes room for count items in all. */
void bsp_hash_reserve(bsp_arena *arena, bsp_hash_index *index, size_t count);

void bsp_hash_add(bsp_arena *arena, bsp_hash_index *index, uint64_t hash, uint32_t item);

/* For items that are equal when their bytes are. Returns BSP_NONE if the record is not there. */
static inline uint32_t bsp_hash_find_record(const bsp_hash_index *index, const void *items,
                                            const void *record, size_t size)
{
    if (!items)
        return BSP_NONE;
    bsp_hash_probe probe = bsp_hash_find(index, bsp_hash_bytes(record, size));
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (memcmp((const char *)items + i * size, record, size) == 0)
            return i;
    return BSP_NONE;
}

static inline uint32_t bsp_hash_intern(bsp_arena *arena, bsp_hash_index *index, void *items,
                                       uint32_t *count, const void *record, size_t size)
{
    const uint32_t found = bsp_hash_find_record(index, items, record, size);
    if (found != BSP_NONE)
        return found;
    bsp_hash_add(arena, index, bsp_hash_bytes(record, size), *count);
    memcpy((char *)items + *count * size, record, size);
    return (*count)++;
}

/* Finds or appends such a record in a BSP_ARRAY, and yields its position. */
#define BSP_INTERN(arena, array, index, record)                                                    \
    (BSP_RESERVE(arena, array, 1),                                                                 \
     bsp_hash_intern(arena, index, (array).items, &(array).count, record, sizeof *(array).items))

#endif
