/* Reads a .bspz, verifies it and edits it. Blind changes would stop at the checksums, so the
 * mutator takes a file apart, changes the records of one chunk, and puts it together again. */
#include <stdlib.h>
#include <string.h>

#include "common/base/bytes.h"
#include "common/base/random.h"
#include "common/level/portal_graph.h"
#include "common/level/storage.h"
#include "pipeline/edit/editor.h"
#include "verify/verify.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { LARGEST_CHANGED_CHUNK = 1 << 20, WIDEST_RECORD = 128 };

/* Most fields are indices, and a small change to one is the likeliest to stay in range. */
static void change_word(bsp_random *random, uint8_t *records, uint32_t stride, uint32_t count)
{
    const size_t field = 4 * (size_t)bsp_random_below(random, stride / 4);
    uint8_t *const word = records + (size_t)bsp_random_below(random, count) * stride + field;
    const uint8_t *const other = records + (size_t)bsp_random_below(random, count) * stride + field;
    const uint32_t was = bsp_load32(word);
    const uint32_t choices[] = {bsp_load32(other),
                                bsp_load32(other),
                                was ^ 1,
                                was + 1,
                                was - 1,
                                was ^ UINT32_C(1) << bsp_random_below(random, 32),
                                0,
                                BSP_NONE};
    bsp_store32(word, choices[bsp_random_below(random, BSP_COUNT_OF(choices))]);
}

static bool change_chunk(bsp_arena *arena, bsp_random *random, bsp_chunk *chunk)
{
    if (chunk->raw_size == 0 || chunk->raw_size > LARGEST_CHANGED_CHUNK ||
        chunk->stride > WIDEST_RECORD)
        return false;
    const bsp_layout layout = {.fields8 = chunk->stride};
    const size_t room = (size_t)chunk->raw_size + chunk->stride;
    uint8_t *const records = BSP_NEW(arena, uint8_t, room);
    if (!bsp_chunk_unpack(arena, chunk, layout, records))
        return false;

    uint32_t count = chunk->raw_size / chunk->stride;
    if (chunk->stride < 4 || bsp_random_below(random, 4) == 0)
        count = (uint32_t)(LLVMFuzzerMutate(records, chunk->raw_size, room) / chunk->stride);
    else
        change_word(random, records, chunk->stride, count);
    *chunk = bsp_chunk_pack(arena, arena, chunk->tag, layout, records, count);
    return true;
}

/* Empty if the file cannot be taken apart. */
static bsp_buffer change_file(bsp_arena *arena, bsp_random *random, bsp_bytes file)
{
    bsp_buffer changed = {0};
    bsp_chunks chunks;
    bsp_error err;
    if (bsp_container_open(arena, file, &chunks, &err) != BSP_OK || chunks.count == 0 ||
        !change_chunk(arena, random, &chunks.items[bsp_random_below(random, chunks.count)]))
        return changed;
    const bsp_bytes directory =
        bsp_container_directory(arena, bsp_container_version(file), chunks.items, chunks.count);
    bsp_buffer_append(arena, &changed, directory.data, directory.size);
    for (const bsp_chunk *chunk = chunks.items; chunk < chunks.items + chunks.count; chunk++)
        bsp_buffer_append(arena, &changed, chunk->stored.data, chunk->stored.size);
    return changed;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    enum { ONE_BLIND_CHANGE_IN = 32 };
    bsp_arena *const arena = bsp_arena_new();
    bsp_random random = {seed};
    const bsp_buffer changed = change_file(arena, &random, (bsp_bytes){data, size});
    if (changed.count == 0 || changed.count > room || seed % ONE_BLIND_CHANGE_IN == 0) {
        size = LLVMFuzzerMutate(data, size, room);
    } else {
        size = changed.count;
        memcpy(data, changed.items, size);
    }
    bsp_arena_free(arena);
    return size;
}

/* Moves the first mobile object. The editor may refuse, but must not fall over. */
static void edit(bsp_arena *arena, const bsp_level *level)
{
    const bsp_editor_options options = {.indexed = true, .workers = 1};
    uint32_t object = 0;
    while (object < level->scene.objects.count && level->scene.objects.items[object].mobility == 0)
        object++;
    const bsp_change move = {
        BSP_CHANGE_MOVE, bsp_alloc_printf(arena, "#%u", object), NULL, {8, 4, 2}};
    bsp_editor *editor = NULL;
    bsp_level edited;
    bsp_error err;
    if (bsp_editor_open(arena, level, &options, &editor, &err) == BSP_OK &&
        bsp_edit(editor, &move, 1, &(bsp_edit_report){0}, &err) == BSP_OK)
        bsp_editor_level(editor, arena, &edited, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_level level;
    bsp_error err;
    if (bsp_level_decode(arena, (bsp_bytes){data, size}, 1, &level, &err) == BSP_OK) {
        /* What verifies must be fit for use. */
        const bool right = bsp_verify(arena, &level, 1).total == 0;
        bsp_portal_graph graph;
        if (bsp_portal_graph_of_level(arena, &level, false, &graph, &err) != BSP_OK && right)
            abort();
        edit(arena, &level);
    }
    bsp_arena_free(arena);
    return 0;
}
