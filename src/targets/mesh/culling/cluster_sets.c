#include "targets/mesh/culling/cluster_sets.h"

#include <string.h>

cull_sets cull_sets_new(bsp_arena *arena, uint32_t last)
{
    cull_sets self = {.arena = arena, .gathered = BSP_NEW_ZEROED(arena, uint64_t, last / 64 + 1)};
    BSP_RESERVE(arena, self.words, 1);
    return self;
}

/* Words mostly come in rising order, so each is put in its place at once. */
static void add_word(cull_sets *self, uint32_t index, uint64_t bits)
{
    if (self->gathered[index] == 0) {
        uint32_t *slot = BSP_EXTEND(self->arena, self->touched, 1);
        for (; slot > self->touched.items && slot[-1] > index; slot--)
            *slot = slot[-1];
        *slot = index;
    }
    self->gathered[index] |= bits;
}

void cull_sets_add_cluster(cull_sets *self, uint32_t cluster)
{
    add_word(self, cluster / 64, UINT64_C(1) << cluster % 64);
}

void cull_sets_add_set(cull_sets *self, uint32_t set)
{
    const bsp_range words = self->sets.items[set];
    for (uint32_t i = words.first; i < bsp_range_end(words); i++)
        add_word(self, (uint32_t)self->words.items[i].index, self->words.items[i].bits);
}

uint32_t cull_sets_finish(cull_sets *self)
{
    const bsp_range range = {self->words.count, self->touched.count};
    cull_word *const words = BSP_EXTEND(self->arena, self->words, range.count);
    for (uint32_t i = 0; i < range.count; i++) {
        words[i] = (cull_word){self->touched.items[i], self->gathered[self->touched.items[i]]};
        self->gathered[words[i].index] = 0;
    }
    self->touched.count = 0;

    const size_t size = range.count * sizeof *words;
    const uint64_t hash = bsp_hash_bytes(words, size);
    bsp_hash_probe probe = bsp_hash_find(&self->index, hash);
    for (uint32_t set; (set = bsp_hash_next(&probe)) != BSP_NONE;) {
        const bsp_range other = self->sets.items[set];
        if (other.count == range.count &&
            memcmp(self->words.items + other.first, words, size) == 0) {
            self->words.count = range.first;
            return set;
        }
    }
    bsp_hash_add(self->arena, &self->index, hash, self->sets.count);
    BSP_PUSH(self->arena, self->sets, range);
    return self->sets.count - 1;
}
