/* Properties of polygons, the box tree and welding, on seeded random input. */
#include "tests/unit/sketch.h"

#include "common/geometry/box_tree.h"
#include "common/scene/shape.h"

enum { TRIALS = 1500, PLANES = 40 };

/* Planes through a few lattice points, so that cuts often pass through corners. */
typedef struct lattice {
    bsp_arena *arena;
    bsp_random random;
    bsp_plane_table table;
    const bsp_plane *planes;
    bsp_frame frame;
} lattice;

static lattice make_lattice(bsp_arena *arena, uint64_t seed)
{
    lattice self = {.arena = arena, .random = {seed}};
    const int32_t spacing = 1 << bsp_random_below(&self.random, BSP_GRID_BITS - 2);
    const uint32_t jitter = bsp_random_below(&self.random, 2) ? 1 : 3;
    bsp_plane_table_init(arena, &self.table);
    const bsp_box box = bsp_box_grown((bsp_box){0}, 3.0 * spacing);
    self.frame = bsp_frame_around(arena, &self.table, &box);
    while (self.table.list.count < PLANES) {
        bsp_grid_point p[3];
        for (int i = 0; i < 9; i++)
            p[i / 3].v[i % 3] = ((int32_t)bsp_random_below(&self.random, 5) - 2) * spacing +
                                (int32_t)bsp_random_below(&self.random, jitter);
        const bsp_equation equation = bsp_equation_through(p[0], p[1], p[2]);
        if (bsp_equation_fits(&equation))
            bsp_plane_add(arena, &self.table, equation);
    }
    self.planes = self.table.list.items;
    return self;
}

static bsp_plane_ref any_plane(lattice *self)
{
    const uint32_t first = 2 * 2 * BSP_GRID_PLANES; /* After the grid's and the frame's. */
    return first + bsp_random_below(&self->random, 2 * PLANES - first);
}

static const bsp_polygon *any_polygon(lattice *self, bsp_plane_ref plane)
{
    const bsp_polygon *polygon =
        bsp_polygon_spanning(self->arena, self->planes, plane, &self->frame);
    for (int cuts = 0; polygon && cuts < 4; cuts++) {
        const bsp_polygon *const part =
            bsp_polygon_clip(self->arena, self->planes, polygon, any_plane(self));
        polygon = part ? part : polygon;
    }
    return polygon;
}

static bsp_plane_ref *edges_of(bsp_arena *arena, const bsp_polygon *polygon)
{
    bsp_plane_ref *const edges = BSP_NEW(arena, bsp_plane_ref, 2 * (size_t)polygon->count);
    for (uint32_t i = 0; i < 2 * polygon->count; i++)
        edges[i] = polygon->corners[i % polygon->count].edge;
    return edges;
}

/* Its edges make it again, with the same corners. */
static void assert_proper(const lattice *self, const bsp_polygon *polygon)
{
    const bsp_polygon *const again = bsp_polygon_from_edges(
        self->arena, self->planes, polygon->plane, edges_of(self->arena, polygon), polygon->count);
    assert_non_null(again);
    for (uint32_t i = 0; again && i < polygon->count; i++)
        assert_true(bsp_vec3_length(bsp_vec3_sub(again->corners[i].at, polygon->corners[i].at)) <
                    BSP_ROUNDING);
}

static double area_of(const bsp_polygon *polygon)
{
    return polygon ? bsp_polygon_area(polygon) : 0;
}

static void assert_area(const lattice *self, double area, const bsp_polygon *whole)
{
    const double reach = bsp_plane_offset(self->planes, self->frame.walls[0][1]);
    assert_true(fabs(area - area_of(whole)) <= 1e-12 * reach * reach);
}

static void a_split_divides_a_polygon(void **state)
{
    uint32_t sides[4] = {0};
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        lattice self = make_lattice(*state, seed);
        const bsp_polygon *const whole = any_polygon(&self, any_plane(&self));
        const bsp_plane_ref knife = any_plane(&self);
        if (!whole)
            continue;
        assert_proper(&self, whole);
        assert_proper(&self, bsp_polygon_flip(*state, whole));

        unsigned by_corners = 0;
        for (uint32_t i = 0; i < whole->count; i++) {
            const int side = bsp_polygon_corner_side(self.planes, whole, i, knife);
            by_corners |= (side > 0 ? BSP_SIDE_FRONT : 0u) | (side < 0 ? BSP_SIDE_BACK : 0u);
        }
        const bsp_polygon *parts[2];
        assert_int_equal(bsp_polygon_split(*state, self.planes, whole, knife, parts), by_corners);
        sides[by_corners]++;
        if (by_corners == BSP_SIDE_ON)
            continue;
        for (uint32_t side = 0; side < 2; side++) {
            if (!parts[side])
                continue;
            assert_proper(&self, parts[side]);
            assert_int_equal(bsp_polygon_side(self.planes, parts[side], knife ^ side),
                             BSP_SIDE_FRONT);
        }
        assert_area(&self, area_of(parts[BSP_FRONT]) + area_of(parts[BSP_BACK]), whole);
        assert_area(&self, area_of(bsp_polygon_clip(*state, self.planes, whole, knife)),
                    parts[BSP_BACK]);
    }
    for (int i = 0; i < 4; i++)
        assert_int_not_equal(sides[i], 0);
}

static void subtraction_leaves_disjoint_parts(void **state)
{
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        lattice self = make_lattice(*state, seed);
        const bsp_plane_ref plane = any_plane(&self);
        const bsp_polygon *const whole = any_polygon(&self, plane);
        const bsp_polygon *const cover = any_polygon(&self, plane ^ (seed & 1));
        if (!whole || !cover)
            continue;
        bsp_polygons rest = {0};
        const bsp_polygon *const overlap =
            bsp_polygon_subtract(*state, self.planes, whole, cover, &rest);
        assert_area(&self, area_of(overlap),
                    bsp_polygon_overlap(*state, self.planes, whole, cover));
        assert_true(overlap || (rest.count == 1 && rest.items[0] == whole));

        double area = area_of(overlap);
        for (uint32_t i = 0; i < rest.count; i++) {
            assert_proper(&self, rest.items[i]);
            assert_null(bsp_polygon_overlap(*state, self.planes, rest.items[i], cover));
            for (uint32_t j = 0; j < i; j++)
                assert_null(bsp_polygon_overlap(*state, self.planes, rest.items[i], rest.items[j]));
            area += area_of(rest.items[i]);
        }
        assert_area(&self, area, whole);
    }
}

static void improper_rings_make_no_polygon(void **state)
{
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        lattice self = make_lattice(*state, seed);
        const bsp_polygon *const proper = any_polygon(&self, any_plane(&self));
        if (!proper)
            continue;
        const bsp_plane_ref plane = proper->plane;
        const uint32_t count = proper->count;
        bsp_plane_ref *const edges = edges_of(*state, proper);
        assert_null(bsp_polygon_from_edges(*state, self.planes, plane ^ 1, edges, count));
        assert_null(bsp_polygon_from_edges(*state, self.planes, plane, edges, 2 * count));
        assert_null(bsp_polygon_from_edges(*state, self.planes, plane, edges, count + 1));

        /* With any one edge changed, it is refused or every corner is within every edge. */
        edges[bsp_random_below(&self.random, count)] = any_plane(&self);
        const bsp_polygon *const made =
            bsp_polygon_from_edges(*state, self.planes, plane, edges, count);
        for (uint32_t i = 0; made && i < count; i++)
            assert_int_equal(bsp_polygon_side(self.planes, made, edges[i]), BSP_SIDE_BACK);
    }
}

static bool segment_meets(bsp_vec3 from, bsp_vec3 to, bsp_box box)
{
    /* The separating axes of a segment and a box. */
    const bsp_vec3 half = bsp_vec3_scale(bsp_vec3_sub(to, from), 0.5);
    const bsp_vec3 size = bsp_vec3_scale(bsp_vec3_sub(box.max, box.min), 0.5);
    const bsp_vec3 apart = bsp_vec3_sub(bsp_vec3_add(from, half), bsp_vec3_add(box.min, size));
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        if (fabs(apart.v[axis]) > size.v[axis] + fabs(half.v[axis]) ||
            fabs(bsp_vec3_cross(apart, half).v[axis]) >
                size.v[u] * fabs(half.v[v]) + size.v[v] * fabs(half.v[u]))
            return false;
    }
    return true;
}

static bsp_box random_box(bsp_random *random)
{
    bsp_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.v[axis] = bsp_random_below(random, 20);
        box.max.v[axis] = box.min.v[axis] + bsp_random_below(random, 8);
    }
    return box;
}

static void the_box_tree_finds_what_a_scan_does(void **state)
{
    const double margin = 0.1234; /* No segment just grazes a box that has grown by this. */
    bsp_random random = {1};
    for (uint32_t count = 0; count < 1500; count += 1 + count / 4) {
        bsp_bounds *const bounds = BSP_NEW(*state, bsp_bounds, count);
        for (uint32_t i = 0; i < count; i++) {
            const bsp_box box = i % 7 == 3 ? bsp_box_empty() : random_box(&random);
            bounds[i] = bsp_bounds_around(&box);
        }
        const bsp_box_tree tree = bsp_box_tree_build(*state, bounds, count);
        for (int search = 0; search < 20; search++) {
            const bsp_box box = random_box(&random);
            const bsp_vec3 end = search % 2 ? box.max : random_box(&random).min;
            bsp_indices found[2] = {{0}};
            bsp_box_tree_find(*state, &tree, &box, &found[0]);
            bsp_box_tree_find_along(*state, &tree, box.min, end, margin, &found[1]);
            uint32_t *const times = BSP_NEW_ZEROED(*state, uint32_t, 2 * (size_t)count);
            for (uint32_t kind = 0; kind < 2; kind++)
                for (uint32_t i = 0; i < found[kind].count; i++)
                    times[kind * count + found[kind].items[i]]++;
            for (uint32_t i = 0; i < count; i++) {
                const bsp_box item = bsp_box_of_bounds(&bounds[i]);
                assert_int_equal(times[i], bsp_box_overlaps(&item, &box));
                assert_int_equal(times[count + i],
                                 !bsp_box_is_empty(&item) &&
                                     segment_meets(box.min, end, bsp_box_grown(item, margin)));
            }
        }
    }
}

static bsp_scene two_boxes(bsp_arena *arena, bsp_random *turn, bsp_box first, bsp_box second)
{
    sketch map = sketch_start(arena);
    map.decimals = 3;
    if (turn)
        sketch_turn(&map, turn);
    sketch_write(&map, "{\n\"classname\" \"worldspawn\"\n");
    sketch_brush(&map, first, NULL, "wall");
    sketch_brush(&map, second, NULL, "wall");
    sketch_write(&map, "}\n");
    return sketch_import(&map, "boxes.map");
}

/* A box's sides come in the order -x, +x, -y, +y, -z, +z. */
static void turned_flush_brushes_are_flush_again(void **state)
{
    bsp_random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        const bsp_scene scene = two_boxes(*state, &random, sketch_box(0, 0, 0, 64, 64, 64),
                                          sketch_box(64, 0, 0, 96, 48, 64));
        const bsp_surface *const first = scene.surfaces.items;
        const bsp_surface *const second = first + 6;
        assert_int_equal(second[0].plane, bsp_plane_flip(first[1].plane));
        assert_int_equal(second[2].plane, first[2].plane);
        assert_int_not_equal(second[3].plane, first[3].plane);
        assert_int_equal(second[5].plane, first[5].plane);
    }
}

static void thin_brushes_survive_welding(void **state)
{
    bsp_random random = {2};
    for (int trial = 0; trial < 200; trial++) {
        const double thickness = bsp_random_between(&random, 0.02, 0.2);
        const bsp_scene scene =
            two_boxes(*state, trial % 2 ? &random : NULL, sketch_box(0, 0, 0, 64, 64, 64),
                      sketch_box(64, 8, 8, 64 + thickness, 56, 56));
        const bsp_polygon *polygons[6];
        assert_int_equal(scene.brushes.count, 2);
        assert_int_equal(bsp_brush_polygons(*state, &scene, 1, polygons), BSP_BRUSH_SOUND);
    }
}

static void exact_planes_never_move(void **state)
{
    const bsp_box first = sketch_box(0, 0, 0, 64, 64, 64);
    bsp_scene scene = two_boxes(*state, NULL, first, sketch_box(64.125, 0, 0, 96, 64, 64));
    assert_false(bsp_plane_same(scene.surfaces.items[1].plane, scene.surfaces.items[6].plane));
    scene = two_boxes(*state, NULL, sketch_box(64.03, -8, -8, 96, 99, 99), first);
    assert_true(bsp_plane_offset(scene.planes.list.items, scene.surfaces.items[0].plane) *
                    scene.precision.step ==
                -64);
}

/* An upright side from one point to the next, counter-clockwise from above. */
static void write_upright(sketch *map, int x, int y, int next_x, int next_y)
{
    sketch_write(map,
                 bsp_alloc_printf(map->arena, "( %d %d 0 ) ( %d %d 0 ) ( %d %d 64 ) a 0 0 0 1 1\n",
                                  next_x, next_y, x, y, x, y));
}

/* Its sides are a bottom, a top, those between the points (x, x * x) of a parabola, and then two
 * that add nothing: one repeats a side, and one only touches an edge. */
static bsp_scene parabolic_prism(bsp_arena *arena, int corners)
{
    sketch map = sketch_start(arena);
    sketch_write(&map, "{\n\"classname\" \"worldspawn\"\n{\n"
                       "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) wall 0 0 0 1 1\n"
                       "( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 ) wall 0 0 0 1 1\n");
    for (int x = 0; x < corners; x++) {
        const int next = (x + 1) % corners;
        write_upright(&map, x, x * x, next, next * next);
    }
    write_upright(&map, 1, 1, 2, 4);
    write_upright(&map, 2, 4, 3, 8);
    sketch_write(&map, "}\n}\n");
    return sketch_import(&map, "prism.map");
}

/* Cuts at x = 1/2, 1, 3/2 and so on, which is between corners and through them by turns. */
static void assert_cuts_of_parabola(bsp_scene *scene, const bsp_polygon *whole)
{
    for (uint32_t halves = 1; halves < 2 * (whole->count - 1); halves++) {
        const bsp_equation equation = {{1, 0, 0}, (int64_t)(halves / 2.0 / scene->precision.step)};
        const bsp_plane_ref knife = bsp_plane_add(scene->arena, &scene->planes, equation);
        const bsp_polygon *parts[2];
        assert_int_equal(
            bsp_polygon_split(scene->arena, scene->planes.list.items, whole, knife, parts),
            BSP_SIDE_ACROSS);
        assert_int_equal(parts[BSP_BACK]->count, (halves + 1) / 2 + 2);
        assert_int_equal(parts[BSP_FRONT]->count, whole->count - 1 - halves / 2 + 2);
    }
}

static void a_brush_may_have_any_number_of_sides(void **state)
{
    for (uint32_t corners = 4; corners < 250; corners += 1 + corners / 40 * 29) {
        bsp_scene scene = parabolic_prism(*state, (int)corners);
        const bsp_polygon **const sides = BSP_NEW(*state, const bsp_polygon *, corners + 4);
        assert_int_equal(bsp_brush_polygons(*state, &scene, 0, sides), BSP_BRUSH_SOUND);
        for (uint32_t i = 0; i < corners + 2; i++)
            assert_int_equal(sides[i]->count, i < 2 ? corners : 4);
        assert_null(sides[corners + 2]);
        assert_null(sides[corners + 3]);
        assert_cuts_of_parabola(&scene, sides[0]);
        assert_cuts_of_parabola(&scene, sides[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_split_divides_a_polygon),
        UNIT_TEST(subtraction_leaves_disjoint_parts),
        UNIT_TEST(improper_rings_make_no_polygon),
        UNIT_TEST(the_box_tree_finds_what_a_scan_does),
        UNIT_TEST(turned_flush_brushes_are_flush_again),
        UNIT_TEST(thin_brushes_survive_welding),
        UNIT_TEST(exact_planes_never_move),
        UNIT_TEST(a_brush_may_have_any_number_of_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
