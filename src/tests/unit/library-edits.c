/* Edits through the public library, in the sample level. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/unit/compiled.h"

/* In the hall, well above the furniture. */
static const bspz_vec3 aloft = {0, 0, 200};

static bspz_edit_report apply(bspz_level *level, bspz_change change)
{
    bspz_edit_report report;
    assert_int_equal(bspz_edit(level, &change, 1, &report, NULL), BSPZ_OK);
    return report;
}

static bspz_change crate_moves(double x, double y, double z)
{
    return (bspz_change){BSPZ_MOVE, "crate", NULL, {x, y, z}};
}

/* The crate reaches 16 units each way from aloft. */
static bspz_level *sample_with_crate(bsp_arena *arena, uint32_t flags)
{
    bspz_level *const level = compiled(arena, "sample.map", flags);
    const bspz_change changes[] = {{.kind = BSPZ_ADD, .name = test_file(arena, "edit/crate.map")},
                                   crate_moves(aloft.x, aloft.y, aloft.z)};
    assert_int_equal(bspz_edit(level, changes, 2, NULL, NULL), BSPZ_OK);
    return level;
}

static uint32_t contents_at(const bspz_level *level, bspz_vec3 point)
{
    bspz_sector sector;
    assert_int_equal(bspz_locate(level, BSPZ_WORLD, point, &sector), BSPZ_OK);
    return sector.contents;
}

static bspz_face face_of(const bspz_level *level, uint32_t number)
{
    bspz_face face;
    assert_int_equal(bspz_get_face(level, BSPZ_WORLD, number, &face), BSPZ_OK);
    return face;
}

static bspz_object object_of(const bspz_level *level, uint32_t index)
{
    bspz_object object;
    assert_int_equal(bspz_get_object(level, index, &object), BSPZ_OK);
    return object;
}

static uint32_t face_count(const bspz_level *level)
{
    bspz_model world;
    assert_int_equal(bspz_get_model(level, BSPZ_WORLD, &world), BSPZ_OK);
    return world.face_count;
}

/* A ray from above meets the crate's top, which is a wall of the sector over it. */
static uint32_t top_of_crate(const bspz_level *level, bspz_vec3 centre)
{
    bspz_hit hit;
    const bspz_vec3 above = {centre.x + 0.5, centre.y + 0.25, centre.z + 32};
    assert_int_equal(bspz_trace(level, BSPZ_WORLD, above, centre, 0, BSPZ_SOLID, &hit), BSPZ_OK);
    assert_true(hit.fraction > 0.499 && hit.fraction < 0.501);
    const bspz_face face = face_of(level, hit.face);
    assert_string_equal(object_of(level, face.object).name, "crate");
    assert_string_equal(bspz_material_name(level, face.material), "crate");

    bspz_sector sector;
    const bspz_vec3 just_above = {centre.x + 0.25, centre.y + 0.125, centre.z + 16.001};
    assert_int_equal(bspz_locate(level, BSPZ_WORLD, just_above, &sector), BSPZ_OK);
    bool is_wall = false;
    for (uint32_t i = 0; i < sector.wall_count; i++)
        is_wall |= sector.walls[i] == hit.face;
    assert_true(is_wall);
    return hit.face;
}

static void queries_and_files_see_an_edit(void **state)
{
    for (uint32_t tree = 0; tree <= BSPZ_SECTOR_TREE; tree++) {
        bspz_level *const level = sample_with_crate(*state, tree | BSPZ_VIS);
        const uint32_t old_top = top_of_crate(level, aloft);
        const uint32_t crate = face_of(level, old_top).object;
        const bspz_edit_report report = apply(level, crate_moves(64, 0, 0));
        assert_true(report.nodes_rebuilt >= 6);
        assert_false(report.renumbered || report.full_build || report.pvs_dropped);
        assert_int_equal(face_of(level, old_top).point_count, 0);
        assert_true(object_of(level, crate).transform[0][3] == 64);

        const char *const path = temporary_file(*state);
        assert_int_equal(bspz_save(level, path, NULL), BSPZ_OK);
        const bspz_level *const both[] = {level, open_level(*state, path)};
        for (int i = 0; i < 2; i++) {
            top_of_crate(both[i], (bspz_vec3){64, 0, aloft.z});
            assert_int_equal(contents_at(both[i], aloft), BSPZ_EMPTY);
            assert_non_null(bspz_pvs_row(both[i], 0));
        }
        apply(level, (bspz_change){.kind = BSPZ_REMOVE, .name = "crate"});
        assert_null(object_of(level, crate).name);
    }
}

static void changing_the_structure_drops_the_pvs(void **state)
{
    bspz_level *const level = sample_with_crate(*state, BSPZ_VIS);
    const bspz_edit_report report =
        apply(level, (bspz_change){.kind = BSPZ_REMOVE, .name = "throne"});
    assert_true(report.renumbered && report.full_build && report.pvs_dropped);
    assert_null(bspz_pvs_row(level, 0));
    top_of_crate(level, aloft);
}

static void a_refused_edit_changes_nothing(void **state)
{
    bspz_level *const level = sample_with_crate(*state, 0);
    const uint32_t top = top_of_crate(level, aloft);
    const struct {
        bspz_change change;
        bspz_status status;
        const char *reason;
    } refusals[] = {
        {{BSPZ_SCALE, "crate", NULL, {0}}, BSPZ_BAD_INPUT, "above zero"},
        {{BSPZ_REPARENT, "table", "jug", {0}}, BSPZ_BAD_INPUT, "cycle"},
        {{BSPZ_REMOVE, "#0", NULL, {0}}, BSPZ_BAD_INPUT, "leak"},
        {{BSPZ_REMOVE, NULL, NULL, {0}}, BSPZ_BAD_CALL, "bad kind, name or number"},
        {crate_moves(1e31, 0, 0), BSPZ_BAD_CALL, "bad kind, name or number"},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(refusals); i++) {
        const bspz_change changes[] = {
            crate_moves(64, 0, 0),
            {.kind = BSPZ_ADD, .name = test_file(*state, "edit/gem.obj")},
            refusals[i].change};
        bspz_error error;
        assert_int_equal(bspz_edit(level, changes, 3, NULL, &error), refusals[i].status);
        assert_non_null(strstr(error.message, refusals[i].reason));
        assert_int_equal(top_of_crate(level, aloft), top);
    }
    assert_int_equal(bspz_edit(NULL, NULL, 0, NULL, NULL), BSPZ_BAD_CALL);
    assert_int_equal(bspz_save(level, NULL, NULL), BSPZ_BAD_CALL);
    assert_int_equal(bspz_get_object(level, BSPZ_NONE, &(bspz_object){0}), BSPZ_BAD_CALL);
}

/* Faces that are gone keep their numbers until the library sweeps them up. */
static void a_long_run_of_edits_leaves_nothing_behind(void **state)
{
    enum { SWEEPS = 2, MOST_EDITS = 20000 };
    bspz_level *const level = sample_with_crate(*state, 0);
    const uint32_t first_count = face_count(level);
    uint32_t sweeps = 0;
    for (uint32_t i = 0; i < MOST_EDITS && sweeps < SWEEPS; i++) {
        const bool was_swept = apply(level, crate_moves(0, 0, i % 2 ? -1 : 1)).renumbered;
        top_of_crate(level, (bspz_vec3){0, 0, aloft.z + (i % 2 ? 0 : 1)});
        assert_true(was_swept ? face_count(level) == first_count : face_count(level) > first_count);
        sweeps += was_swept;
    }
    assert_int_equal(sweeps, SWEEPS);
}

static void a_save_does_not_undo_a_newer_file(void **state)
{
    const char *const path = temporary_file(*state);
    assert_int_equal(bspz_compile(test_file(*state, "sample.map"), path, 0, NULL), BSPZ_OK);
    const bspz_level *const first = open_level(*state, path);
    const bspz_level *const second = open_level(*state, path);
    assert_int_equal(bspz_save(first, path, NULL), BSPZ_OK);
    assert_int_equal(bspz_save(first, path, NULL), BSPZ_OK);
    assert_int_equal(bspz_save(second, path, NULL), BSPZ_SYSTEM_FAILURE);
}

static void a_map_is_replaced_only_by_force(void **state)
{
    const char *const source = test_file(*state, "sample.map");
    const char *const path = temporary_file(*state);
    FILE *const map = fopen(path, "w");
    fputs("{\n\"classname\" \"worldspawn\"\n{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) wall", map);
    assert_int_equal(fclose(map), 0);
    bspz_error error;
    assert_int_equal(bspz_compile(source, path, 0, &error), BSPZ_BAD_CALL);
    assert_non_null(strstr(error.message, "a map source"));
    assert_int_equal(bspz_save(sample_with_crate(*state, 0), path, NULL), BSPZ_BAD_CALL);
    assert_int_equal(bspz_compile(source, path, BSPZ_FORCE, NULL), BSPZ_OK);
    open_level(*state, path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(queries_and_files_see_an_edit),
        UNIT_TEST(changing_the_structure_drops_the_pvs),
        UNIT_TEST(a_save_does_not_undo_a_newer_file),
        UNIT_TEST(a_map_is_replaced_only_by_force),
        UNIT_TEST(a_refused_edit_changes_nothing),
        UNIT_TEST(a_long_run_of_edits_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
