/* Plants faults in a level's scene, vertices and faces, and sees each one named. */
#include "tests/unit/planted.h"

#include <string.h>

static bsp_face *face_of(const bsp_level *level, const char *material)
{
    for (bsp_face *face = level->faces.items; face < level->faces.items + level->faces.count;
         face++)
        if (strcmp(bsp_scene_material_name(&level->scene,
                                           level->scene.surfaces.items[face->surface].material),
                   material) == 0)
            return face;
    fail_msg("no face of %s", material);
    return level->faces.items;
}

static void unspoilt_levels_pass(void **state)
{
    const bsp_level levels[] = {planted_solid_room(state), planted_sector_room(state),
                                planted_cracked_room(state), planted_mesh_room(state)};
    for (size_t i = 0; i < BSP_COUNT_OF(levels); i++)
        assert_int_equal(planted_verdict(&levels[i], 2).total, 0);
}

static void planes_away_from_points(void **state)
{
    bsp_level level = planted_solid_room(state);
    const bsp_surface *const side = &level.scene.surfaces.items[0];
    bsp_vec3 *const points = &level.scene.points.items[side->points.first];
    for (int i = 0; i < 3; i++)
        points[i].x += 0.09;
    assert_int_equal(planted_verdict(&level, 1).total, 0);
    for (int i = 0; i < 3; i++)
        points[i].x += 0.02;
    assert_int_equal(planted_expect(&level, BSP_CHECK_SCENE, "brush 0: a side strays").place.line,
                     side->line);
    points[0] = points[1];
    planted_expect(&level, BSP_CHECK_SCENE, "does not face");

    level = planted_mesh_room(state);
    level.scene.points.items[0].x += 2 * level.scene.precision.step;
    planted_expect(&level, BSP_CHECK_SCENE, "from its point");
    level.scene.edges.items[0] ^= 1;
    planted_expect(&level, BSP_CHECK_SCENE, "no convex shape");
}

static void shell_with_a_hole(void **state)
{
    const bsp_level level = planted_mesh_room(state);
    level.scene.surfaces.items[0].flags &= ~(uint32_t)BSP_SURFACE_CLOSED;
    planted_expect(&level, BSP_CHECK_SCENE, "leave an edge open");
}

static void misplaced_vertices(void **state)
{
    const bsp_level level = planted_solid_room(state);
    level.vertices.items[0].at.x += 1e-6;
    planted_expect(&level, BSP_CHECK_VERTICES, "vertex 0 lies");
    level.vertices.items[0].exact.planes[0] = level.vertices.items[0].exact.planes[1];
    planted_expect(&level, BSP_CHECK_VERTICES, "no point");
}

static void faces_unlike_their_fragments(void **state)
{
    bsp_level level = planted_solid_room(state);
    face_of(&level, "door")->flags ^= BSP_SURFACE_DRAWN;
    planted_expect(&level, BSP_CHECK_FACES, "differs from a fragment");

    level = planted_solid_room(state);
    face_of(&level, "door")->surface++;
    planted_expect(&level, BSP_CHECK_FACES, "does not name");

    level = planted_solid_room(state);
    face_of(&level, "door")->plane ^= 1;
    planted_expect(&level, BSP_CHECK_FACES, "another plane");

    level = planted_solid_room(state);
    uint32_t *const corners = &level.face_corners.items[face_of(&level, "door")->corners.first];
    const uint32_t second = corners[1];
    corners[1] = corners[3];
    corners[3] = second;
    planted_expect(&level, BSP_CHECK_FACES, "counter-clockwise");

    level = planted_solid_room(state);
    level.edges.items[level.fragments.items[0].ring.edges.first] ^= 1;
    planted_expect(&level, BSP_CHECK_FACES, "fragment 0 enclose no");
}

/* Gives a face of the door a second fragment like its first, and returns that. */
static bsp_fragment *repeat_fragment(bsp_level *level)
{
    bsp_arena *const arena = level->scene.arena;
    bsp_face *const face = &BSP_LAST(level->faces);
    assert_int_equal(bsp_range_end(face->fragments), level->fragments.count);
    bsp_fragment copy = BSP_LAST(level->fragments);
    copy.ring = bsp_level_add_ring(level, bsp_ring_polygon(arena, level, &copy.ring));
    BSP_PUSH(arena, level->fragments, copy);
    face->fragments.count++;
    return &BSP_LAST(level->fragments);
}

static void faces_that_are_not_the_union(void **state)
{
    bsp_level level = planted_solid_room(state);
    planted_widen(&level, &repeat_fragment(&level)->ring, 1);
    planted_expect(&level, BSP_CHECK_FACES, "leaves out part");
    planted_expect(&level, BSP_CHECK_SURFACE, "outside its surface");
    BSP_LAST(level.faces).fragments.count--;
    planted_expect(&level, BSP_CHECK_FACES, "belongs to 0 faces");

    /* Two strips along opposite edges, with a gap between them. */
    level = planted_solid_room(state);
    bsp_fragment *const second = repeat_fragment(&level);
    const bsp_polygon *const whole = bsp_ring_polygon(*state, &level, &second->ring);
    for (int i = 0; i < 2; i++) {
        bsp_ring *const ring = &second[-i].ring;
        uint32_t *const edges = &level.edges.items[ring->edges.first];
        for (uint32_t j = 0; j < 4; j++)
            edges[j] = whole->corners[(j + 2 * (uint32_t)i) % 4].edge;
        planted_widen(
            &level, ring,
            1 - bsp_vec3_length(bsp_scene_to_units(
                    &level.scene, bsp_vec3_sub(whole->corners[2].at, whole->corners[1].at))));
    }
    planted_expect(&level, BSP_CHECK_FACES, "covers more");
}

static void surface_covered_twice(void **state)
{
    bsp_level level = planted_solid_room(state);
    repeat_fragment(&level);
    planted_expect(&level, BSP_CHECK_SURFACE, "more than once");
}

static void sliver_of_surface_lost(void **state)
{
    bsp_level level = planted_solid_room(state);
    const bsp_face *const face = face_of(&level, "door");
    planted_widen(&level, &level.fragments.items[face->fragments.first].ring,
                  -level.scene.precision.step);
    assert_int_equal(
        planted_expect(&level, BSP_CHECK_SURFACE, "visible, but has no face").place.line,
        level.scene.surfaces.items[face->surface].line);
}

static void hidden_surface_kept(void **state)
{
    bsp_level level = planted_solid_room(state);
    level.scene.surfaces.items[face_of(&level, "*water")->surface].flags &=
        ~(uint32_t)BSP_SURFACE_TWO_SIDED;
    planted_expect(&level, BSP_CHECK_SURFACE, "the back of a surface");

    /* The door, moved into the world, hides some floor; the block, made a fence, seals nothing. */
    level = planted_solid_room(state);
    const uint32_t block = level.scene.surfaces.items[face_of(&level, "block")->surface].brush;
    level.scene.objects.items[BSP_LAST(level.scene.brushes).object].model = 0;
    planted_expect(&level, BSP_CHECK_SURFACE, "though it is hidden");
    level.scene.brushes.items[block].type = BSP_BRUSH_TYPE_FENCE;
    planted_expect(&level, BSP_CHECK_FILL, "no surface or plug");
}

/* Every corner that a face has only because it lies on an edge. */
static void each_junction_left_open(void **state)
{
    const bsp_level level = planted_solid_room(state);
    uint32_t planted = 0;
    for (bsp_face *face = level.faces.items; face < level.faces.items + level.faces.count; face++) {
        const bsp_vec3 last = bsp_face_point(&level, face, face->corners.count - 1);
        const bsp_vec3 back =
            bsp_vec3_sub(bsp_face_point(&level, face, face->corners.count - 2), last);
        const bsp_vec3 on = bsp_vec3_sub(bsp_face_point(&level, face, 0), last);
        if (bsp_vec3_length(bsp_vec3_cross(back, on)) > 0)
            continue;
        face->corners.count--;
        const bsp_finding fault =
            planted_expect(&level, BSP_CHECK_JUNCTIONS, "not one of its corners");
        assert_true(bsp_vec3_length(bsp_vec3_sub(fault.at, last)) == 0);
        face->corners.count++;
        planted++;
    }
    assert_int_not_equal(planted, 0);
}

static void faces_out_of_their_nodes(void **state)
{
    bsp_level level = planted_solid_room(state);
    bsp_node *door = &level.nodes.items[level.models.items[1].root];
    const uint32_t with = door->face_counts[0];
    door->face_counts[0] = door->face_counts[1];
    door->face_counts[1] = with;
    planted_expect(&level, BSP_CHECK_CELLS, "does not lie in the plane of node");

    level = planted_solid_room(state);
    door = &level.nodes.items[level.models.items[1].root];
    const bsp_plane plane = bsp_level_planes(&level)[bsp_plane_index(door->plane)];
    const bsp_box box = bsp_box_of_bounds(&level.models.items[1].bounds);
    door->plane = planted_axial_plane(&level, plane.axis, box.min.v[plane.axis] + 1);
    planted_expect(&level, BSP_CHECK_CELLS, "out of the cell of node");
}

static void faces_in_the_wrong_sector(void **state)
{
    const bsp_level level = planted_sector_room(state);
    uint32_t *const listed = level.leaf_faces.items;
    const uint32_t last = bsp_range_end(level.models.items[0].faces) - 1;
    const uint32_t first_face = listed[0];
    listed[0] = listed[last];
    planted_expect(&level, BSP_CHECK_LEAF_FACES, "held by 2 sectors");
    planted_expect(&level, BSP_CHECK_LEAF_FACES, "held by 0 sectors");
    listed[last] = first_face;
    planted_expect(&level, BSP_CHECK_CELLS, "out of the cell of sector");
}

static void wrong_lists_of_faces(void **state)
{
    const bsp_level level = planted_solid_room(state);
    const bsp_range list = planted_busiest_leaf(&level)->faces;
    level.leaf_faces.items[list.first] = level.leaf_faces.items[list.first + 1];
    planted_expect(&level, BSP_CHECK_LEAF_FACES, "does not list it");
    planted_expect(&level, BSP_CHECK_LEAF_FACES, "needlessly");
}

static void bounds_too_small(void **state)
{
    bsp_level level = planted_solid_room(state);
    level.models.items[1].bounds.max[2] -= 1;
    planted_expect(&level, BSP_CHECK_BOUNDS, "bounds of model 1");
    for (int side = 0; side < 2; side++)
        level.node_bounds.items[0].children[side].min[0] += 1;
    planted_expect(&level, BSP_CHECK_BOUNDS, "of node 0");
    level.models.items[1].frame.walls[2][1] = planted_axial_plane(&level, 2, 96);
    planted_expect(&level, BSP_CHECK_BOUNDS, "frame of model 1");
}

static void floods_are_counted_alike_on_any_threads(void **state)
{
    const bsp_level level = planted_solid_room(state);
    for (uint32_t i = 0; i < level.vertices.count; i++)
        level.vertices.items[i].at.z += 1e-3;
    level.portals.items[0].flags = 0;
    const bsp_verdict alone = planted_verdict(&level, 1);
    const bsp_verdict shared = planted_verdict(&level, 7);
    assert_int_equal(alone.counts[BSP_CHECK_VERTICES], level.vertices.count);
    assert_memory_equal(alone.counts, shared.counts, sizeof alone.counts);
    assert_int_equal(alone.faults.count, shared.faults.count);

    uint32_t described = 0;
    for (uint32_t i = 0; i < alone.faults.count; i++) {
        assert_string_equal(alone.faults.items[i].message, shared.faults.items[i].message);
        described += alone.faults.items[i].check == BSP_CHECK_VERTICES;
    }
    assert_int_equal(described, BSP_MOST_FINDINGS_DESCRIBED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT_TEST(unspoilt_levels_pass),
        UNIT_TEST(planes_away_from_points),
        UNIT_TEST(shell_with_a_hole),
        UNIT_TEST(misplaced_vertices),
        UNIT_TEST(faces_unlike_their_fragments),
        UNIT_TEST(faces_that_are_not_the_union),
        UNIT_TEST(surface_covered_twice),
        UNIT_TEST(sliver_of_surface_lost),
        UNIT_TEST(hidden_surface_kept),
        UNIT_TEST(each_junction_left_open),
        UNIT_TEST(faces_out_of_their_nodes),
        UNIT_TEST(faces_in_the_wrong_sector),
        UNIT_TEST(wrong_lists_of_faces),
        UNIT_TEST(bounds_too_small),
        UNIT_TEST(floods_are_counted_alike_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
