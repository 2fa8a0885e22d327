/* Plants one fault at a time in the lumps of a rebuilt WAD, and sees it found and located. */
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/bytes.h"
#include "common/base/file.h"
#include "formats/doom/nodes.h"
#include "targets/doom/rebuild.h"
#include "tests/unit/findings.h"
#include "verify/doom/verify.h"

enum { SEG_SIZE = 12, NODE_SIZE = 28, GL_SEG_SIZE = 10 };

typedef struct fixture {
    bsp_arena *arena;
    bsp_buffer file;
    bsp_doom_wad wad;
} fixture;

/* A room with nine square platforms, each a sector. */
static fixture build(bsp_arena *arena, bsp_doom_options options)
{
    const char *const path =
        bsp_alloc_printf(arena, "%s/testdata/doom/short-reject.wad", getenv("SOURCE_DIR"));
    const bsp_build_options defaults = bsp_build_defaults();
    bsp_bytes source;
    bsp_doom_result result;
    bsp_error err;
    assert_int_equal(bsp_file_read(arena, path, &source, &err), BSP_OK);
    assert_int_equal(bsp_doom_rebuild(arena, source, NULL, &defaults, &options, &result, &err),
                     BSP_OK);
    fixture self = {arena, .file = bsp_encoded_join(arena, result.file)};
    assert_int_equal(bsp_doom_wad_open(arena, bsp_buffer_bytes(&self.file), &self.wad, &err),
                     BSP_OK);
    return self;
}

static fixture build_vanilla(bsp_arena *arena)
{
    return build(arena, (bsp_doom_options){.gl_lumps = true});
}

static bsp_bytes *contents_of(const fixture *self, const char *lump)
{
    const bsp_lump *const found = bsp_doom_wad_lump(&self->wad, 0, lump);
    return &self->wad.lumps.items[found - self->wad.lumps.items].contents;
}

static uint8_t *bytes_of(const fixture *self, const char *lump)
{
    return self->file.items + (contents_of(self, lump)->data - self->file.items);
}

static void add_to_word(const fixture *self, const char *lump, size_t offset, int amount)
{
    uint8_t *const word = bytes_of(self, lump) + offset;
    bsp_store16(word, (uint16_t)(bsp_load16(word) + amount));
}

static bsp_verdict verify(const fixture *self)
{
    return bsp_verify_wad(self->arena, &self->wad, BSP_NONE, &(bsp_verify_options){1, 1000});
}

static bsp_finding expect(const fixture *self, bsp_check check, const char *words)
{
    const bsp_verdict verdict = verify(self);
    const bsp_finding fault = unit_find(&verdict.faults, check, words);
    assert_string_equal(fault.level, "MAP01");
    return fault;
}

static bsp_box box_of_seg(const fixture *self, size_t seg)
{
    bsp_box box = bsp_box_empty();
    for (size_t end = 0; end < 2; end++) {
        const size_t vertex = bsp_load16(bytes_of(self, "SEGS") + SEG_SIZE * seg + 2 * end);
        const uint8_t *const at = bytes_of(self, "VERTEXES") + 4 * vertex;
        bsp_box_add(&box, bsp_vec3_of((int16_t)bsp_load16(at), (int16_t)bsp_load16(at + 2), 0));
    }
    return box;
}

static void every_format_reads_back_and_passes(void **state)
{
    static const char *const formats[] = {"vanilla", "XNOD", "XGLN", "ZNOD", "ZNOD", "ZGLN"};
    for (uint32_t i = 0; i < BSP_COUNT_OF(formats); i++) {
        const fixture self = build(
            *state, (bsp_doom_options){
                        .format = i % 3, .compressed = i >= 3, .reject = true, .gl_lumps = true});
        const bsp_verdict verdict = verify(&self);
        assert_int_equal(verdict.total + verdict.note_total, 0);
        bsp_doom_level level;
        bsp_doom_trees trees;
        bsp_error err;
        assert_int_equal(bsp_doom_level_read(self.arena, &self.wad, 0, &level, &err), BSP_OK);
        assert_int_equal(bsp_doom_trees_read(self.arena, &self.wad, 0, &level, &trees, &err),
                         BSP_OK);
        assert_int_equal(trees.count, 2);
        assert_string_equal(trees.items[0].format, formats[i]);
        assert_string_equal(trees.items[1].format, "glBSP 2");
        assert_int_equal(trees.items[0].nodes.count, trees.items[1].nodes.count);
    }
}

static void damaged_lumps(void **state)
{
    fixture self = build_vanilla(*state);
    add_to_word(&self, "SEGS", (size_t)3 * SEG_SIZE, 1000);
    expect(&self, BSP_CHECK_STRUCTURE, "SEGS: seg 3 names vertex 10");
    self = build_vanilla(*state);
    memcpy(bytes_of(&self, "NODES") + 24, bytes_of(&self, "NODES") + 26, 2);
    expect(&self, BSP_CHECK_STRUCTURE, "already in the tree");
    contents_of(&self, "NODES")->size = contents_of(&self, "SSECTORS")->size = 0;
    contents_of(&self, "GL_SSECT")->size = 0;
    expect(&self, BSP_CHECK_STRUCTURE, "no nodes");
    self = build(*state, (bsp_doom_options){.format = BSP_NODES_EXTENDED});
    bsp_store32(bytes_of(&self, "NODES") + 8, UINT32_MAX);
    expect(&self, BSP_CHECK_STRUCTURE, "claims 4294967295 vertices");
    self = build(*state, (bsp_doom_options){.compressed = true});
    contents_of(&self, "NODES")->size -= 9;
    expect(&self, BSP_CHECK_STRUCTURE, "compressed data is damaged");
}

static void wrong_segs(void **state)
{
    static const struct {
        size_t offset;
        int amount;
        const char *words;
    } changes[] = {
        {4, 0x4000, "has an angle"}, {6, 1, "from its line"}, {10, 16, "texture offset"}};
    for (size_t i = 0; i < BSP_COUNT_OF(changes); i++) {
        const fixture self = build_vanilla(*state);
        add_to_word(&self, "SEGS", changes[i].offset, changes[i].amount);
        unit_assert_within(expect(&self, BSP_CHECK_SEGS, changes[i].words), box_of_seg(&self, 0),
                           0);
    }
}

static void any_seg_on_the_other_side(void **state)
{
    const fixture self = build_vanilla(*state);
    for (size_t seg = 0; seg < contents_of(&self, "SEGS")->size / SEG_SIZE; seg++) {
        bytes_of(&self, "SEGS")[SEG_SIZE * seg + 8] ^= 1;
        unit_assert_within(expect(&self, BSP_CHECK_SEGS, "side"), box_of_seg(&self, seg), 0);
        unit_assert_within(expect(&self, BSP_CHECK_LINES, "no seg covers"), box_of_seg(&self, seg),
                           0);
        bytes_of(&self, "SEGS")[SEG_SIZE * seg + 8] ^= 1;
    }
}

/* The first subsector takes the segs of the second. */
static void merged_subsectors(void **state)
{
    const fixture self = build_vanilla(*state);
    const int count = bsp_load16(bytes_of(&self, "SSECTORS") + 4);
    add_to_word(&self, "SSECTORS", 0, count);
    add_to_word(&self, "SSECTORS", 4, -count);
    assert_true(expect(&self, BSP_CHECK_SUBSECTORS, "subsector 0 is not convex").located);
    expect(&self, BSP_CHECK_SUBSECTORS, "subsector 1 has no segs");
}

static void any_swapped_node_or_small_box(void **state)
{
    const fixture self = build_vanilla(*state);
    for (size_t at = 0; at < contents_of(&self, "NODES")->size; at += NODE_SIZE) {
        uint8_t *const children = bytes_of(&self, "NODES") + at + 24;
        const uint32_t sound = bsp_load32(children);
        bsp_store32(children, sound << 16 | sound >> 16);
        assert_true(expect(&self, BSP_CHECK_CELLS, "past the partition line").located);
        bsp_store32(children, sound);
        add_to_word(&self, "NODES", at + 8, -8);
        assert_true(expect(&self, BSP_CHECK_BOUNDS, "8 units out of its box").located);
        add_to_word(&self, "NODES", at + 8, 8);
    }
}

static void untidiness_is_a_note(void **state)
{
    const fixture self = build_vanilla(*state);
    const size_t last_vertex = contents_of(&self, "VERTEXES")->size - 4;
    add_to_word(&self, "VERTEXES", last_vertex, 1);
    add_to_word(&self, "VERTEXES", last_vertex + 2, 1);
    for (size_t side = 0; side < 4; side += 2)
        add_to_word(&self, "SIDEDEFS", 30 * side + 28, 1);
    contents_of(&self, "BLOCKMAP")->size = 0;
    const bsp_verdict verdict = verify(&self);
    assert_int_equal(verdict.total, 0);
    assert_true(unit_find(&verdict.notes, BSP_CHECK_SLIME_TRAILS, "1 units off").located);
    assert_true(unit_find(&verdict.notes, BSP_CHECK_SUBSECTORS, "has sector").located);
    unit_find(&verdict.notes, BSP_CHECK_BLOCKMAP, "no blockmap");
}

static void broken_gl_loops(void **state)
{
    fixture self = build_vanilla(*state);
    memcpy(bytes_of(&self, "GL_SEGS") + 2, bytes_of(&self, "GL_SEGS"), 2);
    assert_true(expect(&self, BSP_CHECK_SUBSECTORS, "is open after seg 0").located);
    self = build_vanilla(*state);
    bsp_store16(bytes_of(&self, "GL_SEGS") + GL_SEG_SIZE - 2, 1);
    assert_true(expect(&self, BSP_CHECK_SEGS, "not its other side").located);
}

static void a_wrong_blockmap(void **state)
{
    const fixture self = build_vanilla(*state);
    const uint8_t *const header = bytes_of(&self, "BLOCKMAP");
    const bsp_vec3 origin =
        bsp_vec3_of((int16_t)bsp_load16(header), (int16_t)bsp_load16(header + 2), 0);
    add_to_word(&self, "BLOCKMAP", 8, 3); /* Skips the 0 and two lines. */
    unit_assert_within(expect(&self, BSP_CHECK_BLOCKMAP, "missing from a block"),
                       (bsp_box){origin, origin}, 128);
    add_to_word(&self, "BLOCKMAP", 8, 30000);
    expect(&self, BSP_CHECK_BLOCKMAP, "block 0 runs past the end");
}

static void a_wrong_reject(void **state)
{
    const fixture self = build_vanilla(*state);
    bytes_of(&self, "REJECT")[1] = 1 << 4; /* Sector 1 cannot see 2, across the room. */
    const bsp_verdict verdict = verify(&self);
    assert_int_equal(verdict.total, 0);
    assert_true(unit_find(&verdict.notes, BSP_CHECK_REJECT, "is in sight").located);
    bytes_of(&self, "REJECT")[0] = 1 << 1;
    assert_true(expect(&self, BSP_CHECK_REJECT, "joins them").located);
    contents_of(&self, "REJECT")->size--;
    expect(&self, BSP_CHECK_REJECT, "12 bytes, and 10 sectors need 13");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(every_format_reads_back_and_passes),
        UNIT_TEST(damaged_lumps),
        UNIT_TEST(wrong_segs),
        UNIT_TEST(any_seg_on_the_other_side),
        UNIT_TEST(merged_subsectors),
        UNIT_TEST(any_swapped_node_or_small_box),
        UNIT_TEST(untidiness_is_a_note),
        UNIT_TEST(broken_gl_loops),
        UNIT_TEST(a_wrong_blockmap),
        UNIT_TEST(a_wrong_reject),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
