/* Plants faults in a level's sectors, contents, fill and portals, and sees each one named. */
#include "tests/unit/planted.h"

#include <string.h>

#include "dynamic/build.h"

static void sectors_that_are_not_convex(void **state)
{
    bsp_level level = planted_sector_room(state);
    bsp_leaf *leaf = planted_busiest_leaf(&level);
    bsp_wall *walls = &level.walls.items[leaf->walls.first];
    walls[leaf->walls.count - 1].plane ^= 1;
    const bsp_finding fault = planted_expect(&level, BSP_CHECK_SECTORS, "lies behind wall");
    const char *const named =
        bsp_alloc_printf(*state, "in sector %td, wall ", leaf - level.leaves.items);
    assert_non_null(strstr(fault.message, named));
    assert_non_null(strstr(fault.message, bsp_alloc_printf(*state, "(line %u)", fault.place.line)));
    assert_true(fault.located);

    for (uint32_t i = 0; i + 1 < leaf->walls.count; i++)
        walls[i].plane ^= 1;
    planted_expect(&level, BSP_CHECK_SECTORS, "no wall that faces");
    walls[1].plane = walls[0].plane ^ 1;
    planted_expect(&level, BSP_CHECK_SECTORS, "lies in the plane of");
    planted_expect(&level, BSP_CHECK_SECTORS, "leave no room");

    level = planted_solid_room(state);
    BSP_PUSH(level.scene.arena, level.walls, (bsp_wall){level.nodes.items[0].plane, 0});
    level.leaves.items[0].walls = (bsp_range){0, 1};
    planted_expect(&level, BSP_CHECK_SECTORS, "solid tree has walls");
}

/* A bare room is one sector, so that its walls meet behind it. */
static void walls_that_disagree(void **state)
{
    sketch map = sketch_start(*state);
    sketch_write(&map, "{\n\"classname\" \"worldspawn\"\n");
    sketch_room(&map, sketch_box(0, 0, 0, 64, 64, 64), 16, "wall");
    sketch_write(&map, "}\n");
    sketch_point_entity(&map, "light", bsp_vec3_of(8, 8, 8));
    const bsp_level level = sketch_build(&map, "bare.map", BSP_TREE_SECTOR, BSP_SPLITTER_AUTO);
    level.walls.items[planted_busiest_leaf(&level)->walls.first].behind = BSP_CONTENTS_SKY;
    planted_expect(&level, BSP_CHECK_SECTORS, "also behind wall");
    planted_expect(&level, BSP_CHECK_CONTENTS, "has sky behind it");
}

static void each_leaf_with_wrong_contents(void **state)
{
    const bsp_level levels[] = {planted_solid_room(state), planted_sector_room(state),
                                planted_cracked_room(state), planted_mesh_room(state)};
    for (const bsp_level *level = levels; level < levels + BSP_COUNT_OF(levels); level++) {
        for (uint32_t i = 0; i < level->leaves.count; i++) {
            const uint32_t right = level->leaves.items[i].contents;
            level->leaves.items[i].contents =
                right == BSP_CONTENTS_SOLID ? BSP_CONTENTS_EMPTY : BSP_CONTENTS_SOLID;
            planted_expect(level, BSP_CHECK_CONTENTS, bsp_alloc_printf(*state, " %u is ", i));
            level->leaves.items[i].contents = right;
        }
    }
}

/* Only the last stage of the proof of contents reaches these. */
static void leaves_that_no_surface_touches(void **state)
{
    sketch map = sketch_start(*state);
    sketch_write(&map, "{\n\"classname\" \"worldspawn\"\n");
    sketch_brush(&map, sketch_box(0, 0, 0, 8, 8, 8), NULL, "hint");
    sketch_write(&map, "}\n");
    const bsp_level level = sketch_build(&map, "hint.map", BSP_TREE_SOLID, BSP_SPLITTER_AUTO);
    assert_true(level.leaves.count > 1);
    for (uint32_t i = 0; i < level.leaves.count; i++) {
        level.leaves.items[i].contents = level.clusters.items[i].contents = BSP_CONTENTS_WATER;
        planted_expect(&level, BSP_CHECK_CONTENTS, "is water, but the scene is empty");
        planted_expect(&level, BSP_CHECK_CLUSTERS, "is water, but the structure is empty");
        level.leaves.items[i].contents = level.clusters.items[i].contents = BSP_CONTENTS_EMPTY;
    }
}

static void wrong_fill(void **state)
{
    bsp_level level = planted_solid_room(state);
    planted_busiest_leaf(&level)->flags = BSP_LEAF_FILLED;
    planted_expect(&level, BSP_CHECK_FILL, "should not be flagged");
    for (uint32_t i = 0; i < level.leaves.count; i++)
        level.leaves.items[i].flags = 0;
    planted_expect(&level, BSP_CHECK_FILL, "should be flagged");

    level = planted_solid_room(state);
    level.seeds.items[0].at.v[2] = (int32_t)(-64 / level.scene.precision.step);
    assert_int_equal(planted_expect(&level, BSP_CHECK_FILL, "lies in no cluster").place.line,
                     level.scene.entities.items[level.seeds.items[0].entity].line);
    level.seeds.count = 0;
    planted_expect(&level, BSP_CHECK_FILL, "from no seed");
    BSP_LAST(level.scene.entities).origin.z = -64;
    planted_expect(&level, BSP_CHECK_FILL, "was filled over");
    level.models.items[0].flags = BSP_MODEL_SEALED;
    planted_expect(&level, BSP_CHECK_FILL, "neither filled nor closed");
    planted_expect(&level, BSP_CHECK_CLUSTERS, "no cluster holds it");
}

static void leak_called_sealed(void **state)
{
    const bsp_level level = planted_room(*state, BSP_TREE_SOLID, 8);
    assert_int_equal(planted_verdict(&level, 1).total, 0);
    level.models.items[0].flags = BSP_MODEL_SEALED | BSP_MODEL_FILLED;
    for (uint32_t i = 0; i < level.models.items[0].leaves.count; i++)
        if (level.leaves.items[i].contents == BSP_CONTENTS_SOLID &&
            level.leaves.items[i].cluster == BSP_NONE)
            level.leaves.items[i].flags = BSP_LEAF_FILLED;
    planted_expect(&level, BSP_CHECK_FILL, "is not sealed");
    planted_expect(&level, BSP_CHECK_FILL, "reaches the outside");
}

static void wrong_plugs(void **state)
{
    bsp_level level = planted_cracked_room(state);
    level.scene.precision.crack = 0.12;
    planted_expect(&level, BSP_CHECK_FILL, "is 0.125 wide");

    level = planted_cracked_room(state);
    level.plugs.count = 0;
    planted_expect(&level, BSP_CHECK_FILL, "opening 0.125 wide, with no surface or plug");
    planted_expect(&level, BSP_CHECK_SURFACE, "outside the plugs");
}

static void wrong_clusters(void **state)
{
    bsp_level level = planted_solid_room(state);
    bsp_leaf *const leaf = planted_busiest_leaf(&level);
    leaf->cluster = (leaf->cluster + 1) % level.clusters.count;
    planted_expect(&level, BSP_CHECK_CLUSTERS, "but is in cluster");

    level = planted_solid_room(state);
    level.clusters.items[0].contents = BSP_CONTENTS_LAVA;
    planted_expect(&level, BSP_CHECK_CLUSTERS, "cluster 0 is lava");
    level.clusters.items[0].contents = BSP_CONTENTS_SKY;
    planted_expect(&level, BSP_CHECK_CLUSTERS, "cluster 0 is not open");
    level.clusters.items[1].root = level.models.items[0].root;
    planted_expect(&level, BSP_CHECK_CLUSTERS, "cluster 1 does not follow");
}

static void each_portal_shut_or_resized(void **state)
{
    bsp_level levels[] = {planted_solid_room(state), planted_sector_room(state),
                          planted_mesh_room(state)};
    for (const bsp_level *level = levels; level < levels + BSP_COUNT_OF(levels); level++) {
        for (uint32_t i = 0; i < 2 * level->portals.count; i++) {
            bsp_portal *const portal = &level->portals.items[i / 2];
            const uint32_t way = i % 2 ? BSP_PORTAL_OPEN_FROM_BACK : BSP_PORTAL_OPEN_FROM_FRONT;
            if (!(portal->flags & way))
                continue;
            portal->flags ^= way;
            planted_expect(level, BSP_CHECK_PORTALS,
                           bsp_alloc_printf(*state, "from cluster %u to cluster %u ",
                                            portal->clusters[i % 2], portal->clusters[1 - i % 2]));
            portal->flags ^= way;
        }
    }

    bsp_level *const level = &levels[0];
    const double step = level->scene.precision.step;
    planted_widen(level, &level->portals.items[0].ring, -step);
    planted_expect(level, BSP_CHECK_PORTALS, "no portal leads");
    planted_widen(level, &level->portals.items[0].ring, 2 * step);
    planted_expect(level, BSP_CHECK_PORTALS, "portal 0 reaches beyond");
}

/* A room of screens, parted by a sheet that blocks both ways, with a viewpoint on one side. */
static bsp_level parted_room(void **state, uint32_t viewpoint_count)
{
    const bsp_vec3 sheet[] = {bsp_vec3_of(4, 0, 0), bsp_vec3_of(4, 8, 0), bsp_vec3_of(4, 8, 8),
                              bsp_vec3_of(4, 0, 8)};
    sketch mesh = sketch_start(*state);
    sketch_polygon(&mesh, sheet, BSP_COUNT_OF(sheet));
    sketch_shell(&mesh, sketch_box(0, 0, 0, 8, 8, 8), true);
    const bsp_scene scene = sketch_import(&mesh, "room.obj");
    scene.surfaces.items[0].flags |= BSP_SURFACE_OCCLUDES_BEHIND;
    for (uint32_t i = 1; i < scene.surfaces.count; i++)
        scene.surfaces.items[i].flags |= BSP_SURFACE_DETAIL | BSP_SURFACE_SCREEN;

    const bsp_vec3 viewpoint = bsp_vec3_of(6, 4, 4);
    bsp_build_options options = bsp_build_defaults();
    options.viewpoints = &viewpoint;
    options.viewpoint_count = viewpoint_count;
    bsp_level level;
    bsp_error err;
    assert_int_equal(bsp_build(&scene, &options, &level, &err), BSP_OK);
    assert_true(sketch_verifies(*state, &level));
    return level;
}

static void strip_flag(const bsp_level *level, uint32_t flag)
{
    for (uint32_t i = 0; i < level->scene.surfaces.count; i++)
        level->scene.surfaces.items[i].flags &= ~flag;
    for (uint32_t i = 0; i < level->faces.count; i++)
        level->faces.items[i].flags &= ~flag;
}

static void sight_blocked_without_leave(void **state)
{
    const uint32_t flags[] = {BSP_SURFACE_OCCLUDES_BEHIND, BSP_SURFACE_SCREEN};
    for (size_t i = 0; i < BSP_COUNT_OF(flags); i++) {
        const bsp_level level = parted_room(state, 0);
        strip_flag(&level, flags[i]);
        planted_expect(&level, BSP_CHECK_PORTALS, "no portal leads");
    }
}

static void reachable_space_filled(void **state)
{
    bsp_level level = parted_room(state, 1);
    level.seeds.items[0].at.v[0] /= 3;
    planted_expect(&level, BSP_CHECK_FILL, "viewpoint 0 lies in no cluster");
    level = parted_room(state, 1);
    strip_flag(&level, BSP_SURFACE_OCCLUDES);
    planted_expect(&level, BSP_CHECK_FILL, "with no surface or plug there");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(sectors_that_are_not_convex),
        UNIT_TEST(walls_that_disagree),
        UNIT_TEST(each_leaf_with_wrong_contents),
        UNIT_TEST(leaves_that_no_surface_touches),
        UNIT_TEST(wrong_fill),
        UNIT_TEST(leak_called_sealed),
        UNIT_TEST(wrong_plugs),
        UNIT_TEST(wrong_clusters),
        UNIT_TEST(each_portal_shut_or_resized),
        UNIT_TEST(sight_blocked_without_leave),
        UNIT_TEST(reachable_space_filled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
