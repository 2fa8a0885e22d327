/* The check of a Doom tree must catch what is planted in a sound one. */
#include "tests/unit/unit.h"

#include <string.h>

#include "targets/doom/proof.h"

/* An L-shaped room, which needs one node and one split. */
static bsp_doom_tree build_room(bsp_arena *arena)
{
    static const bsp_doom_vertex corners[] = {{0, 0},   {0, 64},  {32, 64},
                                              {32, 32}, {64, 32}, {64, 0}};
    const uint32_t count = BSP_COUNT_OF(corners);
    bsp_doom_level *const level = BSP_NEW_ZEROED(arena, bsp_doom_level, 1);
    level->name = "ROOM";
    BSP_PUSH(arena, level->sectors, (bsp_doom_sector){0, 128});
    BSP_PUSH(arena, level->sides, (bsp_doom_side){0, "-", "-", "-"});
    for (uint32_t i = 0; i < count; i++) {
        BSP_PUSH(arena, level->vertices, corners[i]);
        BSP_PUSH(arena, level->lines,
                 (bsp_doom_line){{i, bsp_ring_next(i, count)}, .sides = {0, BSP_NONE}});
    }
    const bsp_build_options options = bsp_build_defaults();
    return bsp_doom_partition(arena, level, &options, true);
}

static void assert_caught(bsp_arena *arena, const bsp_doom_tree *tree, const char *fault)
{
    bsp_error err;
    assert_int_equal(bsp_doom_prove(arena, tree, &err), BSP_BAD_INPUT);
    assert_non_null(strstr(err.message, fault));
}

static void a_sound_tree_passes(void **state)
{
    const bsp_doom_tree tree = build_room(*state);
    bsp_error err;
    assert_int_equal(tree.nodes.count, 1);
    assert_int_equal(tree.segs.count, 7);
    assert_int_equal(bsp_doom_prove(*state, &tree, &err), BSP_OK);
}

static void a_concave_subsector_is_caught(void **state)
{
    const bsp_doom_tree tree = build_room(*state);
    tree.subsectors.items[0].count = tree.segs.count;
    assert_caught(*state, &tree, "subsector 0 is not convex");
}

static void a_lost_seg_is_caught(void **state)
{
    bsp_doom_tree tree = build_room(*state);
    tree.segs.count--;
    BSP_LAST(tree.subsectors).count--;
    assert_caught(*state, &tree, "is not covered");
}

static void a_repeated_seg_is_caught(void **state)
{
    bsp_doom_tree tree = build_room(*state);
    const bsp_seg last = BSP_LAST(tree.segs);
    BSP_PUSH(*state, tree.segs, last);
    BSP_LAST(tree.subsectors).count++;
    assert_caught(*state, &tree, "1 segs too many");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(a_sound_tree_passes),
        UNIT_TEST(a_concave_subsector_is_caught),
        UNIT_TEST(a_lost_seg_is_caught),
        UNIT_TEST(a_repeated_seg_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
