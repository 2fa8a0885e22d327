/* Order and culling against rays cast at every face, and pictures against the depth buffer. */
#include "query/order.h"
#include "query/locate.h"
#include "render/render.h"
#include "tests/unit/query/brute.h"
#include "tests/unit/query/scenes.h"
#include "tests/unit/unit.h"

enum { VIEWS = 20, RAYS = 30, PICTURES = 100, WIDTH = 96, HEIGHT = 64 };

static bsp_camera random_camera(const bsp_index *index, uint32_t model, bsp_random *random)
{
    const bsp_vec3 eye = random_open_point(random, index, model);
    const bsp_vec3 target = random_point(random, &index->models[model].frame);
    bsp_camera camera;
    assert_true(bsp_camera_aim(&camera, eye, bsp_vec3_sub(target, eye), bsp_level_up(index->level),
                               bsp_random_between(random, 30, 120), (double)WIDTH / HEIGHT));
    return camera;
}

static bsp_vec3 random_sight(const bsp_camera *camera, bsp_random *random)
{
    const double x = bsp_random_between(random, -1, 1);
    return bsp_camera_sight(camera, x, bsp_random_between(random, -1, 1));
}

static bsp_indices ordered(bsp_arena *arena, const bsp_index *index, uint32_t model,
                           const bsp_view *view)
{
    bsp_indices faces = {0};
    BSP_RESERVE(arena, faces, index->models[model].drawn.count);
    faces.count = bsp_order(index, model, view, faces.items, index->models[model].drawn.count);
    return faces;
}

static void check_each_facing_once(bsp_arena *arena, const bsp_index *index, uint32_t model,
                                   const bsp_view *view, bsp_indices faces)
{
    uint32_t *const times = BSP_NEW_ZEROED(arena, uint32_t, index->models[model].drawn.count);
    for (uint32_t i = 0; i < faces.count; i++)
        times[faces.items[i]]++;
    for (uint32_t i = 0; i < index->models[model].drawn.count; i++) {
        const bsp_trace_face *const trace_face = bsp_drawn_trace_face(index, model, i);
        const bsp_vec3 sight =
            view->parallel ? view->forward : bsp_vec3_sub(trace_face->points[0], view->eye);
        assert_int_equal(times[i], bsp_vec3_dot(sight, trace_face->plane.normal) < 0);
    }
}

static void check_order(bsp_arena *arena, const bsp_index *index, uint32_t model,
                        bsp_random *random)
{
    for (int i = 0; i < VIEWS; i++) {
        const bsp_camera camera = random_camera(index, model, random);
        bsp_view view = {.eye = camera.eye, .parallel = i % 2};
        if (view.parallel)
            view.forward = camera.forward;
        const bsp_indices faces = ordered(arena, index, model, &view);
        check_each_facing_once(arena, index, model, &view, faces);

        for (int ray = 0; ray < RAYS; ray++) {
            const bsp_vec3 sight = view.parallel ? view.forward : random_sight(&camera, random);
            const bsp_vec3 from =
                view.parallel ? bsp_vec3_sub(random_point(random, &index->models[model].frame),
                                             bsp_vec3_scale(sight, model_size(index, model)))
                              : view.eye;
            double nearest = HUGE_VAL;
            for (uint32_t j = 0; j < faces.count; j++) {
                const double depth =
                    brute_crossing(bsp_drawn_trace_face(index, model, faces.items[j]), from, sight);
                assert_true(depth == HUGE_VAL || depth <= nearest + index->skin);
                nearest = fmin(nearest, depth);
            }
        }

        view.near_first = true;
        const bsp_indices reversed = ordered(arena, index, model, &view);
        assert_int_equal(reversed.count, faces.count);
        for (uint32_t j = 0; j < faces.count; j++)
            assert_int_equal(reversed.items[j], faces.items[faces.count - 1 - j]);
    }
}

/* The drawn faces that a ray reaches before one that blocks sight must all be kept. */
static void check_reached(const bsp_index *index, uint32_t model, const bool *kept, bsp_vec3 eye,
                          bsp_vec3 sight)
{
    const bsp_range faces = index->level->models.items[model].faces;
    double blocked = HUGE_VAL;
    double lost = HUGE_VAL;
    for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
        const bsp_trace_face *const trace_face = &index->trace_faces[i];
        const double depth = bsp_height(&trace_face->plane, eye) > 0
                                 ? brute_crossing(trace_face, eye, sight)
                                 : HUGE_VAL;
        if (trace_face->hides)
            blocked = fmin(blocked, depth);
        if (trace_face->number != BSP_NONE && !kept[trace_face->number])
            lost = fmin(lost, depth);
    }
    assert_true(lost == HUGE_VAL || lost > blocked);
}

static void check_culling(bsp_arena *arena, const bsp_index *index, uint32_t model,
                          bsp_random *random)
{
    uint32_t removed = 0;
    for (int i = 0; i < VIEWS; i++) {
        const bsp_camera camera = random_camera(index, model, random);
        bsp_halfspace planes[BSP_FRUSTUM_PLANES];
        bsp_camera_frustum(&camera, planes);
        const bsp_view view = {.eye = camera.eye,
                               .forward = camera.forward,
                               .planes = planes,
                               .plane_count = BSP_FRUSTUM_PLANES,
                               .pvs_row = bsp_pvs_row_at(index, model, camera.eye)};
        const bsp_indices faces = ordered(arena, index, model, &view);
        removed += ordered(arena, index, model, &(bsp_view){.eye = camera.eye}).count - faces.count;
        bool *const kept = BSP_NEW_ZEROED(arena, bool, index->models[model].drawn.count);
        for (uint32_t j = 0; j < faces.count; j++)
            kept[faces.items[j]] = true;
        for (int ray = 0; ray < RAYS; ray++)
            check_reached(index, model, kept, camera.eye, random_sight(&camera, random));
    }
    assert_true(removed > 0 || model > 0);
}

static uint32_t pixels_apart(const bsp_picture *a, const bsp_picture *b)
{
    uint32_t count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        count += a->pixels[i].face != b->pixels[i].face;
    return count;
}

/* The reference itself is held to a ray through one pixel. */
static void check_pixel(const bsp_index *index, uint32_t model, const bsp_camera *camera,
                        const bsp_picture *picture)
{
    const bsp_vec3 sight = bsp_camera_sight(camera, bsp_pixel_centre(WIDTH / 3, WIDTH),
                                            -bsp_pixel_centre(HEIGHT / 3, HEIGHT));
    const bsp_range faces = index->level->models.items[model].faces;
    double nearest = HUGE_VAL;
    uint32_t shown = BSP_NONE;
    for (const bsp_trace_face *trace_face = index->trace_faces + faces.first;
         trace_face < index->trace_faces + bsp_range_end(faces); trace_face++) {
        if (bsp_height(&trace_face->plane, camera->eye) < 0 ||
            (trace_face->number == BSP_NONE && !trace_face->hides))
            continue;
        const double depth = brute_crossing(trace_face, camera->eye, sight);
        if (depth < HUGE_VAL && depth <= nearest) {
            nearest = depth;
            shown = trace_face->number;
        }
    }
    assert_int_equal(picture->pixels[HEIGHT / 3 * WIDTH + WIDTH / 3].face, shown);
}

/* Returns the counts of the priority list. */
static bsp_render_counts compare_methods(bsp_arena *arena, const bsp_index *index, uint32_t model,
                                         bsp_camera camera)
{
    const bsp_arena_mark mark = bsp_arena_here(arena);
    bsp_shot shot = {model, camera, WIDTH, HEIGHT, BSP_METHOD_TREE, false};
    const bsp_picture tree = bsp_render(arena, index, &shot);
    shot.cull = true;
    const bsp_picture culled = bsp_render(arena, index, &shot);
    shot.method = BSP_METHOD_PRIORITY;
    const bsp_picture priority = bsp_render(arena, index, &shot);
    shot.method = BSP_METHOD_DEPTH;
    const bsp_picture depth = bsp_render(arena, index, &shot);
    assert_in_range(pixels_apart(&tree, &depth), 0, WIDTH * HEIGHT / 1000);
    assert_in_range(pixels_apart(&priority, &depth), 0, WIDTH * HEIGHT / 1000);
    assert_int_equal(pixels_apart(&tree, &culled), 0);

    check_pixel(index, model, &camera, &depth);
    bsp_arena_rewind(arena, mark);
    return priority.counts;
}

static void check_pictures(bsp_arena *arena, const bsp_index *index, uint32_t model,
                           bsp_random *random)
{
    for (int i = 0; i < PICTURES; i++)
        compare_methods(arena, index, model, random_camera(index, model, random));
}

static void no_face_hides_a_later_one(void **state)
{
    check_levels(*state, check_order);
}

static void culling_keeps_what_a_ray_reaches(void **state)
{
    check_levels(*state, check_culling);
}

static void the_methods_paint_the_same_picture(void **state)
{
    check_levels(*state, check_pictures);
}

/* Building the tree has already split them, so the list is also given the polygons whole. */
static void check_knot(bsp_arena *arena, const char *text)
{
    const test_scene scene = scene_of_text(arena, "knot.obj", text);
    bsp_camera camera;
    assert_true(bsp_camera_aim(&camera, bsp_vec3_of(0.1, 0.2, 12), bsp_vec3_of(0, 0, -1),
                               bsp_vec3_of(0, 1, 0), 70, 1.5));
    for (bsp_tree_kind tree = BSP_TREE_SOLID; tree <= BSP_TREE_SECTOR; tree++) {
        const bsp_index *const index = scene_compile(arena, &scene, tree);
        const bsp_scene *const source = &index->level->scene;
        assert_true(compare_methods(arena, index, 0, camera).painted > source->surfaces.count);

        bsp_index whole = *index;
        bsp_index_model model = {.drawn = {0, source->surfaces.count}};
        bsp_trace_face *const trace_faces = BSP_NEW(arena, bsp_trace_face, source->surfaces.count);
        for (uint32_t i = 0; i < source->surfaces.count; i++) {
            const bsp_surface *const surface = &source->surfaces.items[i];
            const bsp_vec3 *const points = source->points.items + surface->points.first;
            const bsp_vec3 normal =
                bsp_plane_normal(bsp_level_planes(index->level), surface->plane);
            trace_faces[i] = (bsp_trace_face){.plane = {normal, bsp_vec3_dot(normal, points[0])},
                                              .points = points,
                                              .count = surface->points.count,
                                              .number = i};
        }
        whole.models = &model;
        whole.trace_faces = trace_faces;
        bsp_level level = *index->level;
        level.models.items = &(bsp_model){.faces = model.drawn};
        whole.level = &level;
        bsp_shot shot = {0, camera, WIDTH, HEIGHT, BSP_METHOD_PRIORITY, false};
        const bsp_picture priority = bsp_render(arena, &whole, &shot);
        shot.method = BSP_METHOD_DEPTH;
        const bsp_picture depth = bsp_render(arena, &whole, &shot);
        assert_int_equal(pixels_apart(&priority, &depth), 0);
        assert_true(priority.counts.priority.swaps > 0 && priority.counts.priority.splits > 0);
    }
}

static void three_polygons_overlap_in_a_cycle(void **state)
{
    check_knot(*state, "v -5 -3 -1\nv 5 -3 1\nv 5 -2 1\nv -5 -2 -1\nf 1 2 3 4\n"
                       "v 4 -4 -1\nv 0 5 1\nv -1 5 1\nv 3 -4 -1\nf 5 6 7 8\n"
                       "v 0 5 -1\nv -4 -4 1\nv -3 -4 1\nv 1 5 -1\nf 9 10 11 12\n");
}

static void two_polygons_pierce_each_other(void **state)
{
    check_knot(*state, "v -4 -3 -2\nv 4 -3 2\nv 4 3 2\nv -4 3 -2\nf 1 2 3 4\n"
                       "v -4 -2 2\nv 4 -2 -2\nv 4 4 -2\nv -4 4 2\nf 5 6 7 8\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(no_face_hides_a_later_one),          UNIT_TEST(culling_keeps_what_a_ray_reaches),
        UNIT_TEST(the_methods_paint_the_same_picture), UNIT_TEST(three_polygons_overlap_in_a_cycle),
        UNIT_TEST(two_polygons_pierce_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
