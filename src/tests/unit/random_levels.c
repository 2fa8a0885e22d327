/* Whatever the source and the options, what the builder makes must verify.
 *
 * BSP_TRIALS in the environment sets the number of seeds. A source that fails is saved in the
 * working folder. */
#include "tests/unit/sketch.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/replace.h"
#include "common/base/text.h"
#include "tree/build.h"

/* So few places that sides often share planes, edges and corners. */
enum { CELL = 16, CELLS = 8, ROOM = CELL * CELLS };

typedef enum manner { ON_GRID, OFF_GRID, TURNED_WHOLE, TURNED_APART, MANNER_COUNT } manner;

static bool one_in(bsp_random *random, uint32_t chances)
{
    return bsp_random_below(random, chances) == 0;
}

static bsp_box random_box(bsp_random *random, manner style)
{
    bsp_box box;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t low = bsp_random_below(random, CELLS);
        box.min.v[axis] = low * CELL;
        box.max.v[axis] = (low + 1 + bsp_random_below(random, CELLS - low)) * CELL;
        if (one_in(random, 4))
            box.min.v[axis] = 0;
        if (style == OFF_GRID && one_in(random, 2))
            box.max.v[axis] += bsp_random_between(random, -0.3, 0.3);
    }
    return box;
}

static void add_brush(sketch *map, bsp_random *random, manner style, const char *texture)
{
    if (style == TURNED_APART && one_in(random, 3))
        sketch_turn(map, random);
    const bsp_box box = random_box(random, style);
    bsp_vec3 cut[3];
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            cut[i].v[axis] = (one_in(random, 2) ? box.min : box.max).v[axis];
    sketch_brush(map, box, one_in(random, 2) ? cut : NULL, texture);
}

static void draw_map(sketch *map, bsp_random *random, manner style)
{
    static const char *const textures[] = {"wall",   "wall",   "stone", "stone", "skip", "sky1",
                                           "*water", "*slime", "*lava", "hint",  "clip", "*water2"};
    static const char *const classes[] = {
        "func_detail\"",
        "func_detail_wall\"",
        "func_detail_fence\"",
        "func_detail_fence\"\n\"_mirrorinside\" \"1\"",
        "func_detail_illusionary\"",
        "func_detail_illusionary\"\n\"_noclipfaces\" \"1\"",
        "func_illusionary_visblocker\"",
        "func_door\"",
    };
    const sketch room_frame = *map;
    sketch_write(map, "{\n\"classname\" \"worldspawn\"\n");
    if (!one_in(random, 4))
        sketch_room(map, sketch_box(0, 0, 0, ROOM, ROOM, ROOM), CELL, "sky1");
    for (uint32_t count = 1 + bsp_random_below(random, 10); count > 0; count--)
        add_brush(map, random, style, textures[bsp_random_below(random, BSP_COUNT_OF(textures))]);
    sketch_write(map, "}\n");

    for (uint32_t entities = bsp_random_below(random, 4); entities > 0; entities--) {
        sketch_write(map, "{\n\"classname\" \"");
        sketch_write(map, classes[bsp_random_below(random, BSP_COUNT_OF(classes))]);
        sketch_write(map, "\n");
        for (uint32_t count = 1 + bsp_random_below(random, 3); count > 0; count--)
            add_brush(map, random, style, "trim");
        sketch_write(map, "}\n");
    }

    memcpy(map->axes, room_frame.axes, sizeof map->axes);
    map->shift = room_frame.shift;
    for (uint32_t seeds = 1 + bsp_random_below(random, 2); seeds > 0; seeds--)
        sketch_point_entity(map, "light",
                            bsp_vec3_add(sketch_random_point(random, ROOM / 2.0),
                                         bsp_vec3_of(ROOM / 2.0, ROOM / 2.0, ROOM / 2.0)));
}

static void draw_mesh(sketch *mesh, bsp_random *random, manner style)
{
    if (one_in(random, 2))
        sketch_shell(mesh, sketch_box(0, 0, 0, ROOM, ROOM, ROOM), true);
    for (uint32_t shells = bsp_random_below(random, 5); shells > 0; shells--) {
        if (style == TURNED_APART)
            sketch_turn(mesh, random);
        sketch_write(mesh, "o shell\n");
        sketch_shell(mesh, random_box(random, style), one_in(random, 5));
    }
    sketch_write(mesh, "o sheets\n");
    for (uint32_t sheets = 1 + bsp_random_below(random, 4); sheets > 0; sheets--) {
        const bsp_box box = random_box(random, style);
        const double top = one_in(random, 2) ? box.min.z : box.max.z;
        const bsp_vec3 corners[] = {box.min, bsp_vec3_of(box.max.x, box.min.y, box.min.z),
                                    bsp_vec3_of(box.max.x, box.max.y, top)};
        sketch_polygon(mesh, corners, BSP_COUNT_OF(corners));
    }
}

static bool builds_right(const sketch *source, const char *name)
{
    for (bsp_tree_kind tree = BSP_TREE_SOLID; tree <= BSP_TREE_SECTOR; tree++) {
        for (uint32_t rule = 0; rule < BSP_COUNT_OF(bsp_splitter_rule_names); rule++) {
            const bsp_level level = sketch_build(source, name, tree, rule);
            if (sketch_verifies(source->arena, &level))
                continue;
            print_error("# %s fails with --tree=%s --splitter=%s\n", name,
                        bsp_tree_kind_names[tree], bsp_splitter_rule_names[rule]);
            const bsp_bytes text = bsp_buffer_bytes(&source->text);
            bsp_error err;
            bsp_replace_files(source->arena,
                              &(bsp_replacement){.path = name, .parts = &text, .part_count = 1}, 1,
                              &err);
            return false;
        }
    }
    return true;
}

static void try_seeds(bsp_arena *arena, void (*draw)(sketch *, bsp_random *, manner),
                      const char *extension, double trials)
{
    const char *const wanted = getenv("BSP_TRIALS");
    if (wanted)
        bsp_text_number(wanted, &trials);
    uint32_t failures = 0;
    const bsp_arena_mark empty = bsp_arena_here(arena);
    for (uint32_t seed = 0; seed < trials; seed++) {
        bsp_random random = {seed};
        const manner style = seed % MANNER_COUNT;
        sketch source = sketch_start(arena);
        if (style == TURNED_WHOLE)
            sketch_turn(&source, &random);
        draw(&source, &random, style);
        failures += !builds_right(&source, bsp_alloc_printf(arena, "seed-%u%s", seed, extension));
        bsp_arena_rewind(arena, empty);
    }
    assert_int_equal(failures, 0);
}

static void random_brushes_verify(void **state)
{
    try_seeds(*state, draw_map, ".map", 200);
}

static void random_meshes_verify(void **state)
{
    try_seeds(*state, draw_mesh, ".obj", 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(random_brushes_verify),
        UNIT_TEST(random_meshes_verify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
