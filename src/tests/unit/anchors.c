/* The search for the plane that a side is welded to, against a scan of all the planes. */
#include "tests/unit/sketch.h"

#include "common/scene/anchors.h"

enum { PLANES = 2000 };

#define TOLERANCE 100.0

/* In a few directions and places, so that most planes have others nearly like them. */
static bsp_equation any_equation(bsp_random *random)
{
    bsp_vec3 normal;
    for (int axis = 0; axis < 3; axis++)
        normal.v[axis] =
            (double)bsp_random_below(random, 3) - 1 + bsp_random_between(random, 0, 0.02);
    const double along = 1000.0 * bsp_random_below(random, 8) + bsp_random_between(random, 0, 300);
    return bsp_equation_near(normal, bsp_vec3_of(along, 0, 0));
}

static bsp_plane_ref scan(const bsp_plane *planes, const bsp_indices *anchors,
                          const bsp_polygon *polygon)
{
    const bsp_vec3 normal = bsp_plane_normal(planes, polygon->plane);
    for (uint32_t i = 0; i < 2 * anchors->count; i++) {
        const bsp_plane_ref plane = anchors->items[i / 2] ^ i % 2;
        if (bsp_vec3_dot(bsp_plane_normal(planes, plane), normal) > BSP_LEAST_WELD_COSINE &&
            bsp_polygon_lies_near(polygon, planes, plane, TOLERANCE))
            return plane;
    }
    return polygon->plane;
}

static void the_search_finds_what_a_scan_does(void **state)
{
    bsp_arena *const arena = *state;
    bsp_random random = {1};
    bsp_plane_table table;
    bsp_plane_table_init(arena, &table);
    const bsp_box box = bsp_box_grown((bsp_box){0}, 10000);
    const bsp_frame frame = bsp_frame_around(arena, &table, &box);
    bsp_plane_ref sides[PLANES];
    for (uint32_t i = 0; i < PLANES; i++)
        sides[i] = bsp_plane_add(arena, &table, any_equation(&random));

    const bsp_plane *const planes = table.list.items;
    bsp_anchors *const anchors = bsp_anchors_new(arena, planes, table.list.count);
    bsp_indices added = {0};
    uint32_t welded = 0;
    for (uint32_t i = 0; i < PLANES; i++) {
        const bsp_polygon *const polygon = bsp_polygon_spanning(arena, planes, sides[i], &frame);
        const bsp_plane_ref found = bsp_anchors_find(anchors, polygon, TOLERANCE);
        assert_int_equal(found, scan(planes, &added, polygon));
        welded += found != sides[i];
        bsp_anchors_add(anchors, found);
        BSP_PUSH(arena, added, found);
    }
    assert_in_range(welded, PLANES / 4, PLANES * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT_TEST(the_search_finds_what_a_scan_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
