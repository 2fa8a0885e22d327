#include "tests/unit/query/scenes.h"

#include <stdlib.h>

#include "common/level/storage.h"
#include "dynamic/build.h"
#include "formats/source.h"
#include "query/locate.h"
#include "tests/unit/unit.h"
#include "vis/level.h"

enum { WALL = 16 };

bsp_vec3 random_point(bsp_random *random, const bsp_box *box)
{
    bsp_vec3 point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = bsp_random_between(random, box->min.v[axis], box->max.v[axis]);
    return point;
}

static bsp_vec3 random_within(bsp_random *random, double reach)
{
    const bsp_box cube = bsp_box_grown((bsp_box){0}, reach);
    return random_point(random, &cube);
}

bsp_vec3 random_direction(bsp_random *random)
{
    return bsp_vec3_unit(random_within(random, 1));
}

bsp_vec3 random_open_point(bsp_random *random, const bsp_index *index, uint32_t model)
{
    const bsp_box around = bsp_box_grown(index->models[model].frame, model_size(index, model) / 16);
    for (;;) {
        const bsp_vec3 point = random_point(random, &around);
        if (bsp_contents_is_open(bsp_locate(index, model, point).contents))
            return point;
    }
}

double model_size(const bsp_index *index, uint32_t model)
{
    const bsp_box *const frame = &index->models[model].frame;
    return bsp_vec3_length(bsp_vec3_sub(frame->max, frame->min));
}

/* Multiples of 16, so that brushes often share planes, edges and corners. */
static bsp_vec3 snapped(bsp_vec3 point)
{
    return bsp_vec3_of(16 * round(point.x / 16), 16 * round(point.y / 16),
                       16 * round(point.z / 16));
}

/* A parallelepiped, whose edges must be right-handed. */
static void add_block(bsp_arena *arena, test_scene *scene, bsp_vec3 corner, const bsp_vec3 edges[3],
                      bsp_contents contents, const char *material)
{
    test_brush brush = {.contents = contents};
    bsp_buffer_printf(arena, &scene->text, "{\n");
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const int far = side % 2;
        const bsp_vec3 origin = bsp_vec3_add(corner, bsp_vec3_scale(edges[axis], far));
        const bsp_vec3 u = edges[(axis + 2 - far) % 3];
        const bsp_vec3 v = edges[(axis + 1 + far) % 3];
        const bsp_vec3 normal = bsp_vec3_unit(bsp_vec3_cross(u, v));
        brush.sides[side] = (bsp_halfspace){normal, bsp_vec3_dot(normal, origin)};
        const bsp_vec3 points[] = {origin, bsp_vec3_add(origin, v), bsp_vec3_add(origin, u)};
        for (int i = 0; i < 3; i++)
            bsp_buffer_printf(arena, &scene->text, "( %g %g %g ) ", points[i].x, points[i].y,
                              points[i].z);
        bsp_buffer_printf(arena, &scene->text, "%s 0 0 0 1 1\n", material);
    }
    bsp_buffer_printf(arena, &scene->text, "}\n");
    BSP_PUSH(arena, scene->brushes, brush);
}

static void add_box(bsp_arena *arena, test_scene *scene, bsp_vec3 corner, bsp_vec3 size)
{
    const bsp_vec3 edges[] = {bsp_vec3_of(size.x, 0, 0), bsp_vec3_of(0, size.y, 0),
                              bsp_vec3_of(0, 0, size.z)};
    add_block(arena, scene, corner, edges, BSP_CONTENTS_SOLID, "stone");
}

/* It keeps out of the lowest corner of the room, where the player stands. */
static void add_random_block(bsp_arena *arena, test_scene *scene, bsp_random *random,
                             bool only_solid)
{
    static const struct {
        const char *material;
        bsp_contents contents;
    } kinds[] = {{"stone", BSP_CONTENTS_SOLID},   {"wood", BSP_CONTENTS_SOLID},
                 {"stone", BSP_CONTENTS_SOLID},   {"sky1", BSP_CONTENTS_SKY},
                 {"*water1", BSP_CONTENTS_WATER}, {"*lava1", BSP_CONTENTS_LAVA}};
    const bool skewed = bsp_random_below(random, 2);
    bsp_vec3 edges[3];
    for (int axis = 0; axis < 3; axis++) {
        edges[axis] = snapped(random_within(random, skewed ? 20 : 0));
        edges[axis].v[axis] = 48 + 16 * bsp_random_below(random, 8);
    }
    const uint32_t kind = bsp_random_below(random, only_solid ? 2 : BSP_COUNT_OF(kinds));
    add_block(arena, scene, snapped(random_within(random, TEST_ROOM - 96)), edges,
              kinds[kind].contents, kinds[kind].material);
}

static void start_entity(bsp_arena *arena, test_scene *scene, const char *class_name)
{
    bsp_buffer_printf(arena, &scene->text, "%s{\n\"classname\" \"%s\"\n",
                      scene->text.count ? "}\n" : "", class_name);
}

test_scene scene_of_brushes(bsp_arena *arena, bsp_random *random, bool sealed)
{
    test_scene scene = {.name = "brushes.map", .sealed = sealed};
    start_entity(arena, &scene, "worldspawn");
    for (int side = 0; sealed && side < 6; side++) {
        bsp_vec3 corner = bsp_vec3_of(-TEST_ROOM - WALL, -TEST_ROOM - WALL, -TEST_ROOM - WALL);
        bsp_vec3 size = bsp_vec3_scale(corner, -2);
        corner.v[side / 2] = side % 2 ? TEST_ROOM : -TEST_ROOM - WALL;
        size.v[side / 2] = WALL;
        add_box(arena, &scene, corner, size);
    }
    for (int i = 0; i < 14; i++)
        add_random_block(arena, &scene, random, false);
    start_entity(arena, &scene, "func_detail");
    for (int i = 0; i < TEST_DETAIL_BRUSHES; i++)
        add_random_block(arena, &scene, random, true);

    const uint32_t in_world = scene.brushes.count;
    start_entity(arena, &scene, "func_door");
    for (int i = 0; i < 3; i++)
        add_random_block(arena, &scene, random, true);
    scene.brushes.count = in_world;
    if (sealed) {
        start_entity(arena, &scene, "info_player_start");
        bsp_buffer_printf(arena, &scene.text, "\"origin\" \"-232 -232 -232\"\n");
    }
    bsp_buffer_printf(arena, &scene.text, "}\n");
    return scene;
}

test_scene scene_of_sheets(bsp_arena *arena, bsp_random *random)
{
    test_scene scene = {.name = "sheets.obj"};
    for (int i = 0; i < 30; i++) {
        const bsp_vec3 centre = random_within(random, 4);
        for (int corner = 0; corner < 3; corner++) {
            const bsp_vec3 point = bsp_vec3_add(centre, random_within(random, 4));
            bsp_buffer_printf(arena, &scene.text, "v %f %f %f\n", point.x, point.y, point.z);
        }
        bsp_buffer_printf(arena, &scene.text, "f -3 -2 -1\n");
    }
    return scene;
}

test_scene scene_of_plates(bsp_arena *arena)
{
    test_scene scene = {.name = "plates.map", .in_given_order = true};
    start_entity(arena, &scene, "worldspawn");
    for (int i = 0; i < 128; i++)
        add_box(arena, &scene, bsp_vec3_of(2 * i, i * 37 % 200, i * 59 % 200),
                bsp_vec3_of(1, 24, 24));
    bsp_buffer_printf(arena, &scene.text, "}\n");
    return scene;
}

test_scene scene_of_text(bsp_arena *arena, const char *name, const char *text)
{
    test_scene scene = {.name = name};
    bsp_buffer_printf(arena, &scene.text, "%s", text);
    return scene;
}

static const bsp_index *index_of(bsp_arena *arena, const bsp_level *level)
{
    bsp_index *const index = BSP_NEW(arena, bsp_index, 1);
    *index = bsp_index_of(arena, level);
    return index;
}

const bsp_index *scene_compile(bsp_arena *arena, const test_scene *scene, bsp_tree_kind tree)
{
    const char *const text =
        bsp_alloc_printf(arena, "%.*s", (int)scene->text.count, (const char *)scene->text.items);
    const bsp_import_options import = bsp_import_defaults();
    bsp_build_options build = bsp_build_defaults();
    build.tree = tree;
    build.workers = 1;
    if (scene->in_given_order)
        build.splitter = BSP_SPLITTER_FIRST;

    bsp_scene imported;
    bsp_source source;
    bsp_level *const level = BSP_NEW(arena, bsp_level, 1);
    bsp_error err;
    if (bsp_import_bytes(arena, scene->name, (bsp_bytes){(const uint8_t *)text, scene->text.count},
                         &import, &imported, &source, &err) != BSP_OK ||
        bsp_build(&imported, &build, level, &err) != BSP_OK)
        fail_msg("%s:%u: %s", scene->name, err.line, err.message);

    if (scene->in_given_order)
        return index_of(arena, level);
    bsp_portal_graph graph;
    assert_int_equal(bsp_portal_graph_of_level(arena, level, false, &graph, &err), BSP_OK);
    level->pvs = bsp_vis_solve(arena, &graph, &(bsp_vis_options){.workers = 1});
    return index_of(arena, level);
}

static void check_scene(bsp_arena *arena, test_scene scene, level_check *check, bsp_random *random)
{
    for (bsp_tree_kind tree = BSP_TREE_SOLID; tree <= BSP_TREE_SECTOR; tree++) {
        const bsp_index *const index = scene_compile(arena, &scene, tree);
        for (uint32_t model = 0; model < index->level->models.count; model++)
            check(arena, index, model, random);
    }
}

void check_levels(bsp_arena *arena, level_check *check)
{
    bsp_random random = {4};
    const char *const path = getenv("TEST_LEVEL");
    if (path) {
        bsp_level level;
        bsp_error err;
        if (bsp_level_load(arena, path, 1, &level, &err) != BSP_OK)
            fail_msg("%s: %s", path, err.message);
        check(arena, index_of(arena, &level), 0, &random);
        return;
    }
    check_scene(arena, scene_of_brushes(arena, &random, true), check, &random);
    check_scene(arena, scene_of_brushes(arena, &random, false), check, &random);
    check_scene(arena, scene_of_sheets(arena, &random), check, &random);
    check_scene(arena, scene_of_plates(arena), check, &random);
}
