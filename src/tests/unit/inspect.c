/* A file may pass its checksums and still hold nonsense. The inspectors must survive any that the
 * reader lets through, and write well-formed text. */
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/json.h"
#include "common/base/random.h"
#include "common/level/validate.h"
#include "dynamic/build.h"
#include "formats/source.h"
#include "inspect/costs.h"
#include "inspect/dump.h"
#include "inspect/explorer/level_tables.h"

enum { TRIALS = 48, CHANGES = 32 };

typedef struct records {
    void *bytes;
    size_t size;
} records;

#define RECORDS(array)                                                                             \
    {                                                                                              \
        (array).items, (array).count * sizeof *(array).items                                       \
    }

static void build_sample(bsp_arena *arena, bsp_tree_kind tree, bsp_level *level)
{
    const char *const folder = getenv("SOURCE_DIR");
    const char *const path =
        bsp_alloc_printf(arena, "%s/testdata/sample.map", folder ? folder : ".");
    const bsp_import_options reading = bsp_import_defaults();
    bsp_build_options building = bsp_build_defaults();
    building.tree = tree;
    bsp_scene scene;
    bsp_source source;
    bsp_error err;
    assert_int_equal(bsp_import(arena, path, &reading, &scene, &source, &err), BSP_OK);
    assert_int_equal(bsp_build(&scene, &building, level, &err), BSP_OK);
}

/* Flips one bit, and flips it back if the reader would refuse the result. */
static bool damage(bsp_random *random, bsp_level *level)
{
    const records arrays[] = {
        RECORDS(level->nodes),          RECORDS(level->leaves),
        RECORDS(level->walls),          RECORDS(level->faces),
        RECORDS(level->vertices),       RECORDS(level->face_corners),
        RECORDS(level->portals),        RECORDS(level->edges),
        RECORDS(level->models),         RECORDS(level->scene.entities),
        RECORDS(level->scene.surfaces), RECORDS(level->scene.text),
    };
    const records chosen = arrays[bsp_random_below(random, BSP_COUNT_OF(arrays))];
    if (chosen.size == 0)
        return false;
    uint8_t *const byte = (uint8_t *)chosen.bytes + bsp_random_below(random, (uint32_t)chosen.size);
    const uint8_t bit = (uint8_t)(1u << bsp_random_below(random, 8));
    *byte ^= bit;
    bsp_error err;
    if (bsp_level_validate(level, &err) == BSP_OK)
        return true;
    *byte ^= bit;
    return false;
}

static void inspect(bsp_arena *arena, const bsp_level *level, const bsp_dump_options *options)
{
    assert_in_range(bsp_costs_find(arena, level, 3).areas.count, 1, 3);
    bsp_bytes text;
    bsp_error err;
    const bsp_inspected file = bsp_inspect_level(level);
    if (options->format == BSP_DUMP_TEXT) {
        bsp_payload payload = bsp_payload_start(arena);
        bsp_payload_add_level(&payload, &file);
        assert_true(json_is_array(json_object_get(payload.header, "models")));
    }
    const bsp_status status = bsp_dump(arena, &file, options, &text, &err);
    if (options->format == BSP_DUMP_SVG && status == BSP_BAD_CALL)
        return;
    assert_int_equal(status, BSP_OK);
    assert_null(memchr(text.data, '\0', text.size));
    if (options->format == BSP_DUMP_JSON) {
        json_t *const parsed = json_loadb((const char *)text.data, text.size, 0, NULL);
        assert_true(json_is_object(parsed));
        json_decref(parsed);
    }
}

static void survive_damage(bsp_arena *arena, bsp_tree_kind tree)
{
    bsp_level level;
    build_sample(arena, tree, &level);
    bsp_random random = {tree};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        for (uint32_t changes = 0; changes < CHANGES;)
            changes += damage(&random, &level);
        bsp_dump_options options = bsp_dump_defaults();
        options.format = trial % 2 ? BSP_DUMP_SVG : bsp_random_below(&random, BSP_DUMP_SVG);
        if (trial % 3 == 0) {
            options.node = bsp_random_below(&random, level.nodes.count);
            options.depth = bsp_random_below(&random, 8);
        }
        bsp_arena *const scratch = bsp_arena_child(arena);
        inspect(scratch, &level, &options);
        bsp_arena_free(scratch);
    }
}

static void damaged_solid_tree(void **state)
{
    survive_damage(*state, BSP_TREE_SOLID);
}

static void damaged_sector_tree(void **state)
{
    survive_damage(*state, BSP_TREE_SECTOR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT_TEST(damaged_solid_tree),
                                       UNIT_TEST(damaged_sector_tree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
