/* The OBJ reader, and what becomes of its outlines. */
#include "tests/unit/imported.h"

#include "common/base/random.h"

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static uint32_t count_closed(const bsp_scene *scene)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        count += (scene->surfaces.items[i].flags & BSP_SURFACE_CLOSED) != 0;
    return count;
}

/* Of the exact polygons, which must all face up. */
static double area_facing_up(bsp_arena *arena, const bsp_scene *scene)
{
    double area = 0;
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_polygon *const polygon = bsp_surface_polygon(arena, scene, i);
        assert_non_null(polygon);
        assert_near(bsp_plane_normal(scene->planes.list.items, polygon->plane).z, 1);
        area += bsp_polygon_area(polygon);
    }
    return area * scene->precision.step * scene->precision.step;
}

static void statements_give_objects_materials_and_mappings(void **state)
{
    const bsp_scene *scene = sample(*state, "shapes.obj");
    assert_int_equal(scene->up, BSP_UP_Y);
    assert_int_equal(scene->objects.count, 2);
    assert_string_equal(bsp_scene_string(scene, scene->objects.items[1].name), "flag");
    assert_string_equal(material_of(scene, 0), "Material #25");
    assert_string_equal(material_of(scene, 6), "stone");
    assert_int_equal(scene->surfaces.items[0].points.count, 4);
    assert_int_equal(scene->surfaces.items[0].line, 24);
    assert_maps(scene, 0, bsp_vec3_of(1, 0, 0.25), 2, 0.25);
    assert_int_equal(scene->surfaces.count - count_closed(scene), 2);
    assert_int_equal(BSP_LAST(scene->surfaces).flags, BSP_SURFACE_DRAWN | BSP_SURFACE_COLLIDES |
                                                          BSP_SURFACE_OCCLUDES |
                                                          BSP_SURFACE_REPEATS);
    assert_int_equal(BSP_LAST(scene->surfaces).line, 40);

    scene = scene_of(*state, "a.obj", "g a\nf 1 2 3\ng b\nf 1 2 3\ng none\ng a\nf 1 2 3\n" CORNERS);
    assert_int_equal(scene->objects.count, 2);
    assert_int_equal(scene->surfaces.items[1].object, 1);
    assert_int_equal(scene->surfaces.items[2].object, 0);
}

static void the_way_a_file_is_saved_changes_nothing(void **state)
{
    const char *const text = sample_text(*state, "shapes.obj");
    static const char *const changes[][2] = {{"\n", "\r\n"},
                                             {"\n", "\r"},
                                             {"\nv", " \n\n\tv"},
                                             {" 1", "\t 1"},
                                             {"# A", "\xef\xbb\xbf# A"}};
    for (size_t i = 0; i < BSP_COUNT_OF(changes); i++)
        assert_same_scene(
            sample(*state, "shapes.obj"),
            scene_of(*state, "A.OBJ", replaced(*state, text, changes[i][0], changes[i][1])));
}

static void faults_name_their_line_and_cause(void **state)
{
    static const char *const cases[][2] = {
        {CORNERS "v 0 nan 0\n", "NaN"},
        {CORNERS "v 0 1e19 0\n", "out of range"},
        {CORNERS "v 0 1,5 0\n", "found '1,5'"},
        {CORNERS "v 0 1\n", "the line ends"},
        {CORNERS "f 1 2", "the file ends"},
        {CORNERS "f 0 1 2\n", "counting from 1"},
        {CORNERS "f 1 2 99999999999\n", "expected an index"},
        {CORNERS "f 1 2 4\n", "no vertex 4"},
        {CORNERS "f 1 2 -4\n", "past the first"},
        {CORNERS "f 1/1 2/1 3/1\n", "no texture vertex 1"},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++)
        assert_refused(import_text(*state, "a.obj", cases[i][0]), 4, cases[i][1]);
    assert_refused(import_text(*state, "a.obj", CORNERS), 0, "no faces");
}

static void oddities_get_warnings(void **state)
{
    static const char *const cases[][2] = {
        {CORNERS "f 1 2 3\nl 1 2\nl 2 3\n", "ignoring all lines"},
        {CORNERS "o thin\nf 1 2 2\n", "object thin: skipping a face that has no area"},
        {CORNERS "f 1 2 3\nf\n", "no area"},
        {CORNERS "v 1 1 0\nf 1 2 3 4\n", "crosses itself"},
        {CORNERS "f 1 2 3\nfig 1\n", "unknown statement 'fig'"},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++) {
        const imported *const result = import_text(*state, "a.obj", cases[i][0]);
        assert_int_equal(result->status, BSP_OK);
        assert_int_equal(result->warning_count, 1);
        assert_message(&result->warning, 5, cases[i][1]);
    }
}

static void only_flat_convex_affine_polygons_stay_whole(void **state)
{
    static const struct {
        const char *rest;
        uint32_t polygons, corners;
    } cases[] = {
        {"v 1 1 0\nf 1 2 4 3\n", 1, 4},
        {"v 1 1 0\nv 0.5 0 0\nf 5 2 2 4 3 1 1\n", 1, 4},
        {"v 1 1 0.001\nf 1 2 4 3\n", 2, 6},
        {"v 0.25 0.25 0\nf 1 2 4 3\n", 2, 6},
        {"v 1 1 0\nvt 0 0\nvt 1 1\nf 1/1 2/1 4/2 3/1\n", 2, 6},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++) {
        const bsp_scene *const scene =
            scene_of(*state, "a.obj", bsp_alloc_printf(*state, CORNERS "%s", cases[i].rest));
        assert_int_equal(scene->surfaces.count, cases[i].polygons);
        assert_int_equal(scene->points.count, cases[i].corners);
    }
}

/* A tree of square cells grown at random, walked round with a corner at each step. It touches
 * itself along slits and at corners, as keyhole polygons do. */
static const char *random_maze(bsp_arena *arena, bsp_random *random, uint32_t *area)
{
    enum { SIZE = 9, MOST_CORNERS = 2 * SIZE * SIZE + 2 };
    int ring[MOST_CORNERS][2] = {{4, 4}, {5, 4}, {5, 5}, {4, 5}};
    bool taken[SIZE][SIZE] = {[4][4] = true};
    uint32_t count = 4;
    for (uint32_t tries = bsp_random_below(random, 600); tries > 0; tries--) {
        const uint32_t i = bsp_random_below(random, count);
        const int *const to = ring[bsp_ring_next(i, count)];
        const int out[2] = {to[1] - ring[i][1], ring[i][0] - to[0]};
        const int added[2][2] = {{ring[i][0] + out[0], ring[i][1] + out[1]},
                                 {to[0] + out[0], to[1] + out[1]}};
        const int x = BSP_MIN(ring[i][0], added[1][0]);
        const int y = BSP_MIN(ring[i][1], added[1][1]);
        if (x < 0 || y < 0 || x >= SIZE || y >= SIZE || taken[x][y] || (x * 3 + y * 5) % 7 == 0)
            continue;
        taken[x][y] = true;
        memmove(ring + i + 3, ring + i + 1, (count - i - 1) * sizeof *ring);
        memcpy(ring + i + 1, added, sizeof added);
        count += 2;
    }
    *area = count / 2 - 1;
    bsp_buffer text = {0};
    for (uint32_t i = 0; i < count; i++)
        bsp_buffer_printf(arena, &text, "v %d %d 0\n", ring[i][0], ring[i][1]);
    for (uint32_t i = 0; i < count; i++)
        bsp_buffer_printf(arena, &text, "%s %u", i == 0 ? "f" : "", i + 1);
    return (const char *)text.items;
}

static void keyhole_polygons_are_covered_once(void **state)
{
    bsp_random random = {1};
    for (int i = 0; i < 2000; i++) {
        const bsp_arena_mark mark = bsp_arena_here(*state);
        uint32_t area = 0;
        const char *const text = random_maze(*state, &random, &area);
        assert_near(area_facing_up(*state, scene_of(*state, "a.obj", text)), area);
        bsp_arena_rewind(*state, mark);
    }
}

static void a_large_comb_is_covered_once(void **state)
{
    enum { TEETH = 4000 };
    bsp_buffer text = {0};
    bsp_buffer_printf(*state, &text, "v 0 0 0\nv %d 0 0\n", 2 * TEETH);
    for (int x = 2 * TEETH; x >= 0; x--)
        bsp_buffer_printf(*state, &text, "v %d %d 0\n", x, 1 + x % 2 * 2);
    for (int i = 1; i <= 2 * TEETH + 3; i++)
        bsp_buffer_printf(*state, &text, "%s %d", i == 1 ? "f" : "", i);
    const double area = area_facing_up(*state, scene_of(*state, "a.obj", (const char *)text.items));
    assert_near(area / TEETH, 4);
}

#define BOX_SIDES "f -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\nf -5 -6 -7 -8\n"
#define BOX_LID "f -4 -3 -2 -1\n"

/* The corners of a cube. It faces inward if `from` is the greater. */
static const char *cube(bsp_arena *arena, int from, int to, const char *faces)
{
    const char *text = "";
    for (int i = 0; i < 8; i++)
        text = bsp_alloc_printf(arena, "%sv %d %d %d\n", text, (i + 1) & 2 ? to : from,
                                i & 2 ? to : from, i & 4 ? to : from);
    return bsp_alloc_printf(arena, "%s%s", text, faces);
}

static void shells_are_found(void **state)
{
    const char *const prop = cube(*state, 0, 2, BOX_SIDES BOX_LID);
    const char *const room = cube(*state, 8, -8, BOX_SIDES BOX_LID);
    const struct {
        const char *first, *second;
        uint32_t closed;
        bsp_contents outside;
    } cases[] = {
        {prop, "", 6, BSP_CONTENTS_EMPTY},
        {room, "", 6, BSP_CONTENTS_SOLID},
        {room, prop, 12, BSP_CONTENTS_SOLID},
        {room, cube(*state, -9, 9, BOX_SIDES BOX_LID), 12, BSP_CONTENTS_EMPTY},
        {room, cube(*state, 10, 11, BOX_SIDES BOX_LID), 12, BSP_CONTENTS_EMPTY},
        {cube(*state, 0, 2, BOX_SIDES), "", 0, BSP_CONTENTS_EMPTY},
        /* A lid in two halves, which leaves T-junctions. */
        {cube(*state, 0, 2, BOX_SIDES), "v 1 0 2\nv 1 2 2\nf 5 9 10 8\nf 9 6 7 10\n", 7,
         BSP_CONTENTS_EMPTY},
        /* Sheets that share a corner, and an edge. */
        {prop, "v -1 0 0\nv 0 -1 0\nf 1 9 10\n", 6, BSP_CONTENTS_EMPTY},
        {prop, "v 0 -1 0\nf 2 1 9\n", 6, BSP_CONTENTS_EMPTY},
        /* A bent sheet with two sides. */
        {CORNERS, "v 1 1 1\nf 1 2 4 3\nf 3 4 2 1\n", 0, BSP_CONTENTS_EMPTY},
    };
    for (size_t i = 0; i < BSP_COUNT_OF(cases); i++) {
        const bsp_scene *const scene = scene_of(
            *state, "a.obj", bsp_alloc_printf(*state, "%s%s", cases[i].first, cases[i].second));
        if (count_closed(scene) != cases[i].closed || scene->outside != cases[i].outside)
            fail_msg("case %zu has %u closed faces", i, count_closed(scene));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(statements_give_objects_materials_and_mappings),
        UNIT_TEST(the_way_a_file_is_saved_changes_nothing),
        UNIT_TEST(faults_name_their_line_and_cause),
        UNIT_TEST(oddities_get_warnings),
        UNIT_TEST(only_flat_convex_affine_polygons_stay_whole),
        UNIT_TEST(keyhole_polygons_are_covered_once),
        UNIT_TEST(a_large_comb_is_covered_once),
        UNIT_TEST(shells_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
