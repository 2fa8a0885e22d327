#include "targets/mesh/culling/chunks.h"

#include "common/base/heap.h"

enum { CANDIDATES = 24, REFINEMENTS = 3 };

typedef struct chunk {
    uint32_t primitive;
    bsp_range items;
    uint32_t viewer; /* Its best split is into what this viewer sees, and the rest. */
} chunk;

typedef struct chunker {
    bsp_arena *arena;
    const cull_chunk_job *job;
    BSP_ARRAY(chunk) chunks;
    bsp_heap by_gain;
} chunker;

static const cull_signature *signature_of(const cull_chunk_job *job, uint32_t item)
{
    return &job->signatures[job->items[item].set];
}

static bool is_seen_by(const cull_signature *signature, uint32_t viewer)
{
    return signature->words[viewer / 64] >> viewer % 64 & 1;
}

/* The viewers that see some of the items, but not all. */
static uint32_t find_divided_viewers(const cull_chunk_job *job, bsp_range items,
                                     uint16_t viewers[CULL_VIEWERS])
{
    const cull_signature *const first = signature_of(job, items.first);
    cull_signature differ = {{0}};
    for (uint32_t i = items.first; i < bsp_range_end(items); i++)
        for (int word = 0; word < CULL_SIGNATURE_WORDS; word++)
            differ.words[word] |= first->words[word] ^ signature_of(job, i)->words[word];
    uint32_t count = 0;
    for (uint32_t viewer = 0; viewer < CULL_VIEWERS; viewer++)
        if (is_seen_by(&differ, viewer))
            viewers[count++] = (uint16_t)viewer;
    return count;
}

static double gain_of_split(const cull_chunk_job *job, bsp_range items, uint32_t viewer)
{
    cull_signature halves[2] = {{{0}}, {{0}}};
    double triangles[2] = {0, 0};
    for (uint32_t i = items.first; i < bsp_range_end(items); i++) {
        const bool half = is_seen_by(signature_of(job, i), viewer);
        cull_signature_add(&halves[half], signature_of(job, i));
        triangles[half] += job->items[i].triangles;
    }
    const double cost = triangles[0] * cull_signature_share(&halves[0]) +
                        triangles[1] * cull_signature_share(&halves[1]);
    cull_signature_add(&halves[0], &halves[1]);
    return (triangles[0] + triangles[1]) * cull_signature_share(&halves[0]) - cost;
}

/* Viewers are in the order of the tree, so evenly spaced ones lie all over the level. */
static void plan_split(chunker *self, uint32_t number)
{
    chunk *const whole = &self->chunks.items[number];
    uint16_t viewers[CULL_VIEWERS];
    const uint32_t count = find_divided_viewers(self->job, whole->items, viewers);
    const uint32_t tries = BSP_MIN(count, CANDIDATES);
    double best = 0;
    for (uint32_t i = 0; i < tries; i++) {
        const uint32_t viewer = viewers[(2 * i + 1) * count / (2 * tries)];
        const double gain = gain_of_split(self->job, whole->items, viewer);
        if (gain > best) {
            best = gain;
            whole->viewer = viewer;
        }
    }
    if (best > self->job->least_gain)
        bsp_heap_push(self->arena, &self->by_gain, -best, number);
}

static void split(chunker *self, uint32_t number)
{
    cull_item *const items = self->job->items;
    const chunk whole = self->chunks.items[number];
    const uint32_t added = self->job->primitives[whole.primitive].chunk_count++;
    uint32_t end = bsp_range_end(whole.items);
    for (uint32_t i = end; i-- > whole.items.first;) {
        if (is_seen_by(signature_of(self->job, i), whole.viewer)) {
            const cull_item seen = {items[i].set, items[i].triangles, added};
            items[i] = items[--end];
            items[end] = seen;
        }
    }
    self->chunks.items[number].items.count = end - whole.items.first;
    BSP_PUSH(self->arena, self->chunks,
             (chunk){whole.primitive, .items = {end, bsp_range_end(whole.items) - end}});
    plan_split(self, number);
    plan_split(self, self->chunks.count - 1);
}

static bool covers(const cull_signature *outer, const cull_signature *inner)
{
    for (int word = 0; word < CULL_SIGNATURE_WORDS; word++)
        if (inner->words[word] & ~outer->words[word])
            return false;
    return true;
}

/* Moves each item to the least seen chunk that all its viewers see anyway. */
static void refine(bsp_arena *scratch, const cull_chunk_job *job, const cull_primitive *primitive)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const bsp_range items = primitive->items;
    cull_signature *const seen = BSP_NEW_ZEROED(scratch, cull_signature, primitive->chunk_count);
    for (uint32_t i = items.first; i < bsp_range_end(items); i++)
        cull_signature_add(&seen[job->items[i].chunk], signature_of(job, i));
    double *const shares = BSP_NEW(scratch, double, primitive->chunk_count);
    for (uint32_t i = 0; i < primitive->chunk_count; i++)
        shares[i] = cull_signature_share(&seen[i]);

    for (uint32_t i = items.first; i < bsp_range_end(items); i++) {
        uint32_t *const best = &job->items[i].chunk;
        for (uint32_t other = 0; other < primitive->chunk_count; other++)
            if (shares[other] < shares[*best] && covers(&seen[other], signature_of(job, i)))
                *best = other;
    }
    bsp_arena_rewind(scratch, mark);
}

static void drop_empty_chunks(bsp_arena *arena, cull_item *items, cull_primitive *primitive)
{
    uint32_t *const numbers = bsp_alloc_nones(arena, primitive->chunk_count);
    primitive->chunk_count = 0;
    for (uint32_t i = primitive->items.first; i < bsp_range_end(primitive->items); i++) {
        if (numbers[items[i].chunk] == BSP_NONE)
            numbers[items[i].chunk] = primitive->chunk_count++;
        items[i].chunk = numbers[items[i].chunk];
    }
}

void cull_choose_chunks(bsp_arena *arena, const cull_chunk_job *job)
{
    chunker self = {.arena = bsp_arena_child(arena), .job = job};
    for (uint32_t i = 0; i < job->primitive_count; i++) {
        cull_primitive *const primitive = &job->primitives[i];
        primitive->chunk_count = 1;
        if (primitive->may_split && primitive->items.count > 1) {
            BSP_PUSH(self.arena, self.chunks, (chunk){i, .items = primitive->items});
            plan_split(&self, self.chunks.count - 1);
        }
    }
    for (uint32_t i = 0; i < job->most_splits && self.by_gain.count > 0; i++)
        split(&self, bsp_heap_pop(&self.by_gain));

    for (uint32_t i = 0; i < job->primitive_count; i++) {
        if (job->primitives[i].chunk_count == 1)
            continue;
        for (int round = 0; round < REFINEMENTS; round++)
            refine(self.arena, job, &job->primitives[i]);
        drop_empty_chunks(self.arena, job->items, &job->primitives[i]);
    }
    bsp_arena_free(self.arena);
}
