/* The solver, on graphs of boxes, against answers worked out from a drawing and against rays. */
#include "tests/unit/unit.h"

#include <string.h>

#include "common/base/random.h"
#include "common/level/pvs.h"
#include "tests/vis/graph_rays.h"
#include "vis/octagon.h"
#include "vis/solver.h"

enum { SIDE = 9, STOREYS = 3, CELLS = SIDE * SIDE * STOREYS, LINES = 60000 };
enum { TWO_WAY = BSP_PORTAL_OPEN_FROM_FRONT | BSP_PORTAL_OPEN_FROM_BACK };

/* A block of boxes with windows between some of them. */
typedef struct design {
    uint64_t seed;
    double unit;
    double sliver; /* The thickness of every third layer, or 0 for none. */
    bool round_windows, one_way, turned;
} design;

static bsp_vec3 turned(bsp_vec3 a)
{
    const bsp_vec3 b = bsp_vec3_of(0.8 * a.x - 0.6 * a.y, 0.6 * a.x + 0.8 * a.y, a.z);
    return bsp_vec3_of(b.x, 0.96 * b.y - 0.28 * b.z, 0.28 * b.y + 0.96 * b.z);
}

/* A flat box, or an oval of `corners` within it, across the axis from `behind` to `ahead`. */
static void add_window(bsp_arena *arena, bsp_portal_graph *graph, bsp_box box, int axis,
                       uint32_t corners, uint32_t behind, uint32_t ahead)
{
    bsp_graph_portal portal = {
        .corners = {graph->corners.count, corners}, .clusters = {ahead, behind}, .flags = TWO_WAY};
    portal.normal.v[axis] = 1;
    for (uint32_t i = 0; i < corners; i++) {
        const double angle = 2 * M_PI * (i + 0.5) / corners;
        const double across[2] = {cos(angle), sin(angle)};
        bsp_vec3 corner = box.min;
        for (int j = 0; j < 2; j++) {
            const int along = (axis + 1 + j) % 3;
            const double share = corners == 4 ? across[j] > 0 : (1 + across[j]) / 2;
            corner.v[along] += share * (box.max.v[along] - box.min.v[along]);
        }
        BSP_PUSH(arena, graph->corners, corner);
    }
    BSP_PUSH(arena, graph->portals, portal);
}

static void place(bsp_portal_graph *graph, const design *plan)
{
    graph->step *= plan->unit;
    for (bsp_vec3 *at = graph->corners.items; at < graph->corners.items + graph->corners.count;
         at++)
        *at = bsp_vec3_scale(plan->turned ? turned(*at) : *at, plan->unit);
    for (uint32_t i = 0; plan->turned && i < graph->portals.count; i++)
        graph->portals.items[i].normal = turned(graph->portals.items[i].normal);
}

static bsp_portal_graph make_block(bsp_arena *arena, design plan)
{
    static const uint32_t sizes[3] = {SIDE, SIDE, STOREYS};
    static const uint32_t strides[3] = {1, SIDE, SIDE * SIDE};
    bsp_random random = {plan.seed};
    double walls[3][SIDE + 1] = {{0}};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 1; i <= SIDE; i++)
            walls[axis][i] = walls[axis][i - 1] + (plan.sliver > 0 && i % 3 == 2
                                                       ? plan.sliver
                                                       : 32.0 * (1 + bsp_random_below(&random, 4)));

    bsp_portal_graph graph = {.step = 0x1p-11, .cluster_count = CELLS};
    for (uint32_t face = 0; face < 3 * CELLS; face++) {
        const uint32_t cell = face / 3;
        const int axis = (int)(face % 3);
        if (cell / strides[axis] % sizes[axis] + 1 == sizes[axis] ||
            bsp_random_below(&random, 10) < 3)
            continue;
        bsp_box box;
        for (int i = 0; i < 3; i++) {
            const uint32_t index = cell / strides[i] % sizes[i];
            box.min.v[i] = walls[i][index + (i == axis)];
            box.max.v[i] = walls[i][index + 1];
        }
        const uint32_t corners = plan.round_windows ? 3 + bsp_random_below(&random, 30) : 4;
        add_window(arena, &graph, box, axis, corners, cell, cell + strides[axis]);
        if (plan.one_way)
            BSP_LAST(graph.portals).flags =
                BSP_MIN(1 + bsp_random_below(&random, 6), (uint32_t)TWO_WAY);
    }
    place(&graph, &plan);
    return graph;
}

static bsp_buffer finish(bsp_arena *arena, bsp_vis *vis)
{
    while (bsp_vis_step(vis))
        continue;
    return bsp_vis_rows(arena, vis);
}

static bsp_buffer solve(bsp_arena *arena, const bsp_portal_graph *graph, bsp_vis_options options)
{
    return finish(arena, bsp_vis_start(arena, graph, &options));
}

static bool sees(const bsp_buffer *rows, uint32_t count, uint32_t from, uint32_t to)
{
    return rows->items[from * bsp_pvs_row_size(count) + to / 8] >> to % 8 & 1;
}

static void assert_holds_all_of(const bsp_buffer *rows, const uint8_t *fewer)
{
    for (uint32_t i = 0; i < rows->count; i++)
        assert_int_equal(fewer[i] & ~rows->items[i], 0);
}

static void assert_same(bsp_buffer a, bsp_buffer b)
{
    assert_int_equal(a.count, b.count);
    assert_memory_equal(a.items, b.items, a.count);
}

static void assert_no_loss(bsp_arena *arena, design plan)
{
    const bsp_portal_graph graph = make_block(arena, plan);
    const bsp_buffer rows = solve(arena, &graph, (bsp_vis_options){.workers = 1});
    const uint8_t *const joined = graph_rays_cast(arena, &graph, LINES);
    assert_holds_all_of(&rows, joined);

    /* The solver's own rays would cover up most faults of its searches. */
    bsp_vis *const searching = bsp_vis_start(arena, &graph, &(bsp_vis_options){.workers = 1});
    searching->position.stage = STAGE_SEARCHES;
    bsp_vis_open_round(searching);
    const bsp_buffer searched = finish(arena, searching);
    assert_holds_all_of(&searched, joined);
    const uint64_t hidden = (uint64_t)CELLS * CELLS - bsp_pvs_count_pairs(&rows, CELLS);
    assert_true(hidden > 1000); /* Showing everything would lose nothing too. */
}

/* Rooms in a row along X, with slits from y = low to high between them. */
static bsp_portal_graph make_row(bsp_arena *arena, const double (*slits)[2], uint32_t count)
{
    bsp_portal_graph graph = {.step = 0x1p-11, .cluster_count = count + 1};
    for (uint32_t i = 0; i < count; i++)
        add_window(arena, &graph,
                   (bsp_box){bsp_vec3_of(100.0 * i, slits[i][0], 0),
                             bsp_vec3_of(100.0 * i, slits[i][1], 64)},
                   0, 4, i, i + 1);
    return graph;
}

static bool ends_see_each_other(bsp_arena *arena, double middle_low)
{
    const double slits[][2] = {{0, 10}, {middle_low, 40}, {0, 10}};
    const bsp_portal_graph graph = make_row(arena, slits, 3);
    const bsp_buffer rows = solve(arena, &graph, (bsp_vis_options){0});
    assert_true(sees(&rows, 4, 0, 2) && sees(&rows, 4, 3, 1));
    return sees(&rows, 4, 0, 3);
}

static void three_slits_show_only_what_lines_up(void **state)
{
    assert_true(ends_see_each_other(*state, 5));
    assert_true(ends_see_each_other(*state, 9.99));
    assert_false(ends_see_each_other(*state, 10)); /* A line would only graze them. */
    assert_false(ends_see_each_other(*state, 11));
}

static void a_one_way_portal_passes_sight_one_way(void **state)
{
    const double slits[][2] = {{0, 10}, {0, 10}, {0, 10}};
    bsp_portal_graph graph = make_row(*state, slits, 3);
    graph.portals.items[1].flags = BSP_PORTAL_OPEN_FROM_FRONT;
    const bsp_buffer rows = solve(*state, &graph, (bsp_vis_options){0});
    assert_memory_equal(rows.items, ((uint8_t[]){0x3, 0x3, 0xf, 0xf}), 4);
}

static void a_graph_may_have_no_portals_or_no_clusters(void **state)
{
    bsp_portal_graph graph = {.step = 1};
    assert_int_equal(solve(*state, &graph, (bsp_vis_options){0}).count, 0);
    graph.cluster_count = 3;
    assert_memory_equal(solve(*state, &graph, (bsp_vis_options){0}).items, ((uint8_t[]){1, 2, 4}),
                        3);
}

static void no_line_is_lost(void **state)
{
    assert_no_loss(*state, (design){1, 1, .turned = false});
    assert_no_loss(*state, (design){2, 1, .turned = true});
    assert_no_loss(*state, (design){3, 1, .round_windows = true, .turned = true});
    assert_no_loss(*state, (design){4, 1, .one_way = true});
}

static void no_line_is_lost_through_slivers(void **state)
{
    static const double thicknesses[] = {1e-7, 1e-5, 3e-4, 0.04};
    for (uint64_t i = 0; i < 2 * BSP_COUNT_OF(thicknesses); i++)
        assert_no_loss(*state,
                       (design){i, 1, thicknesses[i / 2], .one_way = i % 3 == 0, .turned = i % 2});
}

static void the_unit_does_not_matter(void **state)
{
    const bsp_portal_graph plain = make_block(*state, (design){8, 1, .turned = true});
    const bsp_portal_graph tiny = make_block(*state, (design){8, 0x1p-50, .turned = true});
    const bsp_portal_graph huge = make_block(*state, (design){8, 0x1p50, .turned = true});
    const bsp_buffer rows = solve(*state, &plain, (bsp_vis_options){0});
    assert_same(rows, solve(*state, &tiny, (bsp_vis_options){0}));
    assert_same(rows, solve(*state, &huge, (bsp_vis_options){0}));
}

static void the_set_is_symmetric_and_tight_and_fast_is_looser(void **state)
{
    const bsp_portal_graph graph = make_block(*state, (design){9, 1, .turned = false});
    const bsp_buffer rows = solve(*state, &graph, (bsp_vis_options){0});
    for (uint32_t a = 0; a < CELLS; a++)
        for (uint32_t b = 0; b < a; b++)
            assert_int_equal(sees(&rows, CELLS, a, b), sees(&rows, CELLS, b, a));

    const bsp_buffer proven = {graph_rays_cast(*state, &graph, 10 * LINES), rows.count, 0};
    const uint64_t pairs = bsp_pvs_count_pairs(&rows, CELLS);
    assert_true(pairs * 85 < bsp_pvs_count_pairs(&proven, CELLS) * 100);

    const bsp_buffer fast = solve(*state, &graph, (bsp_vis_options){.fast = true});
    assert_holds_all_of(&fast, proven.items);
    assert_true(bsp_pvs_count_pairs(&fast, CELLS) > pairs);
}

/* Solves as if the searches had already taken very many steps. */
static bsp_vis *solve_past_budget(bsp_arena *arena, const bsp_portal_graph *graph, bool thorough)
{
    bsp_vis *const vis = bsp_vis_start(arena, graph, &(bsp_vis_options){.thorough = thorough});
    while (vis->position.stage == STAGE_RAYS)
        bsp_vis_step(vis);
    vis->position.work = UINT32_MAX;
    finish(arena, vis);
    return vis;
}

static void past_the_budget_the_set_is_looser_unless_thorough(void **state)
{
    const bsp_portal_graph graph = make_block(*state, (design){9, 1, .turned = false});
    const bsp_buffer tight = solve(*state, &graph, (bsp_vis_options){0});
    const bsp_vis *const hurried = solve_past_budget(*state, &graph, false);
    const bsp_buffer loose = bsp_vis_rows(*state, hurried);
    assert_true(bsp_vis_ran_over_budget(hurried));
    assert_holds_all_of(&loose, graph_rays_cast(*state, &graph, LINES));
    assert_true(bsp_pvs_count_pairs(&loose, CELLS) > bsp_pvs_count_pairs(&tight, CELLS));

    const bsp_vis *const thorough = solve_past_budget(*state, &graph, true);
    assert_false(bsp_vis_ran_over_budget(thorough));
    assert_same(bsp_vis_rows(*state, thorough), tight);
}

static void threads_and_instructions_change_nothing(void **state)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        const bsp_portal_graph graph =
            make_block(*state, (design){seed, 1, seed % 2 ? 1e-4 : 0, true, seed / 2, true});
        const bsp_buffer rows = solve(*state, &graph, (bsp_vis_options){.workers = 1});
        assert_same(rows, solve(*state, &graph, (bsp_vis_options){.workers = 5}));
        assert_same(rows, solve(*state, &graph, (bsp_vis_options){.portable = true}));
    }
}

/* So many copies that a round takes several steps. */
static bsp_portal_graph make_blocks(bsp_arena *arena, uint32_t copies)
{
    bsp_portal_graph graph = make_block(arena, (design){10, 1, .round_windows = true});
    const uint32_t portals = graph.portals.count;
    for (uint32_t i = 0; i < (copies - 1) * portals; i++) {
        bsp_graph_portal copy = graph.portals.items[i];
        copy.clusters[BSP_FRONT] += CELLS;
        copy.clusters[BSP_BACK] += CELLS;
        BSP_PUSH(arena, graph.portals, copy);
    }
    graph.cluster_count *= copies;
    return graph;
}

static void a_run_resumes_after_any_step(void **state)
{
    const bsp_portal_graph graph = make_blocks(*state, 3);
    const bsp_vis_options options = {.workers = 1};
    bsp_vis *vis = bsp_vis_start(*state, &graph, &options);
    for (double progress = 0; bsp_vis_step(vis);) {
        const bsp_bytes saved = bsp_vis_save(*state, vis);
        vis = bsp_vis_start(*state, &graph, &options);
        assert_true(bsp_vis_restore(vis, saved));
        assert_true(bsp_vis_progress(vis) > progress);
        progress = bsp_vis_progress(vis);
    }
    assert_same(bsp_vis_rows(*state, vis), solve(*state, &graph, options));
}

static void a_foreign_or_damaged_state_is_refused(void **state)
{
    bsp_portal_graph graph = make_block(*state, (design){11, 1, .turned = false});
    const bsp_vis_options options = {0};
    bsp_vis *const vis = bsp_vis_start(*state, &graph, &options);
    bsp_vis_step(vis);
    const bsp_bytes saved = bsp_vis_save(*state, vis);

    bsp_vis *const fresh = bsp_vis_start(*state, &graph, &options);
    uint8_t *const damaged = bsp_alloc_copy(*state, saved.data, saved.size, 1);
    damaged[saved.size / 2] ^= 1;
    assert_false(bsp_vis_restore(fresh, (bsp_bytes){damaged, saved.size}));
    assert_false(bsp_vis_restore(fresh, (bsp_bytes){saved.data, saved.size - 1}));
    assert_same(finish(*state, fresh), finish(*state, vis));

    assert_false(
        bsp_vis_restore(bsp_vis_start(*state, &graph, &(bsp_vis_options){.fast = true}), saved));
    graph.portals.items[0].flags = BSP_PORTAL_OPEN_FROM_BACK;
    assert_false(bsp_vis_restore(bsp_vis_start(*state, &graph, &options), saved));
    graph.portals.items[0].flags = TWO_WAY;
    graph.corners.items[0].y += 1;
    assert_false(bsp_vis_restore(bsp_vis_start(*state, &graph, &options), saved));
}

static void an_octagon_encloses_its_polygon_closely(void **state)
{
    for (uint32_t corners = 9; corners < 400; corners += corners / 3) {
        bsp_portal_graph graph = {0};
        add_window(*state, &graph, (bsp_box){.max = bsp_vec3_of(30, 20, 0)}, 2, corners, 0, 1);
        bsp_vec3 octagon[BSP_OCTAGON_CORNERS];
        const uint32_t count =
            bsp_octagon_around(graph.corners.items, corners, bsp_vec3_of(0, 0, 1), octagon);
        double area = 0;
        for (uint32_t i = 0; i < count; i++) {
            const bsp_vec3 edge = bsp_vec3_sub(octagon[bsp_ring_next(i, count)], octagon[i]);
            area += bsp_vec3_cross(octagon[i], edge).z / 2;
            for (uint32_t j = 0; j < corners; j++)
                assert_true(
                    bsp_vec3_cross(edge, bsp_vec3_sub(graph.corners.items[j], octagon[i])).z >
                    -1e-9);
        }
        assert_true(area < 1.1 * M_PI * 15 * 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(three_slits_show_only_what_lines_up),
        UNIT_TEST(a_one_way_portal_passes_sight_one_way),
        UNIT_TEST(a_graph_may_have_no_portals_or_no_clusters),
        UNIT_TEST(no_line_is_lost),
        UNIT_TEST(no_line_is_lost_through_slivers),
        UNIT_TEST(the_unit_does_not_matter),
        UNIT_TEST(the_set_is_symmetric_and_tight_and_fast_is_looser),
        UNIT_TEST(past_the_budget_the_set_is_looser_unless_thorough),
        UNIT_TEST(threads_and_instructions_change_nothing),
        UNIT_TEST(a_run_resumes_after_any_step),
        UNIT_TEST(a_foreign_or_damaged_state_is_refused),
        UNIT_TEST(an_octagon_encloses_its_polygon_closely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
