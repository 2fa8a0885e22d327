/* A solver's state as a file. It uses the container of a .bspz, for its checksums. */
#include <string.h>

#include "common/base/hash.h"
#include "vis/solver.h"

enum part { IDENTITY, POSITION, KNOWN, NEW_PAIRS, DUE, FOUND, DEFERRED, BLOCKING, PART_COUNT };

static const struct {
    char tag[5];
    bsp_layout layout;
} formats[PART_COUNT] = {
    {"VIDN", BSP_LAYOUT(uint64_t, 1, 0, 0)},    {"VPOS", BSP_LAYOUT(vis_position, 3, 4, 0)},
    {"VKNO", BSP_LAYOUT(uint64_t, 1, 0, 0)},    {"VNEW", BSP_LAYOUT(vis_pair, 0, 2, 0)},
    {"VDUE", BSP_LAYOUT(search_ends, 0, 2, 0)}, {"VFOU", BSP_LAYOUT(vis_pair, 0, 2, 0)},
    {"VDEF", BSP_LAYOUT(search_ends, 0, 2, 0)}, {"VBLK", BSP_LAYOUT(uint32_t, 0, 1, 0)},
};

typedef struct records {
    const void *items;
    uint32_t count;
} records;

/* A hash of all that the result depends on. */
static uint64_t identity_of(const bsp_vis *vis)
{
    const vis_graph *const graph = &vis->state.graph;
    uint64_t hash = bsp_hash_bytes(PACKAGE_VERSION, strlen(PACKAGE_VERSION));
    hash = bsp_hash_mix(bsp_hash_mix(hash, 2U * vis->thorough + vis->fast), graph->cluster_count);
    hash = bsp_hash_mix(hash,
                        bsp_hash_bytes(graph->portals, graph->portal_count * sizeof(vis_portal)));
    for (const vis_cluster *cluster = graph->clusters;
         cluster < graph->clusters + graph->cluster_count; cluster++)
        for (uint32_t i = cluster->blocks.first; i < bsp_range_end(cluster->blocks); i++)
            hash = bsp_hash_mix(hash, graph->blocks[i].open[OUTWARD]);
    return hash;
}

static uint32_t known_words(const round_state *state)
{
    return state->graph.cluster_count * state->known.row_words;
}

bsp_bytes bsp_vis_save(bsp_arena *arena, const bsp_vis *vis)
{
    const uint64_t identity = identity_of(vis);
    const records parts[PART_COUNT] = {
        {&identity, 1},
        {&vis->position, 1},
        {vis->state.known.words, known_words(&vis->state)},
        {vis->new_pairs.items, vis->new_pairs.count},
        {vis->due.items, vis->due.count},
        {vis->found.items, vis->found.count},
        {vis->deferred.searches.items, vis->deferred.searches.count},
        {vis->deferred.blocking.items, vis->deferred.blocking.count}};
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_chunk chunks[PART_COUNT];
    for (int i = 0; i < PART_COUNT; i++)
        chunks[i] = bsp_chunk_pack(scratch, scratch, formats[i].tag, formats[i].layout,
                                   parts[i].items, parts[i].count);

    bsp_buffer file = {0};
    const bsp_bytes directory =
        bsp_container_directory(scratch, BSP_FORMAT_VERSION, chunks, PART_COUNT);
    bsp_buffer_append(arena, &file, directory.data, directory.size);
    for (int i = 0; i < PART_COUNT; i++)
        bsp_buffer_append(arena, &file, chunks[i].stored.data, chunks[i].stored.size);
    bsp_arena_free(scratch);
    return bsp_buffer_bytes(&file);
}

static bool unpack_parts(bsp_arena *scratch, bsp_bytes saved, records parts[PART_COUNT])
{
    bsp_chunks chunks;
    bsp_error ignored;
    if (bsp_container_open(scratch, saved, &chunks, &ignored) != BSP_OK ||
        chunks.count != PART_COUNT)
        return false;
    for (int i = 0; i < PART_COUNT; i++) {
        const bsp_chunk *const chunk = &chunks.items[i];
        if (memcmp(chunk->tag, formats[i].tag, sizeof chunk->tag) != 0 ||
            chunk->stride != bsp_layout_size(formats[i].layout))
            return false;
        void *const items = bsp_alloc(scratch, chunk->raw_size, 1);
        if (!bsp_chunk_unpack(scratch, chunk, formats[i].layout, items))
            return false;
        parts[i] = (records){items, chunk->raw_size / chunk->stride};
    }
    return true;
}

static bool results_fit(const vis_graph *graph, records found, records searches)
{
    bool fits = true;
    const vis_pair *const pairs = found.items;
    for (uint32_t i = 0; i < found.count; i++)
        fits &= BSP_MAX(pairs[i].from, pairs[i].to) < graph->cluster_count;
    const search_ends *const ends = searches.items;
    for (uint32_t i = 0; i < searches.count; i++)
        fits &= BSP_MAX(ends[i].portals[0], ends[i].portals[1]) < graph->portal_count;
    return fits;
}

static bool blocking_fits(const vis_graph *graph, records blocking, uint32_t search_count)
{
    const uint32_t *const words = blocking.items;
    uint32_t lists = 0;
    for (uint32_t at = 0; at < blocking.count; lists++) {
        const uint32_t count = words[at++];
        if (count > blocking.count - at)
            return false;
        for (const uint32_t end = at + count; at < end; at++)
            if (words[at] >= graph->cluster_count)
                return false;
    }
    return lists == search_count;
}

static bool parts_fit(const bsp_vis *vis, const records parts[PART_COUNT])
{
    const round_state *const state = &vis->state;
    const vis_position *const position = parts[POSITION].items;
    return parts[IDENTITY].count == 1 &&
           *(const uint64_t *)parts[IDENTITY].items == identity_of(vis) &&
           parts[POSITION].count == 1 && position->stage <= STAGE_DONE &&
           position->row <= state->graph.cluster_count &&
           parts[KNOWN].count == known_words(state) &&
           results_fit(&state->graph, parts[NEW_PAIRS], parts[DUE]) &&
           results_fit(&state->graph, parts[FOUND], parts[DEFERRED]) &&
           blocking_fits(&state->graph, parts[BLOCKING], parts[DEFERRED].count);
}

static void restore_matrix(bsp_vis *vis, const uint64_t *words)
{
    const uint32_t clusters = vis->state.graph.cluster_count;
    for (uint32_t row = 0; row < clusters; row++) {
        for (uint32_t first = 0; first < clusters; first += WORD_BITS) {
            for (uint64_t bits = *words++; bits; bits &= bits - 1) {
                const uint32_t column = first + (uint32_t)__builtin_ctzll(bits);
                if (column < clusters)
                    bsp_vis_mark_visible(vis, (vis_pair){row, column});
            }
        }
    }
}

bool bsp_vis_restore(bsp_vis *vis, bsp_bytes saved)
{
    bsp_arena *const scratch = bsp_arena_child(vis->arena);
    records parts[PART_COUNT];
    const bool usable = unpack_parts(scratch, saved, parts) && parts_fit(vis, parts);
    if (usable) {
        restore_matrix(vis, parts[KNOWN].items);
        vis->position = *(const vis_position *)parts[POSITION].items;
        bsp_arena *const arena = vis->arena;
        BSP_APPEND(arena, vis->new_pairs, parts[NEW_PAIRS].items, parts[NEW_PAIRS].count);
        BSP_APPEND(arena, vis->due, parts[DUE].items, parts[DUE].count);
        BSP_APPEND(arena, vis->found, parts[FOUND].items, parts[FOUND].count);
        BSP_APPEND(arena, vis->deferred.searches, parts[DEFERRED].items, parts[DEFERRED].count);
        BSP_APPEND(arena, vis->deferred.blocking, parts[BLOCKING].items, parts[BLOCKING].count);
        bsp_vis_open_round(vis);
    }
    bsp_arena_free(scratch);
    return usable;
}
