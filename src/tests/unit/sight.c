/* The verifier notices what is missing from the PVS of the sample level. */
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "pipeline/compile.h"
#include "query/locate.h"
#include "verify/verify.h"
#include "vis/vis.h"

static bsp_level sample_with_pvs(bsp_arena *arena)
{
    const char *const folder = getenv("SOURCE_DIR");
    const char *const path =
        bsp_alloc_printf(arena, "%s/testdata/sample.map", folder ? folder : ".");
    const bsp_compile_options options = bsp_compile_defaults();
    bsp_level level;
    bsp_source source;
    bsp_portal_graph graph;
    bsp_error err;
    assert_int_equal(bsp_compile(arena, path, &options, &level, &source, &err), BSP_OK);
    assert_int_equal(bsp_portal_graph_of_level(arena, &level, false, &graph, &err), BSP_OK);
    bsp_vis *const vis = bsp_vis_start(arena, &graph, &(bsp_vis_options){0});
    while (bsp_vis_step(vis))
        continue;
    level.pvs = bsp_vis_rows(arena, vis);
    assert_int_equal(bsp_verify(arena, &level, 0).total, 0);
    return level;
}

static void hide(bsp_level *level, uint32_t from, uint32_t to)
{
    assert_true(bsp_row_sees(bsp_pvs_row(level, from), to));
    level->pvs.items[from * bsp_pvs_row_size(level->clusters.count) + to / 8] ^=
        (uint8_t)(1 << to % 8);
}

static void assert_fault(bsp_arena *arena, const bsp_level *level, const char *wanted)
{
    const bsp_verdict verdict = bsp_verify(arena, level, 0);
    assert_true(verdict.total > 0);
    assert_int_equal(verdict.counts[BSP_CHECK_SIGHT], verdict.total);
    assert_non_null(strstr(verdict.faults.items[0].message, wanted));
}

static bool are_neighbours(const bsp_level *level, uint32_t a, uint32_t b)
{
    for (uint32_t i = 0; i < level->portals.count; i++) {
        const uint32_t *const clusters = level->portals.items[i].clusters;
        if ((clusters[0] == a && clusters[1] == b) || (clusters[0] == b && clusters[1] == a))
            return true;
    }
    return false;
}

/* A cluster that `start` sees through just one other, so surely along some line. */
static uint32_t next_but_one(const bsp_level *level, uint32_t start)
{
    for (uint32_t far = 0; far < level->clusters.count; far++) {
        if (far == start || are_neighbours(level, start, far) ||
            !bsp_row_sees(bsp_pvs_row(level, start), far))
            continue;
        for (uint32_t between = 0; between < level->clusters.count; between++)
            if (are_neighbours(level, start, between) && are_neighbours(level, between, far))
                return far;
    }
    fail();
    return start;
}

static void one_cleared_bit_is_caught(void **state)
{
    bsp_level level = sample_with_pvs(*state);
    const uint32_t far = next_but_one(&level, 0);
    hide(&level, 0, far);
    assert_fault(*state, &level, bsp_alloc_printf(*state, "hides cluster %u from cluster 0,", far));
}

static void a_pair_hidden_both_ways_is_caught_by_a_line(void **state)
{
    bsp_level level = sample_with_pvs(*state);
    const uint32_t far = next_but_one(&level, 0);
    hide(&level, 0, far);
    hide(&level, far, 0);
    assert_fault(*state, &level, "sees it along the line");
    assert_int_equal(bsp_verify_sampling(*state, &level, 0, 0).total, 0);
}

static void a_cluster_hidden_from_itself_is_caught(void **state)
{
    bsp_level level = sample_with_pvs(*state);
    hide(&level, 3, 3);
    assert_fault(*state, &level, "hides cluster 3 from itself");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(one_cleared_bit_is_caught),
        UNIT_TEST(a_pair_hidden_both_ways_is_caught_by_a_line),
        UNIT_TEST(a_cluster_hidden_from_itself_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
