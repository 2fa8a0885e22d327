/* Levels to files and back, and files that must be refused. */
#include "tests/unit/sketch.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "common/base/bytes.h"
#include "common/base/file.h"
#include "tree/build.h"

/* From bspz(5). */
enum { VERSION_AT = 8, COUNT_AT = 12, DIRECTORY_AT = 16, ENTRY_SIZE = 20 };

static bsp_level small_level(bsp_arena *arena, bsp_tree_kind tree)
{
    sketch map = sketch_start(arena);
    sketch_write(&map, "{\n\"classname\" \"worldspawn\"\n");
    sketch_room(&map, sketch_box(0, 0, 0, 64, 64, 64), 16, "sky1");
    sketch_brush(&map, sketch_box(0, 0, 0, 64, 64, 16.5), NULL, "*water");
    sketch_write(&map, "}\n");
    sketch_point_entity(&map, "light", bsp_vec3_of(8, 8, 32));
    return sketch_build(&map, "small.map", tree, BSP_SPLITTER_AUTO);
}

static bsp_buffer small_file(bsp_arena *arena)
{
    const bsp_level level = small_level(arena, BSP_TREE_SECTOR);
    return sketch_encode(arena, &level);
}

static void expect_refusal(bsp_arena *arena, bsp_bytes file, const char *words)
{
    const bsp_arena_mark mark = bsp_arena_here(arena);
    bsp_level level;
    bsp_error err;
    file.data =
        bsp_alloc_copy(arena, file.data, file.size, 1); /* So that a sanitizer sees its end. */
    assert_int_equal(bsp_level_decode(arena, file, 1, &level, &err), BSP_BAD_INPUT);
    if (!strstr(err.message, words))
        fail_msg("'%s' does not say '%s'", err.message, words);
    bsp_arena_rewind(arena, mark);
}

static bsp_chunks chunks_of(bsp_arena *arena, const bsp_buffer *file)
{
    bsp_chunks chunks;
    bsp_error err;
    assert_int_equal(bsp_container_open(arena, bsp_buffer_bytes(file), &chunks, &err), BSP_OK);
    return chunks;
}

static bsp_bytes file_of(bsp_arena *arena, const bsp_chunks *chunks)
{
    const bsp_bytes directory =
        bsp_container_directory(arena, BSP_FORMAT_VERSION, chunks->items, chunks->count);
    bsp_buffer file = {0};
    bsp_buffer_append(arena, &file, directory.data, directory.size);
    for (const bsp_chunk *chunk = chunks->items; chunk < chunks->items + chunks->count; chunk++)
        bsp_buffer_append(arena, &file, chunk->stored.data, chunk->stored.size);
    return bsp_buffer_bytes(&file);
}

#define ASSERT_SAME(a, b, array)                                                                   \
    do {                                                                                           \
        assert_int_equal((a).array.count, (b).array.count);                                        \
        if ((a).array.count > 0)                                                                   \
            assert_memory_equal((a).array.items, (b).array.items,                                  \
                                (a).array.count * sizeof *(a).array.items);                        \
    } while (0)

static void assert_same_scene(const bsp_scene *a, const bsp_scene *b)
{
    assert_true(a->precision.step == b->precision.step && a->precision.weld == b->precision.weld &&
                a->precision.crack == b->precision.crack);
    assert_true(a->up == b->up && a->outside == b->outside && a->model_count == b->model_count);
    assert_true(a->kind == b->kind && a->game == b->game);
    assert_memory_equal(&a->precedence, &b->precedence, sizeof a->precedence);
    ASSERT_SAME(*a, *b, text);
    ASSERT_SAME(*a, *b, pairs);
    ASSERT_SAME(*a, *b, entities);
    ASSERT_SAME(*a, *b, objects);
    ASSERT_SAME(*a, *b, materials);
    ASSERT_SAME(*a, *b, mappings);
    ASSERT_SAME(*a, *b, side_numbers);
    ASSERT_SAME(*a, *b, brushes);
    ASSERT_SAME(*a, *b, surfaces);
    ASSERT_SAME(*a, *b, points);
    ASSERT_SAME(*a, *b, edges);
}

static void a_level_reads_back_as_written(void **state)
{
    for (bsp_tree_kind tree = BSP_TREE_SOLID; tree <= BSP_TREE_SECTOR; tree++) {
        const bsp_level written = small_level(*state, tree);
        const bsp_buffer file = sketch_encode(*state, &written);
        const bsp_level read = sketch_decode(*state, bsp_buffer_bytes(&file));
        assert_same_scene(&written.scene, &read.scene);
        assert_int_equal(read.tree, tree);
        ASSERT_SAME(written, read, meta);
        ASSERT_SAME(written, read, models);
        ASSERT_SAME(written, read, nodes);
        ASSERT_SAME(written, read, node_bounds);
        ASSERT_SAME(written, read, leaves);
        ASSERT_SAME(written, read, walls);
        ASSERT_SAME(written, read, leaf_faces);
        ASSERT_SAME(written, read, faces);
        ASSERT_SAME(written, read, face_corners);
        ASSERT_SAME(written, read, vertices);
        ASSERT_SAME(written, read, fragments);
        ASSERT_SAME(written, read, edges);
        ASSERT_SAME(written, read, clusters);
        ASSERT_SAME(written, read, portals);
        ASSERT_SAME(written, read, seeds);

        const bsp_buffer again = sketch_encode(*state, &read);
        assert_int_equal(again.count, file.count);
        assert_memory_equal(again.items, file.items, file.count);
    }
}

/* A chunk may mix columns of runs, of noise and of one byte throughout. */
static void any_records_read_back(void **state)
{
    bsp_random random = {1};
    for (uint32_t count = 1; count < 400000; count += count < 520 ? 1 : 2 * count) {
        uint32_t *const records = BSP_NEW(*state, uint32_t, 3 * (size_t)count);
        for (uint32_t i = 0; i < 3 * count; i++)
            records[i] = (uint32_t)bsp_random_bits(&random) >> (i % 3 * 15) | 0x5a000000;
        const bsp_chunk chunk =
            bsp_chunk_pack(*state, *state, "test", (bsp_layout){.fields32 = 3}, records, count);
        uint32_t *const read = BSP_NEW(*state, uint32_t, 3 * (size_t)count);
        assert_true(bsp_chunk_unpack(*state, &chunk, (bsp_layout){.fields32 = 3}, read));
        assert_memory_equal(read, records, chunk.raw_size);
    }
}

static void every_truncation_is_refused(void **state)
{
    bsp_buffer file = small_file(*state);
    for (size_t size = 0; size < file.count; size++)
        expect_refusal(*state, (bsp_bytes){file.items, size},
                       size < VERSION_AT ? "not a" : "cut short");
    BSP_PUSH(*state, file, 0);
    expect_refusal(*state, bsp_buffer_bytes(&file), "bytes follow");
}

static void every_flipped_bit_is_refused(void **state)
{
    const bsp_buffer file = small_file(*state);
    for (uint32_t bit = 0; bit < 8 * file.count; bit++) {
        file.items[bit / 8] ^= (uint8_t)(1u << bit % 8);
        expect_refusal(*state, bsp_buffer_bytes(&file), bit / 8 < VERSION_AT ? "not a" : "damaged");
        file.items[bit / 8] ^= (uint8_t)(1u << bit % 8);
    }
}

static void inflation_bombs_are_refused(void **state)
{
    const bsp_buffer file = small_file(*state);
    const bsp_chunks chunks = chunks_of(*state, &file);
    bsp_chunk *const meta = &chunks.items[0];
    meta->raw_size = UINT32_MAX;
    expect_refusal(*state, file_of(*state, &chunks), "limit of 1 GiB");
    meta->raw_size = BSP_LARGEST_CHUNK;
    expect_refusal(*state, file_of(*state, &chunks), "further than zlib can");

    /* This one understates its size, and must not be inflated past it. */
    enum { ZEROS = 1 << 22 };
    *meta = bsp_chunk_pack(*state, *state, "META", (bsp_layout){.fields8 = 1},
                           BSP_NEW_ZEROED(*state, char, ZEROS), ZEROS);
    meta->raw_size = 16;
    expect_refusal(*state, file_of(*state, &chunks), "does not inflate to the size");
    meta->raw_size = ZEROS + 1;
    expect_refusal(*state, file_of(*state, &chunks), "does not inflate to the size");
}

static void unknown_chunks_are_carried_or_refused(void **state)
{
    const bsp_buffer file = small_file(*state);
    bsp_chunks chunks = chunks_of(*state, &file);
    BSP_PUSH(*state, chunks,
             bsp_chunk_pack(*state, *state, "note", (bsp_layout){.fields8 = 1}, "hello", 5));
    const bsp_bytes extended = file_of(*state, &chunks);
    const bsp_level level = sketch_decode(*state, extended);
    const bsp_buffer rewritten = sketch_encode(*state, &level);
    assert_int_equal(rewritten.count, extended.size);
    assert_memory_equal(rewritten.items, extended.data, extended.size);

    BSP_LAST(chunks).tag[0] = 'N';
    expect_refusal(*state, file_of(*state, &chunks), "needs chunk Note");
    BSP_LAST(chunks) = chunks.items[0];
    expect_refusal(*state, file_of(*state, &chunks), "occurs twice");
}

static void a_later_version_is_named(void **state)
{
    const bsp_buffer file = small_file(*state);
    const uInt directory_size = DIRECTORY_AT + ENTRY_SIZE * bsp_load32(file.items + COUNT_AT);
    bsp_store32(file.items + VERSION_AT, BSP_FORMAT_VERSION + 1);
    bsp_store32(file.items + directory_size, (uint32_t)crc32(0, file.items, directory_size));
    expect_refusal(*state, bsp_buffer_bytes(&file), "format version 3");
}

static void expect_invalid(const bsp_level *level, const char *words)
{
    const bsp_buffer file = sketch_encode(level->scene.arena, level);
    expect_refusal(level->scene.arena, bsp_buffer_bytes(&file), words);
}

static void invalid_levels_are_refused(void **state)
{
    bsp_level level = small_level(*state, BSP_TREE_SOLID);
    level.nodes.items[1].children[BSP_FRONT] = 0;
    expect_invalid(&level, "do not form a tree");
    level.faces.items[0].corners = (bsp_range){0, level.face_corners.count};
    expect_invalid(&level, "corners overlap");
    level.vertices.items[2].at.x = (double)NAN;
    expect_invalid(&level, "vertex 2");
    level.face_corners.items[1] = level.vertices.count;
    expect_invalid(&level, "face corner 1");
    level.leaves.items[0].faces = (bsp_range){1, UINT32_MAX};
    expect_invalid(&level, "leaf 0");
    level.scene.precedence.rows[BSP_BRUSH_TYPE_SKY].contents_rank = BSP_BRUSH_TYPE_SOLID;
    expect_invalid(&level, "PREC");
    level.scene.precision.step = 3;
    expect_invalid(&level, "HEAD");
}

static bsp_level stored_level(bsp_arena *arena, const char *name)
{
    const char *const folder = getenv("SOURCE_DIR");
    const char *const path =
        bsp_alloc_printf(arena, "%s/testdata/versions/%s.bspz", folder ? folder : ".", name);
    bsp_level level;
    bsp_error err;
    assert_int_equal(bsp_level_load(arena, path, 1, &level, &err), BSP_OK);
    return level;
}

static void version_1_is_migrated_and_keeps_its_rules(void **state)
{
    assert_int_equal(stored_level(*state, "1-mesh").scene.kind, BSP_SOURCE_MESH);
    assert_int_equal(stored_level(*state, "1-plan").scene.kind, BSP_SOURCE_PLAN);
    assert_int_equal(stored_level(*state, "1-doom").scene.kind, BSP_SOURCE_PLAN);

    const bsp_level old = stored_level(*state, "1-solid");
    assert_int_equal(old.scene.kind, BSP_SOURCE_MAP);
    assert_string_equal(bsp_scene_value(&old.scene, 0, "message"), "Every type of brush");
    uint32_t clips = 0;
    for (uint32_t i = 0; i < old.scene.brushes.count; i++)
        clips += old.scene.brushes.items[i].clips == BSP_CLIP_WALKERS;
    assert_int_equal(clips, 1);

    const bsp_buffer file = sketch_encode(*state, &old);
    assert_int_equal(bsp_container_version(bsp_buffer_bytes(&file)), BSP_FORMAT_VERSION);
    const bsp_level rewritten = sketch_decode(*state, bsp_buffer_bytes(&file));
    assert_same_scene(&old.scene, &rewritten.scene);
    assert_true(sketch_verifies(*state, &rewritten));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_level_reads_back_as_written),
        UNIT_TEST(any_records_read_back),
        UNIT_TEST(every_truncation_is_refused),
        UNIT_TEST(every_flipped_bit_is_refused),
        UNIT_TEST(inflation_bombs_are_refused),
        UNIT_TEST(unknown_chunks_are_carried_or_refused),
        UNIT_TEST(a_later_version_is_named),
        UNIT_TEST(invalid_levels_are_refused),
        UNIT_TEST(version_1_is_migrated_and_keeps_its_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
