/* After each random edit, the level verifies and its index answers as a fresh build's does.
 * BSP_TRIALS sets how many edits each test makes. */
#include "tests/unit/sketch.h"

#include <stdlib.h>
#include <string.h>

#include "common/level/validate.h"
#include "dynamic/build.h"
#include "pipeline/edit/editor.h"
#include "query/collide.h"
#include "query/locate.h"
#include "query/order.h"
#include "query/trace.h"
#include "tests/unit/query/brute.h"

enum { EDITS = 250, PROBES = 24, REACH = 128 };

#define TOLERANCE 1e-6

static void start_group(sketch *map, const char *name, int id, int parent, int mobility)
{
    bsp_buffer_printf(map->arena, &map->text,
                      "}\n{\n\"classname\" \"func_group\"\n\"_tb_type\" \"_tb_group\"\n"
                      "\"_tb_name\" \"%s\"\n\"_tb_id\" \"%d\"\n\"_tb_group\" \"%d\"\n"
                      "\"_mobility\" \"%d\"\n",
                      name, id, parent, mobility);
}

static bsp_level furnished_map(bsp_arena *arena, bsp_tree_kind tree)
{
    const bsp_vec3 slope[3] = {bsp_vec3_of(16, 16, 0), bsp_vec3_of(64, 48, 40),
                               bsp_vec3_of(64, 16, 40)};
    sketch map = sketch_start(arena);
    sketch_write(&map, "{\n\"classname\" \"worldspawn\"\n");
    sketch_room(&map, sketch_box(-96, -96, -64, 96, 96, 64), 16, "sky1");
    sketch_brush(&map, sketch_box(-96, -96, -64, 96, -32, -48), NULL, "*water");
    start_group(&map, "pillar", 1, 0, 0);
    sketch_brush(&map, sketch_box(-32, 32, -64, -16, 48, 64), NULL, "pillar");
    start_group(&map, "table", 2, 0, 1);
    sketch_brush(&map, sketch_box(-32, -32, -32, 32, 16, -16), NULL, "wood");
    sketch_brush(&map, sketch_box(-16, -16, -64, 0, 0, -24), NULL, "wood");
    start_group(&map, "ramp", 3, 2, 1);
    sketch_brush(&map, sketch_box(16, 16, 0, 64, 48, 40), slope, "ramp");
    start_group(&map, "tank", 4, 0, 1);
    sketch_brush(&map, sketch_box(-80, 0, -64, -32, 64, 0), NULL, "*lava");
    start_group(&map, "fence", 5, 0, 1);
    sketch_brush(&map, sketch_box(48, -64, -64, 80, 0, 32), NULL, "hint");
    sketch_write(&map, "}\n");
    sketch_point_entity(&map, "info_player_start", bsp_vec3_of(90, 90, 56));
    return sketch_build(&map, "room.map", tree, BSP_SPLITTER_AUTO);
}

static bsp_level furnished_mesh(bsp_arena *arena, bsp_tree_kind tree)
{
    const bsp_vec3 sheet[] = {bsp_vec3_of(-64, 0, 0), bsp_vec3_of(0, 0, 0), bsp_vec3_of(0, 32, 48),
                              bsp_vec3_of(-64, 32, 48)};
    sketch mesh = sketch_start(arena);
    sketch_shell(&mesh, sketch_box(-96, -96, -64, 96, 96, 64), true);
    sketch_write(&mesh, "o pillar\n");
    sketch_shell(&mesh, sketch_box(-32, 32, -48, -16, 48, 48), false);
    sketch_polygon(&mesh, sheet, 3);
    sketch_write(&mesh, "o table\n");
    sketch_shell(&mesh, sketch_box(-32, -32, -32, 32, 16, -16), false);
    sketch_shell(&mesh, sketch_box(-16, -16, -64, 0, 0, -24), false);
    sketch_write(&mesh, "o ramp\n");
    sketch_polygon(&mesh, sheet, BSP_COUNT_OF(sheet));
    sketch_write(&mesh, "o tank\n");
    sketch_shell(&mesh, sketch_box(-80, 0, -64, -32, 64, 0), false);

    const bsp_scene scene = sketch_import(&mesh, "room.obj");
    for (uint32_t i = 2; i < scene.objects.count; i++)
        scene.objects.items[i].mobility = 1;
    bsp_build_options options = bsp_build_defaults();
    options.tree = tree;
    bsp_level level;
    assert_int_equal(bsp_build(&scene, &options, &level, &(bsp_error){.line = 0}), BSP_OK);
    return level;
}

static const char *random_object(bsp_arena *arena, bsp_random *random,
                                 const bsp_source_objects *sources, uint32_t *object)
{
    do
        *object = 1 + bsp_random_below(random, sources->geometries.count - 1);
    while (bsp_source_objects_is_vacant(sources, *object));
    return bsp_alloc_printf(arena, "#%u", *object);
}

static uint32_t count_objects(const bsp_source_objects *sources)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sources->geometries.count; i++)
        count += !bsp_source_objects_is_vacant(sources, i);
    return count;
}

/* Most numbers are round, so that faces often lie in one another's planes. */
static bsp_change random_change(bsp_arena *arena, bsp_random *random,
                                const bsp_source_objects *sources)
{
    enum { FEWEST = 5, MOST = 8 };
    const char *const folder = getenv("SOURCE_DIR");
    const uint32_t roll = bsp_random_below(random, 16);
    if (count_objects(sources) < (roll == 0 ? MOST : FEWEST))
        return (bsp_change){
            .kind = BSP_CHANGE_ADD,
            .name = bsp_alloc_printf(arena, "%s/testdata/edit/%s", folder ? folder : ".",
                                     bsp_random_below(random, 4) ? "crate.map" : "gem.obj")};
    uint32_t object = 0;
    bsp_change change = {.name = random_object(arena, random, sources, &object)};
    const bool is_round = bsp_random_below(random, 4) > 0;
    const bsp_object *const now = &sources->tables.objects.items[object];
    for (int i = 0; i < 3; i++) {
        const double number = bsp_random_between(random, -4, 4);
        change.numbers[i] = is_round ? round(number) : number;
        change.numbers[i] *= roll < 12 ? 16 : 90;
        change.numbers[i] -= roll < 12 ? now->transform[i][3] : 0;
    }
    if (roll == 1 && object > 1)
        return (bsp_change){.kind = BSP_CHANGE_REMOVE, .name = change.name};
    if (roll == 2)
        return (bsp_change){BSP_CHANGE_REPARENT,
                            change.name,
                            is_round ? NULL : random_object(arena, random, sources, &object),
                            {0}};
    if (roll == 3)
        return (bsp_change){BSP_CHANGE_MOBILITY, change.name, NULL, {bsp_random_below(random, 4)}};
    if (roll == 4) {
        const bsp_vec3 row =
            bsp_vec3_of(now->transform[0][0], now->transform[0][1], now->transform[0][2]);
        return (bsp_change){
            BSP_CHANGE_SCALE, change.name, NULL, {bsp_vec3_length(row) > 1.5 ? 0.5 : 2}};
    }
    change.kind = roll < 12 ? BSP_CHANGE_MOVE : BSP_CHANGE_ROTATE;
    return change;
}

static void assert_near(double a, double b, double tolerance)
{
    if (!(fabs(a - b) <= tolerance))
        fail_msg("%.12g is not %.12g", a, b);
}

static bool have_one_source(const bsp_index *const indices[2],
                            const bsp_trace_face *const trace_faces[2])
{
    const char *materials[2];
    const bsp_object *objects[2];
    for (int i = 0; i < 2; i++) {
        const bsp_scene *const scene = &indices[i]->level->scene;
        const bsp_surface *const surface = bsp_drawn_surface(indices[i], trace_faces[i]);
        materials[i] = bsp_scene_material_name(scene, surface->material);
        objects[i] = &scene->objects.items[surface->object];
    }
    return strcmp(materials[0], materials[1]) == 0 && objects[0]->name == objects[1]->name &&
           bsp_vec3_dot(trace_faces[0]->plane.normal, trace_faces[1]->plane.normal) > 1 - TOLERANCE;
}

/* The faces of two objects may coincide, and then either may be the one that is hit. */
static void compare_sources(const bsp_index *live, const bsp_index *fresh, const bsp_body *ray,
                            const bsp_hit *hit)
{
    const bsp_trace_face *trace_faces[2] = {bsp_drawn_trace_face(live, 0, hit->face), NULL};
    bool found = false;
    for (uint32_t i = 0; !found && i < fresh->models[0].drawn.count; i++) {
        trace_faces[1] = bsp_drawn_trace_face(fresh, 0, i);
        found = fabs(brute_crossing(trace_faces[1], ray->from, ray->move) - hit->fraction) <
                    TOLERANCE &&
                have_one_source((const bsp_index *const[]){live, fresh}, trace_faces);
    }
    assert_true(found);
}

static void compare_answers(const bsp_index *live, const bsp_index *fresh, bsp_random *random)
{
    const bsp_vec3 from = sketch_random_point(random, REACH * 0.75);
    const bsp_location location = bsp_locate(live, 0, from);
    assert_int_equal(location.contents, bsp_locate(fresh, 0, from).contents);

    bsp_body body = {.from = from, .move = bsp_vec3_sub(sketch_random_point(random, REACH), from)};
    const bsp_mask mask = bsp_random_below(random, 2) ? BSP_MASK_CLOSED : BSP_MASK_ALL;
    assert_int_equal(bsp_ray_is_blocked(live, 0, &body, mask),
                     bsp_ray_is_blocked(fresh, 0, &body, mask));
    for (int shape = 0; shape < 3; shape++) {
        body.radius = shape == 1 ? 4 : 0;
        body.half_size = bsp_vec3_scale(bsp_vec3_of(2, 3, 4), shape == 2);
        bsp_hit hits[2];
        assert_int_equal(bsp_trace(live, 0, &body, mask, &hits[0]),
                         bsp_trace(fresh, 0, &body, mask, &hits[1]));
        assert_near(hits[0].fraction, hits[1].fraction, TOLERANCE);
        assert_true(hits[0].face == BSP_NONE ||
                    bsp_drawn_trace_face(live, 0, hits[0].face)->count > 0);
        if (shape == 0 && hits[0].face != BSP_NONE && hits[0].fraction > 0)
            compare_sources(live, fresh, &body, &hits[0]);
    }
    bsp_collision sunk[2] = {0};
    assert_int_equal(bsp_collide(live, 0, &from, 12, mask, &sunk[0]),
                     bsp_collide(fresh, 0, &from, 12, mask, &sunk[1]));
    if (!(BSP_MASK_OF(location.contents) & mask))
        assert_near(sunk[0].depth, sunk[1].depth, TOLERANCE);
}

static double area_of(const bsp_trace_face *trace_face)
{
    double twice = 0;
    for (uint32_t i = 0; i < trace_face->count; i++)
        twice +=
            bsp_vec3_dot(trace_face->plane.normal,
                         bsp_vec3_cross(trace_face->points[i],
                                        trace_face->points[bsp_ring_next(i, trace_face->count)]));
    return twice / 2;
}

static double drawn_area(const bsp_index *index)
{
    double area = 0;
    for (uint32_t i = 0; i < index->models[0].drawn.count; i++)
        area += area_of(bsp_drawn_trace_face(index, 0, i));
    return area;
}

static void compare_surfaces(bsp_arena *arena, const bsp_level *saved, const bsp_level *fresh)
{
    assert_int_equal(saved->scene.surfaces.count, fresh->scene.surfaces.count);
    double *const areas = BSP_NEW_ZEROED(arena, double, saved->scene.surfaces.count);
    for (int sign = -1; sign <= 1; sign += 2) {
        const bsp_level *const level = sign < 0 ? saved : fresh;
        const double step = level->scene.precision.step;
        for (uint32_t i = 0; i < level->fragments.count; i++) {
            const bsp_fragment *const part = &level->fragments.items[i];
            areas[part->surface] +=
                sign * step * step * bsp_polygon_area(bsp_ring_polygon(arena, level, &part->ring));
        }
    }
    for (uint32_t i = 0; i < saved->scene.surfaces.count; i++)
        assert_near(areas[i], 0, 1e-3);
}

/* Along any sight line, each face that is met is listed, and no farther than those before it. */
static void check_order(bsp_arena *arena, const bsp_index *index, bsp_random *random, bool culled)
{
    const uint32_t room = index->models[0].drawn.count;
    uint32_t *const faces = BSP_NEW(arena, uint32_t, room);
    const bsp_view view = {.eye = sketch_random_point(random, REACH),
                           .forward = bsp_vec3_of(culled, 0, 0)};
    const uint32_t count = bsp_order(index, 0, &view, faces, room);
    for (int i = 0; i < PROBES; i++) {
        bsp_vec3 sight = bsp_vec3_sub(sketch_random_point(random, REACH / 2.0), view.eye);
        sight.x = culled ? fabs(sight.x) : sight.x;
        double nearest = HUGE_VAL;
        uint32_t unlisted = 0;
        for (uint32_t number = 0; number < room; number++) {
            const bsp_trace_face *const trace_face = bsp_drawn_trace_face(index, 0, number);
            unlisted += trace_face->count > 0 && bsp_height(&trace_face->plane, view.eye) > 0 &&
                        brute_crossing(trace_face, view.eye, sight) < HUGE_VAL;
        }
        for (uint32_t j = 0; j < count; j++) {
            const bsp_trace_face *const trace_face = bsp_drawn_trace_face(index, 0, faces[j]);
            assert_int_not_equal(trace_face->count, 0);
            const double fraction = brute_crossing(trace_face, view.eye, sight);
            if (fraction < HUGE_VAL) {
                assert_true(fraction <= nearest + TOLERANCE);
                nearest = fraction;
                unlisted--;
            }
        }
        assert_int_equal(unlisted, 0);
    }
}

static bsp_level check_against_a_fresh_build(bsp_arena *arena, const bsp_editor *editor,
                                             bsp_random *random)
{
    bsp_error err;
    bsp_level saved;
    assert_int_equal(bsp_editor_level(editor, arena, &saved, &err), BSP_OK);
    assert_int_equal(bsp_level_validate(&saved, &err), BSP_OK);
    assert_true(sketch_verifies(arena, &saved));

    bsp_build_options options = bsp_build_defaults();
    options.tree = saved.tree;
    options.allow_leak = true;
    options.workers = 1;
    bsp_level fresh;
    bsp_scene scene = saved.scene;
    BSP_DETACH(arena, scene.planes.list);
    assert_int_equal(bsp_build(&scene, &options, &fresh, &err), BSP_OK);
    compare_surfaces(arena, &saved, &fresh);

    const bsp_index *const live = bsp_editor_index(editor);
    const bsp_index fresh_index = bsp_index_of(arena, &fresh);
    assert_near(drawn_area(live), drawn_area(&fresh_index), 1e-3);
    for (int i = 0; i < PROBES; i++)
        compare_answers(live, &fresh_index, random);
    check_order(arena, live, random, bsp_random_below(random, 2));
    return saved;
}

static bsp_editor *open_editor(bsp_arena *arena, const bsp_level *level)
{
    const bsp_buffer file = sketch_encode(arena, level);
    const bsp_level stored = sketch_decode(arena, bsp_buffer_bytes(&file));
    bsp_editor *editor = NULL;
    assert_int_equal(bsp_editor_open(arena, &stored,
                                     &(bsp_editor_options){.indexed = true, .workers = 1}, &editor,
                                     &(bsp_error){.line = 0}),
                     BSP_OK);
    return editor;
}

/* A refused edit is checked too, and does not count. Now and then the level goes through a file. */
static void edit_at_random(bsp_arena *arena, bsp_level level, uint64_t seed)
{
    enum { EDITS_A_FILE = 40 };
    const char *const trials = getenv("BSP_TRIALS");
    const unsigned long wanted = trials ? strtoul(trials, NULL, 10) : EDITS;
    bsp_random random = {seed};
    bsp_editor *editor = open_editor(arena, &level);
    uint32_t grafted = 0;
    for (uint32_t done = 0; done < wanted;) {
        bsp_arena *const scratch = bsp_arena_child(arena);
        const bsp_change changes[] = {random_change(scratch, &random, bsp_editor_objects(editor)),
                                      random_change(scratch, &random, bsp_editor_objects(editor))};
        const bool both = changes[0].kind != BSP_CHANGE_REMOVE && bsp_random_below(&random, 4) == 0;
        bsp_edit_report report;
        const bool applied =
            bsp_edit(editor, changes, 1 + both, &report, &(bsp_error){.line = 0}) == BSP_OK;
        done += applied;
        grafted += applied && !report.regrafted;
        level = check_against_a_fresh_build(scratch, editor, &random);
        if (applied && done % EDITS_A_FILE == 0)
            editor = open_editor(arena, &level);
        bsp_arena_free(scratch);
    }
    assert_true(grafted > wanted / 2);
}

static void a_map_in_a_solid_tree(void **state)
{
    edit_at_random(*state, furnished_map(*state, BSP_TREE_SOLID), 1);
}

static void a_map_in_a_sector_tree(void **state)
{
    edit_at_random(*state, furnished_map(*state, BSP_TREE_SECTOR), 2);
}

static void a_mesh_in_a_solid_tree(void **state)
{
    edit_at_random(*state, furnished_mesh(*state, BSP_TREE_SOLID), 3);
}

static void a_mesh_in_a_sector_tree(void **state)
{
    edit_at_random(*state, furnished_mesh(*state, BSP_TREE_SECTOR), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_map_in_a_solid_tree),
        UNIT_TEST(a_map_in_a_sector_tree),
        UNIT_TEST(a_mesh_in_a_solid_tree),
        UNIT_TEST(a_mesh_in_a_sector_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
