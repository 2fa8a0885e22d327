/* Levels whose geometry is nonsense, though they are sound, must still get answers. */
#include "common/level/validate.h"
#include "query/locate.h"
#include "query/trace.h"
#include "render/colour.h"
#include "render/viewpoint.h"
#include "tests/unit/query/scenes.h"
#include "tests/unit/unit.h"

static void scramble(bsp_level *level, bsp_random *random)
{
    static const double reaches[] = {0, 1e-30, 300, 300, 1e9, 1e30};
    const uint32_t planes = level->scene.planes.list.count;
    const double reach = reaches[bsp_random_below(random, BSP_COUNT_OF(reaches))];
    for (int i = 0; i < 12; i++) {
        level->vertices.items[bsp_random_below(random, level->vertices.count)].at =
            bsp_vec3_scale(random_direction(random), reach / 2);
        level->nodes.items[bsp_random_below(random, level->nodes.count)].plane =
            2 * bsp_random_below(random, planes);
        level->faces.items[bsp_random_below(random, level->faces.count)].plane =
            bsp_random_below(random, 2 * planes);
        level->edges.items[bsp_random_below(random, level->edges.count)] =
            bsp_random_below(random, 2 * planes);
        bsp_leaf *const leaf =
            &level->leaves.items[bsp_random_below(random, level->models.items[0].leaves.count)];
        leaf->contents = bsp_random_below(random, BSP_CONTENTS_COUNT);
        leaf->cluster = bsp_random_below(random, level->clusters.count);
        const bsp_range faces = leaf->faces;
        leaf->faces = level->leaves.items[0].faces;
        level->leaves.items[0].faces = faces;
    }
}

static void ask(bsp_arena *arena, const bsp_index *index, bsp_random *random)
{
    const bsp_box *const frame = &index->models[0].frame;
    for (int i = 0; i < 60; i++) {
        const bsp_vec3 from = random_point(random, frame);
        bsp_body body = bsp_ray_between(from, random_point(random, frame));
        assert_in_range(bsp_locate(index, 0, from).leaf, 0, index->level->leaves.count - 1);
        bsp_ray_is_blocked(index, 0, &body, BSP_MASK_CLOSED);
        body.radius = i % 3 == 1 ? 20 : 0;
        body.half_size.x = i % 3 == 2 ? 20 : 0;
        bsp_hit hit;
        bsp_trace(index, 0, &body, BSP_MASK_CLOSED, &hit);
        assert_true(hit.fraction >= 0 && hit.fraction <= 1 &&
                    isfinite(bsp_vec3_length(hit.normal)));
    }

    const bsp_viewpoint start = bsp_default_viewpoint(index, 0);
    bsp_shot shot = {.width = 24, .height = 24, .cull = true};
    assert_true(
        bsp_camera_aim(&shot.camera, start.eye, start.forward, bsp_level_up(index->level), 120, 1));
    for (; shot.method <= BSP_METHOD_DEPTH; shot.method++) {
        const bsp_picture picture = bsp_render(arena, index, &shot);
        bsp_colour_picture(arena, index, &shot, &picture,
                           &(bsp_style){BSP_BY_SECTOR, true, true, NULL});
    }
}

static void scrambled_levels_get_finite_answers(void **state)
{
    bsp_random random = {9};
    for (uint32_t i = 0; i < 48; i++) {
        bsp_arena *const arena = bsp_arena_child(*state);
        const test_scene scene = scene_of_brushes(arena, &random, i % 4 < 2);
        bsp_level level = *scene_compile(arena, &scene, i % 2)->level;
        scramble(&level, &random);
        bsp_error err;
        assert_int_equal(bsp_level_validate(&level, &err), BSP_OK);
        const bsp_index index = bsp_index_of(arena, &level);
        ask(arena, &index, &random);
        bsp_arena_free(arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT_TEST(scrambled_levels_get_finite_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
