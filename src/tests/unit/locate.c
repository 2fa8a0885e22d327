/* Points and rays against the brushes that a level was made from. */
#include "query/locate.h"
#include "query/ray.h"
#include "tests/unit/query/scenes.h"
#include "tests/unit/unit.h"

static const bsp_box beyond_room = {{.v = {-300, -300, -300}}, {.v = {300, 300, 300}}};

static int strength(bsp_contents contents)
{
    static const int strengths[BSP_CONTENTS_COUNT] = {[BSP_CONTENTS_WATER] = 1,
                                                      [BSP_CONTENTS_LAVA] = 2,
                                                      [BSP_CONTENTS_SKY] = 3,
                                                      [BSP_CONTENTS_SOLID] = 4};
    return strengths[contents];
}

static bool holds(const test_brush *brush, bsp_vec3 point)
{
    for (int i = 0; i < 6; i++)
        if (bsp_height(&brush->sides[i], point) > 0)
            return false;
    return true;
}

static bsp_contents contents_at(const test_scene *scene, bsp_vec3 point)
{
    bsp_contents contents = BSP_CONTENTS_EMPTY;
    int strongest = 0;
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        const test_brush *const brush = &scene->brushes.items[i];
        const int own = strength(brush->contents);
        if (own > strongest && holds(brush, point)) {
            strongest = own;
            contents = brush->contents;
        }
    }
    const bool outside = fabs(point.v[bsp_vec3_major_axis(point)]) > TEST_ROOM;
    return scene->sealed && outside && contents != BSP_CONTENTS_SKY ? BSP_CONTENTS_SOLID : contents;
}

/* Contents change only on the brushes' planes. */
static double first_entry(const test_scene *scene, const bsp_body *ray, bsp_mask mask)
{
    const double past = 1e-9;
    double first = BSP_MASK_OF(contents_at(scene, ray->from)) & mask ? 0 : HUGE_VAL;
    for (uint32_t i = 0; i < 6 * scene->brushes.count; i++) {
        const bsp_halfspace *const side = &scene->brushes.items[i / 6].sides[i % 6];
        const double fraction =
            -bsp_height(side, ray->from) / bsp_vec3_dot(side->normal, ray->move);
        if (fraction > 0 && fraction < fmin(first, 1) &&
            (BSP_MASK_OF(contents_at(scene, bsp_body_at(ray, fraction + past))) & mask))
            first = fraction;
    }
    return first;
}

static void check_points(const test_scene *scene, const bsp_index *index, bsp_random *random)
{
    for (int i = 0; i < 2000; i++) {
        const bsp_vec3 point = random_point(random, &beyond_room);
        const bsp_location location = bsp_locate(index, 0, point);
        assert_int_equal(location.contents, contents_at(scene, point));
        if (scene->sealed && bsp_contents_is_open(location.contents))
            assert_int_not_equal(location.cluster, BSP_NONE);
    }
    assert_int_equal(bsp_locate(index, 0, bsp_vec3_of(0, 0, 1e6)).cluster, BSP_NONE);
}

static void check_rays(const test_scene *scene, const bsp_index *index, bsp_random *random)
{
    for (int i = 0; i < 200; i++) {
        const bsp_vec3 from = random_point(random, &beyond_room);
        const bsp_body ray = bsp_ray_between(from, random_point(random, &beyond_room));
        const bsp_mask mask = bsp_random_below(random, BSP_MASK_ALL + 1);
        const double expected = first_entry(scene, &ray, mask);
        bsp_ray_entry entry;
        assert_int_equal(bsp_ray_enters(index, 0, &ray, mask, &entry), expected <= 1);
        assert_true(expected > 1 || fabs(entry.fraction - expected) < 1e-9);
    }
}

static void contents_are_those_of_the_strongest_brush(void **state)
{
    bsp_random random = {1};
    for (int i = 0; i < 40; i++) {
        bsp_arena *const arena = bsp_arena_child(*state);
        const test_scene scene = scene_of_brushes(arena, &random, i % 2);
        for (bsp_tree_kind tree = BSP_TREE_SOLID; tree <= BSP_TREE_SECTOR; tree++) {
            const bsp_index *const index = scene_compile(arena, &scene, tree);
            check_points(&scene, index, &random);
            check_rays(&scene, index, &random);
        }
        bsp_arena_free(arena);
    }
}

static void a_point_on_a_slope_is_in_front_of_it(void **state)
{
    const test_scene wedge = scene_of_text(*state, "wedge.obj",
                                           "v 0 0 0\nv 21 0 0\nv 0 21 0\nv 0 0 21\n"
                                           "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    for (bsp_tree_kind tree = BSP_TREE_SOLID; tree <= BSP_TREE_SECTOR; tree++) {
        const bsp_index *const index = scene_compile(*state, &wedge, tree);
        for (int x = 1; x < 20; x++) {
            for (int y = 1; x + y < 21; y++) {
                bsp_vec3 point = bsp_vec3_of(x, y, 21 - x - y);
                assert_int_equal(bsp_locate(index, 0, point).contents, BSP_CONTENTS_EMPTY);
                point.z -= 1e-9;
                assert_int_equal(bsp_locate(index, 0, point).contents, BSP_CONTENTS_SOLID);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(contents_are_those_of_the_strongest_brush),
        UNIT_TEST(a_point_on_a_slope_is_in_front_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
