/* Traces and collisions against every face in turn. */
#include "query/trace.h"
#include "query/collide.h"
#include "query/locate.h"
#include "query/ray.h"
#include "tests/unit/query/brute.h"
#include "tests/unit/query/scenes.h"
#include "tests/unit/unit.h"

enum { TRIALS = 300 };

typedef struct trial {
    bsp_arena *arena;
    const bsp_index *index;
    uint32_t model;
    bsp_mask mask;
    bsp_body body;
    double margin;
} trial;

/* Every other trial stops at liquids too, and every fourth starts anywhere. */
static trial random_trial(bsp_arena *arena, const bsp_index *index, uint32_t model,
                          bsp_random *random)
{
    trial self = {.arena = arena, .index = index, .model = model, .margin = 16 * index->skin};
    self.mask = bsp_random_below(random, 2) ? BSP_MASK_CLOSED : BSP_MASK_ALL;
    self.body.from = bsp_random_below(random, 4)
                         ? random_open_point(random, index, model)
                         : random_point(random, &index->models[model].frame);
    const bsp_vec3 toward = bsp_vec3_sub(random_open_point(random, index, model), self.body.from);
    self.body.move = bsp_vec3_scale(toward, bsp_random_between(random, 0, 1));
    if (bsp_random_below(random, 4) == 0)
        self.body.move.v[bsp_random_below(random, 3)] = 0;
    return self;
}

static double random_size(const trial *self, bsp_random *random)
{
    const double share = bsp_random_between(random, 0.05, 1);
    return model_size(self->index, self->model) * share * share * share / 20;
}

static bool starts_inside(const trial *self)
{
    return BSP_MASK_OF(bsp_locate(self->index, self->model, self->body.from).contents) & self->mask;
}

/* The next face that blocks, or NULL. */
static const bsp_trace_face *next_blocker(const trial *self, uint32_t *cursor)
{
    const bsp_range faces = self->index->level->models.items[self->model].faces;
    while (*cursor < faces.count) {
        const bsp_trace_face *const trace_face =
            &self->index->trace_faces[faces.first + (*cursor)++];
        if (trace_face->contents & self->mask)
            return trace_face;
    }
    return NULL;
}

static bool touches_any(const trial *self, double margin, double start, double end)
{
    const bsp_trace_face *trace_face = NULL;
    for (uint32_t cursor = 0; (trace_face = next_blocker(self, &cursor));)
        if (brute_touches(self->arena, trace_face, &self->body, margin, start, end))
            return true;
    return false;
}

static double least_gap(const trial *self, bsp_vec3 point)
{
    double least = HUGE_VAL;
    const bsp_trace_face *trace_face = NULL;
    for (uint32_t cursor = 0; (trace_face = next_blocker(self, &cursor));)
        if (fabs(bsp_height(&trace_face->plane, point)) < least)
            least = fmin(least, brute_distance(trace_face, point));
    return least;
}

static void check_rays(bsp_arena *arena, const bsp_index *index, uint32_t model, bsp_random *random)
{
    for (int i = 0; i < 3 * TRIALS; i++) {
        const trial self = random_trial(arena, index, model, random);
        double first = starts_inside(&self) ? 0 : HUGE_VAL;
        const bsp_trace_face *trace_face = NULL;
        for (uint32_t cursor = 0; (trace_face = next_blocker(&self, &cursor));)
            first = fmin(first, brute_crossing(trace_face, self.body.from, self.body.move));

        bsp_hit hit;
        assert_int_equal(bsp_trace(index, model, &self.body, self.mask, &hit), first <= 1);
        assert_int_equal(bsp_ray_is_blocked(index, model, &self.body, self.mask), first <= 1);
        assert_true(fabs(hit.fraction - fmin(first, 1)) < 1e-7);
        assert_int_equal(hit.stuck, first == 0);
        if (first > 0 && hit.face != BSP_NONE) {
            trace_face = bsp_drawn_trace_face(index, model, hit.face);
            assert_true(brute_distance(trace_face, bsp_body_at(&self.body, first)) < self.margin);
            assert_true(fabs(bsp_vec3_dot(hit.normal, trace_face->plane.normal)) > 1 - 1e-9);
            assert_true(bsp_vec3_dot(hit.normal, self.body.move) < 0);
        }
    }
}

/* A corner of a face, a point of an edge, or a point within it. */
static bsp_vec3 point_of_face(const trial *self, bsp_random *random)
{
    const bsp_range faces = self->index->level->models.items[self->model].faces;
    const bsp_trace_face *const trace_face =
        &self->index->trace_faces[faces.first + bsp_random_below(random, faces.count)];
    const uint32_t corner = bsp_random_below(random, trace_face->count);
    bsp_vec3 point = trace_face->points[corner];
    for (uint32_t i = bsp_random_below(random, 3); i > 0; i--)
        point = bsp_vec3_lerp(point, trace_face->points[(corner + i) % trace_face->count], 0.25);
    return point;
}

/* It goes through a face's point, or starts or ends there; and may run along an axis, or come from
 * afar. Any contents may block it. */
static trial awkward_trial(bsp_arena *arena, const bsp_index *index, uint32_t model,
                           bsp_random *random)
{
    static const double spans[][2] = {{-1, 1}, {-1, 1}, {-1, 0}, {0, 1}, {-1, 1e-3}, {-1e3, 1}};
    trial self = random_trial(arena, index, model, random);
    self.mask = bsp_random_below(random, 2) ? self.mask : bsp_random_below(random, BSP_MASK_ALL);
    const bsp_vec3 target = point_of_face(&self, random);
    bsp_body line = {.from = target, .move = bsp_vec3_sub(target, self.body.from)};
    for (uint32_t i = bsp_random_below(random, 3); i > 0; i--)
        line.move.v[bsp_random_below(random, 3)] = 0;
    const double *const span = spans[bsp_random_below(random, BSP_COUNT_OF(spans))];
    self.body = bsp_ray_between(bsp_body_at(&line, span[0]), bsp_body_at(&line, span[1]));
    return self;
}

static void check_seams(bsp_arena *arena, const bsp_index *index, uint32_t model,
                        bsp_random *random)
{
    for (int i = 0; i < 20 * TRIALS && !index->models[model].has_sheets; i++) {
        const trial self = awkward_trial(arena, index, model, random);
        bsp_ray_entry entry;
        bsp_hit hit;
        const bool enters = bsp_ray_enters(index, model, &self.body, self.mask, &entry);
        assert_int_equal(bsp_ray_is_blocked(index, model, &self.body, self.mask), enters);
        assert_int_equal(bsp_trace(index, model, &self.body, self.mask, &hit), enters);
        assert_true(!enters || fabs(hit.fraction - entry.fraction) < 1e-9);
        assert_true(!enters || hit.stuck || hit.contents == BSP_MASK_OF(entry.contents));
    }
}

static void check_kernels(bsp_arena *arena, const bsp_index *index, uint32_t model,
                          bsp_random *random)
{
    bsp_index portable = *index;
    portable.kernel = bsp_query_portable_kernel();
    for (int i = 0; i < 3 * TRIALS; i++) {
        trial self = (i % 2 ? awkward_trial : random_trial)(arena, index, model, random);
        assert_int_equal(bsp_ray_is_blocked(index, model, &self.body, self.mask),
                         bsp_ray_is_blocked(&portable, model, &self.body, self.mask));
        const double size = random_size(&self, random);
        self.body.radius = i % 3 == 1 ? size : 0;
        self.body.half_size = bsp_vec3_scale(bsp_vec3_of(size, size, size), i % 3 == 2);
        bsp_hit one;
        bsp_hit other;
        assert_int_equal(bsp_trace(index, model, &self.body, self.mask, &one),
                         bsp_trace(&portable, model, &self.body, self.mask, &other));
        assert_true(one.fraction == other.fraction && one.stuck == other.stuck);
        assert_int_equal(one.face, other.face);
        assert_true(bsp_vec3_length(bsp_vec3_sub(one.normal, other.normal)) == 0);
    }
}

/* Nothing is in the way before the hit, and something is just after it. */
static void check_sweep(const trial *self)
{
    bsp_hit hit;
    const bool hits = bsp_trace(self->index, self->model, &self->body, self->mask, &hit);
    assert_int_equal(hit.stuck, starts_inside(self) || touches_any(self, -self->margin, 0, 0));
    if (hit.stuck)
        return;
    assert_false(touches_any(self, -self->margin, 0, hit.fraction));
    if (!hits)
        return;
    assert_true(touches_any(self, self->margin, hit.fraction, hit.fraction));
    assert_true(touches_any(self, 0, hit.fraction, 1));
    assert_true(bsp_vec3_dot(hit.normal, self->body.move) < 0);
    if (hit.face == BSP_NONE)
        return;

    /* The normal is right if the face ends at the plane that it gives. */
    const bsp_trace_face *const trace_face =
        bsp_drawn_trace_face(self->index, self->model, hit.face);
    const bsp_vec3 centre = bsp_body_at(&self->body, hit.fraction);
    assert_true(brute_touches(self->arena, trace_face, &self->body, self->margin, hit.fraction,
                              hit.fraction));
    for (uint32_t i = 0; i < trace_face->count; i++)
        assert_true(bsp_vec3_dot(hit.normal, bsp_vec3_sub(centre, trace_face->points[i])) >
                    bsp_body_reach(&self->body, hit.normal) - self->margin);
}

static void check_spheres(bsp_arena *arena, const bsp_index *index, uint32_t model,
                          bsp_random *random)
{
    for (int i = 0; i < TRIALS; i++) {
        trial self = random_trial(arena, index, model, random);
        self.body.radius = random_size(&self, random);
        check_sweep(&self);
    }
}

static void check_boxes(bsp_arena *arena, const bsp_index *index, uint32_t model,
                        bsp_random *random)
{
    for (int i = 0; i < TRIALS; i++) {
        trial self = random_trial(arena, index, model, random);
        for (int axis = 0; axis < 3; axis++)
            self.body.half_size.v[axis] = random_size(&self, random) / 2;
        check_sweep(&self);
    }
}

static void check_collisions(bsp_arena *arena, const bsp_index *index, uint32_t model,
                             bsp_random *random)
{
    for (int i = 0; i < TRIALS; i++) {
        const trial self = random_trial(arena, index, model, random);
        const bsp_vec3 centre = self.body.from;
        const double radius = 3 * random_size(&self, random);
        const double gap = least_gap(&self, centre);
        const bool inside = starts_inside(&self);
        bsp_collision found;
        const bool hits = bsp_collide(index, model, &centre, radius, self.mask, &found);
        assert_int_equal(hits, inside || gap < radius);
        if (!hits)
            continue;
        /* From inside, the nearest face may only lead into more of what blocks. */
        const double to_face = inside ? found.depth - radius : radius - found.depth;
        assert_true(to_face > gap - self.margin && (inside || to_face < gap + self.margin));
        const bsp_vec3 foot =
            bsp_vec3_add(centre, bsp_vec3_scale(found.normal, found.depth - radius));
        assert_true(least_gap(&self, foot) < self.margin);
        if (found.face != BSP_NONE)
            assert_true(brute_distance(bsp_drawn_trace_face(index, model, found.face), foot) <
                        self.margin);
    }
}

static void rays_stop_at_the_first_face(void **state)
{
    check_levels(*state, check_rays);
}

static void rays_at_seams_go_as_in_the_tree(void **state)
{
    check_levels(*state, check_seams);
}

static void all_kernels_answer_alike(void **state)
{
    check_levels(*state, check_kernels);
}

static void spheres_stop_where_they_first_touch(void **state)
{
    check_levels(*state, check_spheres);
}

static void boxes_stop_where_they_first_touch(void **state)
{
    check_levels(*state, check_boxes);
}

static void resting_spheres_find_the_nearest_face(void **state)
{
    check_levels(*state, check_collisions);
}

/* A slope of two materials, so of two faces. Its normal is (-3, 4, 0) / 5. */
static const char slope[] = "v 0 0 -8\nv 0 0 8\nv 8 6 8\nv 8 6 -8\nv 16 12 8\nv 16 12 -8\n"
                            "usemtl a\nf 1 2 3 4\nusemtl b\nf 4 3 5 6\n";

static void a_seam_neither_catches_nor_leaks(void **state)
{
    const test_scene scene = scene_of_text(*state, "slope.obj", slope);
    for (bsp_tree_kind tree = BSP_TREE_SOLID; tree <= BSP_TREE_SECTOR; tree++) {
        const bsp_index *const index = scene_compile(*state, &scene, tree);
        bsp_hit hit;
        for (int shape = 0; shape < 3; shape++) {
            bsp_body body = bsp_ray_between(bsp_vec3_of(2, 14, 0), bsp_vec3_of(14, -2, 0));
            body.radius = shape == 1;
            body.half_size = bsp_vec3_of(shape == 2, shape == 2, shape == 2);
            assert_true(bsp_trace(index, 0, &body, BSP_MASK_CLOSED, &hit));
            assert_true(fabs(hit.normal.x + 0.6) < 1e-6 && fabs(hit.normal.y - 0.8) < 1e-6);

            body.from = bsp_vec3_sub(bsp_body_at(&body, hit.fraction), bsp_vec3_of(4, 3, 0));
            body.move = bsp_vec3_of(8, 6, 1);
            assert_false(bsp_trace(index, 0, &body, BSP_MASK_CLOSED, &hit));
        }
    }
}

/* Its walls have a height, but its solid goes up and down for ever. */
static void a_plan_blocks_rays_at_any_height(void **state)
{
    const test_scene scene =
        scene_of_text(*state, "plan.obj", "v 0 0 0\nv 9 0 0\nv 9 5 0\nv 2 7 0\nl 1 2 3 4 1\n");
    const bsp_index *const index = scene_compile(*state, &scene, BSP_TREE_SOLID);
    assert_true(bsp_scene_is_plan(&index->level->scene) && !index->models[0].has_sheets);
    check_seams(*state, index, 0, &(bsp_random){5});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(rays_stop_at_the_first_face),
        UNIT_TEST(rays_at_seams_go_as_in_the_tree),
        UNIT_TEST(all_kernels_answer_alike),
        UNIT_TEST(spheres_stop_where_they_first_touch),
        UNIT_TEST(boxes_stop_where_they_first_touch),
        UNIT_TEST(resting_spheres_find_the_nearest_face),
        UNIT_TEST(a_seam_neither_catches_nor_leaks),
        UNIT_TEST(a_plan_blocks_rays_at_any_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
