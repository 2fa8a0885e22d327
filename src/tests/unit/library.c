/* The public library, through its header alone. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/random.h"
#include "tests/unit/compiled.h"

enum { CLOSED = BSPZ_SOLID | BSPZ_SKY, THREADS = 4, MOST_FACES = 8192 };

static const bspz_vec3 origin = {0, 0, 0};
static const bspz_vec3 up = {0, 0, 1};

static bsp_bytes compile_sample(bsp_arena *arena, uint32_t flags)
{
    const char *const path = compiled_file(arena, "sample.map", flags);
    bsp_bytes file = {0};
    bsp_error err;
    assert_int_equal(bsp_file_read(arena, path, &file, &err), BSP_OK);
    return file;
}

static bspz_level *open_sample(bsp_arena *arena, uint32_t flags)
{
    const bsp_bytes file = compile_sample(arena, flags);
    bspz_level *level = NULL;
    assert_int_equal(bspz_open_memory(file.data, file.size, &level, NULL), BSPZ_OK);
    bsp_arena_defer(arena, close_level, level);
    return level;
}

static uint32_t entity_of_class(const bspz_level *level, const char *name, bspz_entity *entity)
{
    for (uint32_t i = 0;; i++) {
        assert_int_equal(bspz_get_entity(level, i, entity), BSPZ_OK);
        if (strcmp(bspz_entity_value(level, i, "classname"), name) == 0)
            return i;
    }
}

static bspz_vec3 start_of(const bspz_level *level)
{
    bspz_entity player;
    entity_of_class(level, "info_player_start", &player);
    return player.origin;
}

static double height(bspz_plane plane, bspz_vec3 point)
{
    return plane.normal.x * point.x + plane.normal.y * point.y + plane.normal.z * point.z -
           plane.offset;
}

static void records_describe_the_sample(void **state)
{
    const bspz_level *const level = open_sample(*state, 0);
    bspz_info info;
    assert_int_equal(bspz_get_info(level, &info), BSPZ_OK);
    assert_non_null(strstr(info.metadata, "sample.map"));
    assert_true(info.up.z == 1);
    assert_null(bspz_material_name(level, info.material_count));
    assert_null(bspz_pvs_row(level, 0));

    bspz_entity door;
    const uint32_t number = entity_of_class(level, "func_door", &door);
    assert_in_range(door.model, 1, info.model_count - 1);
    assert_string_equal(bspz_entity_key(level, number, 0), "classname");
    assert_null(bspz_entity_key(level, number, door.key_count));
    assert_null(bspz_entity_value(level, number, "no such key"));

    /* The door blocks in its own model only. */
    bspz_model model;
    assert_int_equal(bspz_get_model(level, door.model, &model), BSPZ_OK);
    const bspz_vec3 middle = {(model.min.x + model.max.x) / 2, (model.min.y + model.max.y) / 2,
                              (model.min.z + model.max.z) / 2};
    bspz_sector sector;
    assert_int_equal(bspz_locate(level, BSPZ_WORLD, middle, &sector), BSPZ_OK);
    assert_int_equal(sector.contents, BSPZ_EMPTY);
    bspz_hit hit;
    const bspz_vec3 above = {middle.x, middle.y, model.max.z + 30};
    assert_int_equal(
        bspz_trace_box(level, door.model, above, middle, (bspz_vec3){1, 1, 10}, CLOSED, &hit),
        BSPZ_OK);
    assert_true(hit.hit && hit.normal.z == 1 && hit.contents == BSPZ_SOLID);
    assert_true(fabs(hit.fraction * (above.z - middle.z) - 20) < 1e-9);

    bspz_face face;
    assert_int_equal(bspz_get_face(level, door.model, hit.face, &face), BSPZ_OK);
    assert_non_null(bspz_material_name(level, face.material));
    assert_true(face.in_texels && face.texture[0][0] == 1 && face.texture[1][1] == -1);
    for (uint32_t i = 0; i < face.point_count; i++)
        assert_true(face.points[i].z == model.max.z && height(face.plane, face.points[i]) == 0);
    assert_int_equal(bspz_get_face(level, door.model, model.face_count, &face), BSPZ_BAD_CALL);
}

static bspz_vec3 just_beyond(const bspz_portal *portal)
{
    const double nudge = 1e-3;
    bspz_vec3 point = {portal->plane.normal.x * nudge, portal->plane.normal.y * nudge,
                       portal->plane.normal.z * nudge};
    for (uint32_t i = 0; i < portal->point_count; i++) {
        point.x += portal->points[i].x / portal->point_count;
        point.y += portal->points[i].y / portal->point_count;
        point.z += portal->points[i].z / portal->point_count;
    }
    return point;
}

static void a_sector_has_walls_and_portals(void **state)
{
    for (uint32_t tree = 0; tree <= BSPZ_SECTOR_TREE; tree++) {
        const bspz_level *const level = open_sample(*state, tree | BSPZ_VIS);
        bspz_vec3 point = start_of(level);
        bspz_hit floor;
        assert_int_equal(bspz_trace(level, BSPZ_WORLD, point, (bspz_vec3){point.x, point.y, -1e4},
                                    0, CLOSED, &floor),
                         BSPZ_OK);
        point.z += floor.fraction * (-1e4 - point.z) + 1e-3;
        bspz_sector sector;
        assert_int_equal(bspz_locate(level, BSPZ_WORLD, point, &sector), BSPZ_OK);
        bool has_floor = false;
        for (uint32_t i = 0; i < sector.wall_count; i++)
            has_floor |= sector.walls[i] == floor.face;
        assert_true(has_floor);

        assert_true(sector.portal_count > 0);
        const uint8_t *const row = bspz_pvs_row(level, sector.cluster);
        for (const bspz_portal *portal = sector.portals;
             portal < sector.portals + sector.portal_count; portal++) {
            assert_true(portal->open && height(portal->plane, point) <= 0);
            assert_true(row[portal->neighbour / 8] >> portal->neighbour % 8 & 1);
            bspz_sector next;
            assert_int_equal(bspz_locate(level, BSPZ_WORLD, just_beyond(portal), &next), BSPZ_OK);
            assert_true(next.cluster == portal->neighbour || next.contents == BSPZ_SOLID);
        }
    }
}

static void expect_refusals(const bspz_level *level, double bad)
{
    const bspz_vec3 odd = {0, bad, 0};
    bspz_sector sector;
    bspz_hit hit;
    bspz_plane planes[4];
    bool answer = false;
    uint32_t count = 0;
    const bspz_plane odd_plane = {up, bad};
    const bspz_status statuses[] = {
        bspz_locate(level, 0, odd, &sector),
        bspz_visible(level, odd, origin, &answer),
        bspz_visible(level, origin, odd, &answer),
        bspz_frustum(odd, up, up, 90, 1, planes),
        bspz_frustum(origin, odd, up, 90, 1, planes),
        bspz_frustum(origin, up, odd, 90, 1, planes),
        bspz_frustum(origin, up, up, bad, 1, planes),
        bspz_frustum(origin, up, up, 90, bad, planes),
        bspz_order(level, 0, &(bspz_view){.eye = odd}, NULL, 0, &count),
        bspz_order(level, 0, &(bspz_view){.forward = odd}, NULL, 0, &count),
        bspz_order(level, 0, &(bspz_view){.planes = &odd_plane, .plane_count = 1}, NULL, 0, &count),
        bspz_line_of_sight(level, 0, odd, origin, CLOSED, &answer),
        bspz_line_of_sight(level, 0, origin, odd, CLOSED, &answer),
        bspz_trace(level, 0, odd, origin, 1, CLOSED, &hit),
        bspz_trace(level, 0, origin, up, bad, CLOSED, &hit),
        bspz_trace_box(level, 0, origin, odd, up, CLOSED, &hit),
        bspz_trace_box(level, 0, origin, up, odd, CLOSED, &hit),
        bspz_collide(level, 0, odd, 1, CLOSED, &hit),
        bspz_collide(level, 0, origin, bad, CLOSED, &hit),
    };
    for (size_t i = 0; i < BSP_COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], BSPZ_BAD_CALL);
}

static void wrong_calls_are_refused(void **state)
{
    const bspz_level *const level = open_sample(*state, 0);
    expect_refusals(level, (double)NAN);
    expect_refusals(level, HUGE_VAL);
    expect_refusals(level, -1e31);
    bspz_hit hit;
    uint32_t count = 0;
    assert_int_equal(bspz_collide(level, 0, origin, -1, CLOSED, &hit), BSPZ_BAD_CALL);
    assert_int_equal(bspz_collide(level, 1000, origin, 1, CLOSED, &hit), BSPZ_BAD_CALL);
    assert_int_equal(bspz_collide(level, 0, origin, 1, 2 * BSPZ_SHOT_CLIP, &hit), BSPZ_BAD_CALL);
    assert_int_equal(bspz_collide(NULL, 0, origin, 1, CLOSED, &hit), BSPZ_BAD_CALL);
    assert_int_equal(bspz_order(level, 0, &(bspz_view){.flags = BSPZ_PARALLEL}, NULL, 0, &count),
                     BSPZ_BAD_CALL);
}

static void bad_files_say_what_is_wrong(void **state)
{
    const bsp_bytes file = compile_sample(*state, 0);
    bspz_level *level = NULL;
    bspz_error error;
    assert_int_equal(bspz_open_memory(file.data, file.size - 1, &level, &error), BSPZ_BAD_INPUT);
    assert_null(level);
    assert_int_equal(bspz_open(NULL, &level, &error), BSPZ_BAD_CALL);
    assert_int_not_equal(bspz_open("absent.bspz", &level, &error), BSPZ_OK);
    assert_string_equal(error.file, "absent.bspz");
    assert_int_not_equal(bspz_compile("absent.map", "absent.bspz", 0, &error), BSPZ_OK);
    assert_string_equal(error.file, "absent.map");
}

typedef struct asker {
    const bspz_level *level;
    bspz_vec3 start;
    double sum; /* Of the answers. */
} asker;

/* Sizes run from far below the grid to the largest allowed. */
static void *ask_everything(void *context)
{
    static const double reaches[] = {300, 300, 300, 30, 1e-200, 1e-7, 1e9, 1e29};
    asker *const self = context;
    const bspz_level *const level = self->level;
    bsp_random random = {7};
    uint32_t faces[MOST_FACES];
    for (size_t i = 0; i < 400; i++) {
        double v[6];
        for (size_t j = 0; j < 6; j++)
            v[j] = bsp_random_between(&random, -1, 1) *
                   reaches[bsp_random_below(&random, i % 2 ? 4 : 8)];
        const bspz_vec3 from = {self->start.x + v[0], self->start.y + v[1], self->start.z + v[2]};
        const bspz_vec3 to = {from.x + v[3], from.y + v[4], from.z + v[5]};
        const double size = reaches[bsp_random_below(&random, 8)] / 16;
        bspz_sector sector;
        bspz_hit hits[4];
        bool seen[2];
        uint32_t count = 0;
        const bspz_view view = {.eye = from, .forward = to, .flags = BSPZ_USE_PVS};
        const bool failed =
            bspz_locate(level, 0, from, &sector) || bspz_visible(level, from, to, &seen[0]) ||
            bspz_line_of_sight(level, 0, from, to, CLOSED, &seen[1]) ||
            bspz_order(level, 0, &view, faces, MOST_FACES, &count) ||
            bspz_trace(level, 0, from, to, 0, CLOSED, &hits[0]) ||
            bspz_trace(level, 0, from, to, size, CLOSED, &hits[1]) ||
            bspz_trace_box(level, 0, from, to, (bspz_vec3){size, 1, 0}, CLOSED, &hits[2]) ||
            bspz_collide(level, 0, from, size, CLOSED, &hits[3]);
        self->sum += failed ? (double)NAN : (double)(sector.leaf + count + seen[0] + seen[1]);
        for (size_t j = 0; !failed && j < 4; j++)
            self->sum += hits[j].fraction + hits[j].normal.x + hits[j].normal.y + hits[j].normal.z;
    }
    return NULL;
}

static void threads_get_the_same_finite_answers(void **state)
{
    const bspz_level *const level = open_sample(*state, BSPZ_VIS);
    asker alone = {level, start_of(level), 0};
    asker askers[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        askers[i] = alone;
        assert_int_equal(pthread_create(&threads[i], NULL, ask_everything, &askers[i]), 0);
    }
    ask_everything(&alone);
    assert_true(isfinite(alone.sum));
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_true(askers[i].sum == alone.sum);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(records_describe_the_sample),
        UNIT_TEST(a_sector_has_walls_and_portals),
        UNIT_TEST(wrong_calls_are_refused),
        UNIT_TEST(bad_files_say_what_is_wrong),
        UNIT_TEST(threads_get_the_same_finite_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
