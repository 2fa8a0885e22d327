/* The decoded .bsp, against files that ericw-tools compiled from testdata/bsp/rooms.map. */
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/bytes.h"
#include "common/base/file.h"
#include "formats/bsp/entities.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/layout.h"
#include "formats/bsp/pvs.h"
#include "formats/bsp/textures.h"
#include "formats/bsp/tree.h"
#include "formats/bsp/validate.h"
#include "inspect/open.h"

static bsp_bytes bytes_of(bsp_arena *arena, bsp_quake_dialect dialect)
{
    const char *const top = getenv("SOURCE_DIR");
    const char *const path = bsp_alloc_printf(arena, "%s/testdata/bsp/%s.bsp", top ? top : ".",
                                              bsp_quake_dialect_name(dialect));
    bsp_bytes bytes;
    bsp_error err;
    assert_int_equal(bsp_file_read(arena, path, &bytes, &err), BSP_OK);
    return bytes;
}

static bsp_quake_file read_bytes(bsp_arena *arena, bsp_bytes bytes)
{
    bsp_quake_file file;
    bsp_error err;
    if (bsp_quake_read(arena, bytes, &file, &err) != BSP_OK)
        fail_msg("%s", err.message);
    return file;
}

static bsp_quake_file sample(bsp_arena *arena, bsp_quake_dialect dialect)
{
    return read_bytes(arena, bytes_of(arena, dialect));
}

static void every_dialect_is_written_back_with_the_same_lumps(void **state)
{
    for (bsp_quake_dialect dialect = 0; dialect < BSP_QUAKE_DIALECTS; dialect++) {
        const bsp_bytes before = bytes_of(*state, dialect);
        const bsp_quake_file file = read_bytes(*state, before);
        assert_int_equal(file.dialect, dialect);
        const bsp_bytes after = bsp_quake_encode(*state, &file);
        for (size_t place = 0; place < bsp_quake_lump_count(dialect); place++) {
            const size_t entry = bsp_quake_magic(dialect).size + 8 * place;
            const uint32_t size = bsp_load32(before.data + entry + 4);
            assert_int_equal(bsp_load32(after.data + entry + 4), size);
            assert_memory_equal(before.data + bsp_load32(before.data + entry),
                                after.data + bsp_load32(after.data + entry), size);
        }
    }
}

/* A field at the wrong place would survive a round trip, but not these questions about the map. */
static void every_dialect_describes_the_same_map(void **state)
{
    for (bsp_quake_dialect dialect = 0; dialect < BSP_QUAKE_DIALECTS; dialect++) {
        const bsp_quake_file file = sample(*state, dialect);
        assert_int_equal(file.models.count, 4);
        const bsp_quake_model *const crate = &file.models.items[3];
        assert_int_equal(crate->faces.count, 6);
        for (uint32_t i = crate->faces.first; i < bsp_range_end(crate->faces); i++) {
            const bsp_quake_face *const face = &file.faces.items[i];
            assert_string_equal(bsp_quake_texture_name(&file, face->texinfo), "wall");
            const bsp_vec3 out =
                bsp_vec3_sub(bsp_quake_face_corner(&file, face, 0), bsp_vec3_of(96, 0, -112));
            assert_true(bsp_vec3_dot(out, bsp_quake_face_normal(&file, face)) == 16);
        }

        const uint32_t west = bsp_quake_leaf_at(&file, 0, bsp_vec3_of(-100, -100, 0));
        const uint32_t east = bsp_quake_leaf_at(&file, 0, bsp_vec3_of(100, -100, 0));
        assert_true(file.leaves.items[west].bounds.min[0] == -128);
        assert_true(file.leaves.items[east].bounds.max[0] == 128);
        const uint32_t near = bsp_quake_cluster_of(&file, west);
        const uint32_t far = bsp_quake_cluster_of(&file, east);
        uint8_t row[8];
        assert_true(bsp_quake_pvs_row(&file, near, row, (bsp_quake_cluster_count(&file) + 7) / 8));
        assert_true(row[near / 8] >> near % 8 & 1);
        assert_false(row[far / 8] >> far % 8 & 1);

        for (uint32_t hull = 1; hull < bsp_quake_hull_count(dialect); hull++)
            assert_int_equal(bsp_quake_hull_contents_at(&file, 0, hull, bsp_vec3_of(-124, -100, 0)),
                             BSP_QUAKE_SOLID);
    }
}

static void lightmaps_fill_the_lighting(void **state)
{
    const bsp_quake_dialect lit[] = {BSP_QUAKE_BSP29, BSP_QUAKE_HALF_LIFE, BSP_QUAKE_QUAKE2};
    for (size_t i = 0; i < BSP_COUNT_OF(lit); i++) {
        const bsp_quake_file file = sample(*state, lit[i]);
        const size_t alignment = 4 * (size_t)bsp_quake_luxel_size(lit[i]);
        size_t total = 0;
        for (uint32_t face = 0; face < file.faces.count; face++) {
            const size_t size = bsp_quake_face_lightmaps(&file, &file.faces.items[face]).size;
            total += (size + alignment - 1) / alignment * alignment;
        }
        assert_true(total > 0);
        assert_int_equal(total, file.lighting.size);
    }
}

static void five_quake_models_are_not_taken_for_four_of_hexen_2(void **state)
{
    bsp_quake_file file = sample(*state, BSP_QUAKE_BSP29);
    const bsp_quake_model copy = file.models.items[1];
    BSP_PUSH(*state, file.models, copy);
    assert_int_equal(read_bytes(*state, bsp_quake_encode(*state, &file)).dialect, BSP_QUAKE_BSP29);
}

static void bspx_lumps_are_carried_added_and_removed(void **state)
{
    bsp_quake_file file = sample(*state, BSP_QUAKE_BSP29);
    const bsp_bytes brushes = bsp_quake_find_bspx(&file, "BRUSHLIST")->contents;
    bsp_quake_set_bspx(*state, &file, "RGBLIGHTING", (bsp_bytes){(const uint8_t *)"rgb", 3});
    file = read_bytes(*state, bsp_quake_encode(*state, &file));
    assert_memory_equal(bsp_quake_find_bspx(&file, "BRUSHLIST")->contents.data, brushes.data,
                        brushes.size);
    assert_int_equal(bsp_quake_find_bspx(&file, "RGBLIGHTING")->contents.size, 3);
    bsp_quake_set_bspx(*state, &file, "BRUSHLIST", (bsp_bytes){NULL, 0});
    assert_null(bsp_quake_find_bspx(&file, "BRUSHLIST"));
}

static void half_life_textures_keep_their_palettes(void **state)
{
    bsp_quake_file file = sample(*state, BSP_QUAKE_HALF_LIFE);
    const bsp_miptexes textures = file.textures;
    bsp_quake_set_textures(*state, &file, &textures, true);
    const bsp_miptex *const texture = bsp_quake_texinfo_texture(&file, file.faces.items->texinfo);
    assert_int_equal(texture->width, 16);
    assert_memory_equal(texture->palette + 3, "\x01\xfe\x07", 3);
}

static bsp_status parse(bsp_arena *arena, const char *text, bsp_quake_entities *entities,
                        bsp_error *err)
{
    return bsp_quake_parse_entities(arena, (bsp_bytes){(const uint8_t *)text, strlen(text)},
                                    entities, err);
}

static void entities_are_read_and_written(void **state)
{
    const bsp_quake_file file = sample(*state, BSP_QUAKE_BSP29);
    bsp_quake_entities entities;
    bsp_error err;
    assert_int_equal(bsp_quake_parse_entities(*state, file.entity_text, &entities, &err), BSP_OK);
    assert_int_equal(bsp_quake_entity_model(&entities.items[5]), 3);
    assert_string_equal((const char *)bsp_quake_entity_text(*state, &entities).data,
                        (const char *)file.entity_text.data);

    assert_int_equal(parse(*state,
                           "\xef\xbb\xbf// note\r\n{\r\n\"wad\" \"c:\\\"\r\n"
                           "\"message\" \"a \\\"b\\\"\"\r\n\"k\" \"1\" k 2}",
                           &entities, &err),
                     BSP_OK);
    assert_string_equal(bsp_quake_value(entities.items, "wad"), "c:\\");
    assert_string_equal(bsp_quake_value(entities.items, "message"), "a \\\"b\\\"");
    assert_string_equal(bsp_quake_value(entities.items, "k"), "2");
    assert_int_equal(parse(*state, "{}{\"key\"}", &entities, &err), BSP_BAD_INPUT);
    assert_non_null(strstr(err.message, "entities, record 1: its last key has no value"));
}

static void assert_refused(bsp_arena *arena, const bsp_quake_file *file, const char *cause)
{
    const bsp_bytes bytes = bsp_quake_encode(arena, file);
    bsp_quake_file again;
    bsp_error err;
    assert_int_equal(bsp_quake_read(arena, bytes, &again, &err), BSP_BAD_INPUT);
    if (!strstr(err.message, cause))
        fail_msg("%s", err.message);
    assert_int_equal(bsp_quake_decode(arena, bytes, &again, &err), BSP_OK);
}

#define ASSERT_REFUSED(dialect, change, cause)                                                     \
    do {                                                                                           \
        bsp_quake_file file = sample(*state, BSP_QUAKE_##dialect);                                 \
        (change);                                                                                  \
        assert_refused(*state, &file, cause);                                                      \
    } while (0)

static void damage_is_named_by_lump_record_and_cause(void **state)
{
    ASSERT_REFUSED(BSP29, file.nodes.items[2].plane = 62, "nodes, record 2: plane 62 is out");
    ASSERT_REFUSED(BSP29, file.nodes.items[2].children[1] = -32, "nodes, record 2: leaf 31");
    ASSERT_REFUSED(BSP29, file.nodes.items[2].children[0] = 0, "nodes, record 2: node 0 is");
    ASSERT_REFUSED(BSP29, file.clipnodes.items[4].children[0] = 4, "record 4: clipnode 4 is both");
    ASSERT_REFUSED(BSP29, file.faces.items[7].texinfo = 8, "faces, record 7: texinfo 8");
    ASSERT_REFUSED(BSP2, file.faces.items[7].surfedges.count = BSP_NONE, "faces, record 7");
    ASSERT_REFUSED(BSP2, file.surfedges.items[3] = INT32_MIN, "record 3: edge 2147483648");
    ASSERT_REFUSED(BSP29, file.edges.items[9].vertices[1] = 105, "edges, record 9: vertex 105");
    ASSERT_REFUSED(BSP29, file.vertices.items[1].at[2] = NAN, "vertices, record 1");
    ASSERT_REFUSED(BSP29, file.marksurfaces.items[5] = 97, "marksurfaces, record 5: face 97");
    ASSERT_REFUSED(BSP29, file.leaves.items[1].visibility = 16, "record 1: visibility byte 16");
    ASSERT_REFUSED(BSP29, file.texinfos.items[1].texture = 6, "texinfos, record 1: texture 6");
    ASSERT_REFUSED(HALF_LIFE, file.models.items[1].heads[3] = 443, "models, record 1: clipnode");
    ASSERT_REFUSED(BSP29, file.models.count = 0, "the world is missing");
    ASSERT_REFUSED(QUAKE2, file.leaves.items[3].cluster = 99, "leaves, record 3: cluster 99");
    ASSERT_REFUSED(QUAKE2, file.brushes.items[2].sides.first = 80, "brushes, record 2");
    ASSERT_REFUSED(QUAKE2, file.visibility.size = 8, "visibility, record 0");
}

static void a_claimed_size_is_refused_before_any_allocation(void **state)
{
    const bsp_bytes whole = bytes_of(*state, BSP_QUAKE_BSP29);
    uint8_t *const copy = bsp_alloc_copy(*state, whole.data, whole.size, 1);
    bsp_store32(copy + 4 + (size_t)8 * BSP_QUAKE_FACES + 4, 2000000000);
    const bsp_arena_mark before = bsp_arena_here(*state);
    bsp_quake_file file;
    bsp_error err;
    assert_int_equal(bsp_quake_read(*state, (bsp_bytes){copy, whole.size}, &file, &err),
                     BSP_BAD_INPUT);
    assert_non_null(strstr(err.message, "the lump of faces runs past the end"));
    assert_ptr_equal(bsp_arena_here(*state).cursor, before.cursor);
}

/* Unfolded whole, these 40 clipnodes would make a tree of 2^40 leaves. */
static void shared_clipnodes_unfold_only_where_they_cut(void **state)
{
    enum { COUNT = 40 };
    bsp_quake_file file = sample(*state, BSP_QUAKE_BSP29);
    file.models.count = 1;
    file.models.items[0].heads[1] = 0;
    for (int32_t i = 0; i < COUNT; i++) {
        const int32_t next = i + 1 < COUNT ? i + 1 : BSP_QUAKE_EMPTY;
        file.clipnodes.items[i] = (bsp_quake_clipnode){file.planes.count, {next, next}};
        BSP_PUSH(*state, file.planes, (bsp_quake_plane){{1, 0, 0}, (float)i, 0});
    }
    bsp_inspected hull;
    bsp_error err;
    assert_int_equal(bsp_inspect_bytes(*state, bsp_quake_encode(*state, &file), "",
                                       &(bsp_open_options){.hull = 1}, &hull, &err),
                     BSP_OK);
    assert_int_equal(hull.level.nodes.count, COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(every_dialect_is_written_back_with_the_same_lumps),
        UNIT_TEST(every_dialect_describes_the_same_map),
        UNIT_TEST(lightmaps_fill_the_lighting),
        UNIT_TEST(five_quake_models_are_not_taken_for_four_of_hexen_2),
        UNIT_TEST(bspx_lumps_are_carried_added_and_removed),
        UNIT_TEST(half_life_textures_keep_their_palettes),
        UNIT_TEST(entities_are_read_and_written),
        UNIT_TEST(damage_is_named_by_lump_record_and_cause),
        UNIT_TEST(a_claimed_size_is_refused_before_any_allocation),
        UNIT_TEST(shared_clipnodes_unfold_only_where_they_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
