/* What a game needs of the public library, in a room with stairs, a clip wall, entities and a
 * crate. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/geometry/vec3.h"
#include "tests/unit/compiled.h"

enum { WALKING = BSPZ_SOLID | BSPZ_PLAYER_CLIP, DOOR = 4, CLIP_MODEL = 5, WATER_MODEL = 6 };

static const bspz_vec3 player = {16, 16, 28};

static bspz_level *room(void **state, uint32_t flags)
{
    return compiled(*state, "faults/maps/clip-wall.map", flags);
}

static void assert_near(double value, double expected)
{
    if (!(fabs(value - expected) < 1e-5))
        fail_msg("%.9g is not %.9g", value, expected);
}

static bspz_hit box_trace(const bspz_level *level, uint32_t model, bspz_vec3 from, bspz_vec3 to,
                          uint32_t mask)
{
    bspz_hit hit;
    assert_int_equal(bspz_trace_box(level, model, from, to, player, mask, &hit), BSPZ_OK);
    return hit;
}

static bspz_contact swept(const bspz_level *level, bspz_body body, bspz_vec3 move)
{
    bspz_contact contact;
    assert_int_equal(bspz_sweep(level, &body, move, &contact), BSPZ_OK);
    return contact;
}

static uint32_t object_named(const bspz_level *level, const char *name)
{
    bspz_object object;
    for (uint32_t i = 0; bspz_get_object(level, i, &object) == BSPZ_OK; i++)
        if (object.name && strcmp(object.name, name) == 0)
            return i;
    return BSPZ_NONE;
}

static void a_clip_wall_stops_what_its_mask_asks(void **state)
{
    const bspz_level *const level = room(state, 0);
    const bspz_vec3 from = {64, 64, 28};
    const bspz_vec3 to = {464, 64, 28};
    assert_false(box_trace(level, BSPZ_WORLD, from, to, BSPZ_SOLID | BSPZ_SHOT_CLIP).hit);
    bspz_hit hit = box_trace(level, BSPZ_WORLD, from, to, WALKING);
    assert_near(from.x + 400 * hit.fraction, 256 - 16);
    assert_true(hit.normal.x == -1 && hit.face == BSPZ_NONE && hit.contents & BSPZ_MONSTER_CLIP);
    for (int radius = 0; radius <= 8; radius += 8) {
        assert_int_equal(bspz_trace(level, BSPZ_WORLD, from, to, radius, WALKING, &hit), BSPZ_OK);
        assert_near(from.x + 400 * hit.fraction, 256 - radius);
    }
    bool clear = true;
    assert_int_equal(bspz_line_of_sight(level, BSPZ_WORLD, from, to, WALKING, &clear), BSPZ_OK);
    assert_false(clear);
    for (int x = 250; x <= 260; x += 10) {
        assert_int_equal(bspz_collide(level, BSPZ_WORLD, (bspz_vec3){x, 64, 64}, 8, WALKING, &hit),
                         BSPZ_OK);
        assert_near(hit.depth * hit.normal.x, 248 - x);
    }
    assert_true(box_trace(level, BSPZ_WORLD, (bspz_vec3){260, 64, 64}, to, WALKING).stuck);
}

static void models_tell_their_bounds_and_contents(void **state)
{
    const bspz_level *const level = room(state, 0);
    bspz_model model;
    assert_int_equal(bspz_get_model(level, CLIP_MODEL, &model), BSPZ_OK);
    assert_true(model.min.x == 600 && model.max.x == 616 && model.max.z == 128);
    assert_true(
        box_trace(level, CLIP_MODEL, (bspz_vec3){500, 700, 30}, (bspz_vec3){700, 700, 30}, WALKING)
            .hit);
    assert_int_equal(bspz_model_contents(level, CLIP_MODEL), BSPZ_PLAYER_CLIP | BSPZ_MONSTER_CLIP);
    assert_int_equal(bspz_model_contents(level, WATER_MODEL), BSPZ_WATER);
    assert_int_equal(bspz_model_contents(level, DOOR), BSPZ_SOLID);
}

static void a_box_slightly_inside_moves_out_or_along(void **state)
{
    const bspz_level *const level = room(state, 0);
    const double depths[] = {1e-5, 0.01, 0.2};
    for (size_t i = 0; i < BSP_COUNT_OF(depths); i++) {
        const bspz_vec3 at = {64, 64, 28 - depths[i]};
        assert_false(box_trace(level, BSPZ_WORLD, at, (bspz_vec3){64, 64, 99}, BSPZ_SOLID).hit);
        assert_false(box_trace(level, BSPZ_WORLD, at, (bspz_vec3){900, 64, at.z}, BSPZ_SOLID).hit);
        bspz_hit hit = box_trace(level, BSPZ_WORLD, at, (bspz_vec3){99, 64, 20}, BSPZ_SOLID);
        assert_true(hit.hit && !hit.stuck && hit.fraction == 0 && hit.normal.z == 1);
        assert_near(
            box_trace(level, BSPZ_WORLD, at, (bspz_vec3){-32, 64, at.z}, BSPZ_SOLID).fraction, 0.5);
        assert_int_equal(bspz_collide_box(level, BSPZ_WORLD, at, player, BSPZ_SOLID, &hit),
                         BSPZ_OK);
        assert_near(hit.depth * hit.normal.z, depths[i]);
    }
    assert_true(
        box_trace(level, BSPZ_WORLD, (bspz_vec3){64, 64, 27}, (bspz_vec3){64, 64, 99}, BSPZ_SOLID)
            .stuck);
    bspz_hit buried;
    assert_int_equal(
        bspz_collide_box(level, BSPZ_WORLD, (bspz_vec3){64, 64, -2}, player, BSPZ_SOLID, &buried),
        BSPZ_OK);
    assert_near(buried.depth * buried.normal.z, 30);
}

static bspz_vec3 walked(const bspz_level *level, bspz_body body, bspz_vec3 heading, double step)
{
    bspz_vec3 velocity = {0, 0, 0};
    for (int frame = 0; frame < 100; frame++) {
        velocity = (bspz_vec3){heading.x, heading.y, velocity.z - 13};
        bspz_contact floor;
        assert_int_equal(bspz_slide(level, &body, &velocity, 1.0 / 60, step, &floor, NULL),
                         BSPZ_OK);
        assert_true(floor.hit.hit && fabs(velocity.z) < 1e-9);
    }
    return body.centre;
}

static void a_slide_climbs_steps_and_follows_walls(void **state)
{
    const bspz_level *const level = room(state, 0);
    bspz_body body = {{200, 192, 28}, player, .mask = WALKING, .own_object = BSPZ_NONE};
    assert_near(walked(level, body, (bspz_vec3){120, 0, 0}, 18).z, 64 + 28);
    assert_near(walked(level, body, (bspz_vec3){120, 0, 0}, 15).x, 256 - 16);

    body.centre = (bspz_vec3){230, 20, 28};
    const bspz_vec3 end = walked(level, body, (bspz_vec3){120, 30, 0}, 18);
    assert_near(end.x, 256 - 16);
    assert_near(end.y, 70);

    const bspz_obstacle door = {DOOR, {40, 0, 0}};
    body = (bspz_body){{200, 700, 28}, player, 0, WALKING, BSPZ_NONE, &door, 1};
    assert_near(walked(level, body, (bspz_vec3){120, 0, 0}, 18).x, 296 - 16);
    assert_int_equal(swept(level, body, (bspz_vec3){200, 0, 0}).model, DOOR);
}

static void a_body_passes_over_its_own_object(void **state)
{
    for (uint32_t flags = 0; flags <= BSPZ_SECTOR_TREE; flags++) {
        bspz_level *const level = room(state, flags);
        for (int moved = 0; moved <= 8; moved += 8) {
            const uint32_t crate = object_named(level, "crate");
            bspz_body body = {
                {272 + moved, 816, 16}, {16, 16, 16}, .mask = WALKING, .own_object = BSPZ_NONE};
            assert_true(swept(level, body, (bspz_vec3){1, 0, 0}).hit.stuck);
            body.own_object = crate;
            assert_near(swept(level, body, (bspz_vec3){-512, 0, 0}).hit.fraction,
                        (256 + moved) / 512.0);
            const bspz_hit floor = swept(level, body, (bspz_vec3){0, 0, -8}).hit;
            assert_true(floor.hit && !floor.stuck && floor.fraction == 0);
            body.half_size = (bspz_vec3){0, 0, 0};
            assert_near(swept(level, body, (bspz_vec3){0, 0, -32}).hit.fraction, 0.5);

            body = (bspz_body){{100, 816, 16}, .mask = WALKING, .own_object = BSPZ_NONE};
            assert_int_equal(swept(level, body, (bspz_vec3){300, 0, 0}).object, crate);
            body.own_object = 0;
            assert_int_equal(bspz_sweep(level, &body, player, &(bspz_contact){0}), BSPZ_BAD_CALL);
            assert_int_equal(bspz_edit(level, &(bspz_change){BSPZ_MOVE, "crate", NULL, {8, 0, 0}},
                                       1, NULL, NULL),
                             BSPZ_OK);
        }
    }
}

static void clip_brushes_move_with_their_object(void **state)
{
    bspz_level *const level = room(state, 0);
    const char *const file =
        bsp_alloc_printf(*state, "%s/testdata/library/clipped-post.map", getenv("SOURCE_DIR"));
    const bspz_change changes[] = {{.kind = BSPZ_ADD, .name = file},
                                   {BSPZ_MOVE, "post", NULL, {700, 64, 0}},
                                   {BSPZ_MOVE, "post", NULL, {100, 0, 0}},
                                   {.kind = BSPZ_REMOVE, .name = "post"}};
    const double stops[] = {1024, 700 - 32, 800 - 32, 1024};
    const bspz_body body = {{400, 64, 28}, player, .mask = WALKING, .own_object = BSPZ_NONE};
    for (size_t i = 0; i < BSP_COUNT_OF(changes); i++) {
        assert_int_equal(bspz_edit(level, &changes[i], 1, NULL, NULL), BSPZ_OK);
        assert_near(416 + 1000 * swept(level, body, (bspz_vec3){1000, 0, 0}).hit.fraction,
                    stops[i]);
        assert_near(384 - 1000 * swept(level, body, (bspz_vec3){-1000, 0, 0}).hit.fraction, 272);
    }
}

enum { MOST_FACES = 1 << 14 };

static void take_in_changes(const bspz_level *level, bool held[MOST_FACES])
{
    bspz_face_changes changes;
    assert_int_equal(bspz_get_face_changes(level, &changes), BSPZ_OK);
    assert_true(changes.added_count > 0);
    for (uint32_t i = 0; i < changes.gone_count + changes.added_count; i++) {
        const bool is_added = i >= changes.gone_count;
        const uint32_t number = is_added ? changes.added[i - changes.gone_count] : changes.gone[i];
        assert_true(number < MOST_FACES && held[number] != is_added);
        held[number] = is_added;
    }
}

static void the_reported_faces_keep_a_copy_up_to_date(void **state)
{
    for (uint32_t flags = 0; flags <= BSPZ_SECTOR_TREE; flags++) {
        bspz_level *const level = room(state, flags);
        bool *const held = BSP_NEW_ZEROED(*state, bool, MOST_FACES);
        bspz_face face;
        for (uint32_t i = 0; bspz_get_face(level, BSPZ_WORLD, i, &face) == BSPZ_OK; i++)
            held[i] = true;
        for (int edit = 0; edit < 12; edit++) {
            const bspz_change change = {edit == 6 || edit == 7 ? BSPZ_MOBILITY : BSPZ_MOVE,
                                        "crate",
                                        NULL,
                                        {edit == 6 ? 0 : 50, edit == 6 || edit == 7 ? 0 : -60, 0}};
            assert_int_equal(bspz_edit(level, &change, 1, NULL, NULL), BSPZ_OK);
            take_in_changes(level, held);
            for (uint32_t i = 0; i < MOST_FACES; i++)
                assert_true(held[i] == (bspz_get_face(level, BSPZ_WORLD, i, &face) == BSPZ_OK &&
                                        face.point_count > 0));
        }
    }
}

static bsp_vec3 position_of(const bspz_vertex *vertex)
{
    return bsp_vec3_of((double)vertex->position[0], (double)vertex->position[1],
                       (double)vertex->position[2]);
}

static void triangles_cover_each_face_with_none_flat(void **state)
{
    const bspz_level *const level = compiled(*state, "sample.map", 0);
    bspz_face face;
    for (uint32_t i = 0; bspz_get_face(level, BSPZ_WORLD, i, &face) == BSPZ_OK; i++) {
        bspz_vertex vertices[192];
        uint32_t count = 0;
        assert_int_equal(bspz_get_triangles(level, BSPZ_WORLD, i, 64, 32, vertices, 192, &count),
                         BSPZ_OK);
        assert_int_equal(count, 3 * (face.point_count - 2));
        double area = 0;
        for (const bspz_vertex *at = vertices; at < vertices + count; at += 3) {
            const bsp_vec3 corners[] = {position_of(at), position_of(at + 1), position_of(at + 2)};
            const double part = bsp_loop_area(corners, 3);
            assert_true(part > 1e-3 && at->normal[2] == (float)face.plane.normal.z);
            area += part;
            const double *const t = face.texture[1];
            assert_true(fabs(32 * (double)at->uv[1] -
                             bsp_vec3_dot(bsp_vec3_of(t[0], t[1], t[2]), corners[0]) - t[3]) <
                        0.01);
        }
        assert_true(
            fabs(area / bsp_loop_area((const bsp_vec3 *)face.points, face.point_count) - 1) < 1e-4);
    }
}

static uint32_t times_listed(const uint32_t *clusters, uint32_t count, const bspz_level *level,
                             bspz_vec3 point)
{
    bspz_sector sector;
    assert_int_equal(bspz_locate(level, BSPZ_WORLD, point, &sector), BSPZ_OK);
    uint32_t times = 0;
    for (uint32_t i = 0; i < count; i++)
        times += clusters[i] == sector.cluster;
    return sector.cluster == BSPZ_NONE ? 1 : times;
}

static void faces_and_boxes_list_their_clusters(void **state)
{
    const bspz_level *const level = compiled(*state, "sample.map", 0);
    uint32_t clusters[256];
    uint32_t count = 0;
    bspz_face face;
    for (uint32_t i = 0; bspz_get_face(level, BSPZ_WORLD, i, &face) == BSPZ_OK; i++) {
        bsp_vec3 sum = bsp_vec3_scale(
            bsp_vec3_of(face.plane.normal.x, face.plane.normal.y, face.plane.normal.z), 1e-3);
        for (uint32_t j = 0; j < face.point_count; j++)
            sum = bsp_vec3_add(
                sum, bsp_vec3_scale(((const bsp_vec3 *)face.points)[j], 1.0 / face.point_count));
        const bspz_vec3 at = {sum.x, sum.y, sum.z};
        assert_int_equal(bspz_face_clusters(level, i, clusters, 256, &count), BSPZ_OK);
        assert_int_equal(times_listed(clusters, count, level, at), 1);

        assert_int_equal(bspz_box_clusters(level, at, at, NULL, 0, &count), BSPZ_OK);
        assert_true(count <= 1);
        assert_int_equal(bspz_box_clusters(level, at, (bspz_vec3){at.x + 80, at.y + 80, at.z + 80},
                                           clusters, 256, &count),
                         BSPZ_OK);
        for (int j = 0; j < 27; j++) {
            const int steps[] = {j % 3, j / 3 % 3, j / 9};
            const bspz_vec3 within = {at.x + 40 * steps[0], at.y + 40 * steps[1],
                                      at.z + 40 * steps[2]};
            assert_int_equal(times_listed(clusters, count, level, within), 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_clip_wall_stops_what_its_mask_asks),
        UNIT_TEST(models_tell_their_bounds_and_contents),
        UNIT_TEST(a_box_slightly_inside_moves_out_or_along),
        UNIT_TEST(a_slide_climbs_steps_and_follows_walls),
        UNIT_TEST(a_body_passes_over_its_own_object),
        UNIT_TEST(clip_brushes_move_with_their_object),
        UNIT_TEST(the_reported_faces_keep_a_copy_up_to_date),
        UNIT_TEST(triangles_cover_each_face_with_none_flat),
        UNIT_TEST(faces_and_boxes_list_their_clusters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
