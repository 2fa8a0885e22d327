/* Each test spoils a right level, stores it behind valid checksums, and sees the fault named. */
#include "tests/unit/sketch.h"

#include <string.h>

#include "common/level/walk.h"
#include "dynamic/build.h"

/* A room with a sky, a pool, a ramp, a block that makes T-junctions, detail, and a door. With a
 * crack, the room is sealed by plugs. */
static bsp_level build_room(bsp_arena *arena, bsp_tree_kind tree, double crack)
{
    const bsp_vec3 slope[3] = {bsp_vec3_of(16, 16, 0), bsp_vec3_of(64, 48, 40),
                               bsp_vec3_of(64, 16, 40)};
    sketch map = sketch_start(arena);
    sketch_write(&map, "{\n\"classname\" \"worldspawn\"\n");
    sketch_brush(&map, sketch_box(-16, -16, -16, 272, 272, 0), NULL, "floor");
    sketch_brush(&map, sketch_box(-16, -16, 128, 272, 272, 144), NULL, "sky1");
    sketch_brush(&map, sketch_box(-16, 0, 0, 0, 256, 128), NULL, "wall");
    sketch_brush(&map, sketch_box(256, 0, 0, 272, 256, 128), NULL, "wall");
    sketch_brush(&map, sketch_box(-16, -16, 0, 272, 0, 128), NULL, "wall");
    sketch_brush(&map, sketch_box(-16, 256, 0, 128, 272, 128), NULL, "wall");
    sketch_brush(&map, sketch_box(128 + crack, 256, 0, 272, 272, 128), NULL, "wall");
    sketch_brush(&map, sketch_box(16, 16, 0, 64, 48, 40), slope, "ramp");
    sketch_brush(&map, sketch_box(96, 96, 0, 160, 160, 64), NULL, "block");
    sketch_brush(&map, sketch_box(192, 0, 0, 256, 256, 16), NULL, "*water");
    sketch_write(&map, "}\n{\n\"classname\" \"func_detail\"\n");
    sketch_brush(&map, sketch_box(16, 200, 0, 32, 216, 128), NULL, "post");
    sketch_write(&map, "}\n{\n\"classname\" \"func_door\"\n");
    sketch_brush(&map, sketch_box(64, 180, 0, 72, 240, 96), NULL, "door");
    sketch_write(&map, "}\n");
    sketch_point_entity(&map, "info_player_start", bsp_vec3_of(40, 120, 24));
    return sketch_build(&map, "room.map", tree, BSP_SPLITTER_AUTO);
}

static bsp_level solid_room(void **state)
{
    return build_room(*state, BSP_TREE_SOLID, 0);
}

static bsp_level sector_room(void **state)
{
    return build_room(*state, BSP_TREE_SECTOR, 0);
}

static bsp_level cracked_room(void **state)
{
    const bsp_level level = build_room(*state, BSP_TREE_SOLID, 0.125);
    assert_int_not_equal(level.plugs.count, 0);
    return level;
}

/* A closed room, with a closed block and a sheet in it. */
static bsp_level mesh_room(void **state)
{
    const bsp_vec3 sheet[] = {bsp_vec3_of(1, 1, 1), bsp_vec3_of(3, 1, 1), bsp_vec3_of(3, 3, 2)};
    sketch mesh = sketch_start(*state);
    sketch_shell(&mesh, sketch_box(0, 0, 0, 8, 8, 8), true);
    sketch_shell(&mesh, sketch_box(4, 4, 4, 6, 6, 6), false);
    sketch_polygon(&mesh, sheet, BSP_COUNT_OF(sheet));
    return sketch_build(&mesh, "room.obj", BSP_TREE_SOLID, BSP_SPLITTER_AUTO);
}

static bsp_verdict verdict_on_file(const bsp_level *level, uint32_t workers)
{
    bsp_arena *const arena = level->scene.arena;
    const bsp_buffer file = sketch_encode(arena, level);
    const bsp_level stored = sketch_decode(arena, bsp_buffer_bytes(&file));
    return bsp_verify(arena, &stored, workers);
}

static bsp_finding expect(const bsp_level *level, bsp_check check, const char *words)
{
    const bsp_verdict verdict = verdict_on_file(level, 1);
    for (uint32_t i = 0; i < verdict.faults.count; i++)
        if (verdict.faults.items[i].check == check &&
            strstr(verdict.faults.items[i].message, words))
            return verdict.faults.items[i];
    sketch_verifies(level->scene.arena, level);
    fail_msg("no fault of check %s says '%s'", bsp_check_name(check), words);
    return (bsp_finding){0};
}

static bsp_plane_ref axial_plane(bsp_level *level, int axis, double units)
{
    bsp_equation equation = {.distance = (int64_t)(units / level->scene.precision.step)};
    equation.normal[axis] = 1;
    return bsp_plane_add(level->scene.arena, &level->scene.planes, equation);
}

/* Moves one edge of an axial ring outward. */
static void widen(bsp_level *level, const bsp_ring *ring, double units)
{
    bsp_plane_ref *const edge = &level->edges.items[ring->edges.first];
    const bsp_plane plane = bsp_level_planes(level)[bsp_plane_index(*edge)];
    assert_true(plane.axial);
    const bool flipped = bsp_plane_is_flipped(*edge);
    const double at = plane.offset * level->scene.precision.step + (flipped ? -units : units);
    *edge = axial_plane(level, plane.axis, at) ^ flipped;
}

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

static bsp_leaf *leaf_with_most_faces(const bsp_level *level)
{
    bsp_leaf *best = level->leaves.items;
    for (uint32_t i = 0; i < level->models.items[0].leaves.count; i++)
        if (level->leaves.items[i].faces.count > best->faces.count)
            best = &level->leaves.items[i];
    return best;
}

static void unspoilt_levels_pass(void **state)
{
    const bsp_level levels[] = {solid_room(state), sector_room(state), cracked_room(state),
                                mesh_room(state)};
    for (size_t i = 0; i < BSP_COUNT_OF(levels); i++)
        assert_int_equal(verdict_on_file(&levels[i], 2).total, 0);
}

static void planes_away_from_points(void **state)
{
    bsp_level level = solid_room(state);
    const bsp_surface *const side = &level.scene.surfaces.items[0];
    bsp_vec3 *const points = &level.scene.points.items[side->points.first];
    for (int i = 0; i < 3; i++)
        points[i].x += 0.09;
    assert_int_equal(verdict_on_file(&level, 1).total, 0);
    for (int i = 0; i < 3; i++)
        points[i].x += 0.02;
    assert_int_equal(expect(&level, BSP_CHECK_SCENE, "brush 0: a side strays").place.line,
                     side->line);
    points[0] = points[1];
    expect(&level, BSP_CHECK_SCENE, "does not face");

    level = mesh_room(state);
    level.scene.points.items[0].x += 2 * level.scene.precision.step;
    expect(&level, BSP_CHECK_SCENE, "from its point");
    level.scene.edges.items[0] ^= 1;
    expect(&level, BSP_CHECK_SCENE, "no convex shape");
}

static void shell_with_a_hole(void **state)
{
    const bsp_level level = mesh_room(state);
    level.scene.surfaces.items[0].flags &= ~(uint32_t)BSP_SURFACE_CLOSED;
    expect(&level, BSP_CHECK_SCENE, "leave an edge open");
}

static void misplaced_vertices(void **state)
{
    const bsp_level level = solid_room(state);
    level.vertices.items[0].at.x += 1e-6;
    expect(&level, BSP_CHECK_VERTICES, "vertex 0 lies");
    level.vertices.items[0].exact.planes[0] = level.vertices.items[0].exact.planes[1];
    expect(&level, BSP_CHECK_VERTICES, "no point");
}

static void faces_unlike_their_fragments(void **state)
{
    bsp_level level = solid_room(state);
    face_of(&level, "door")->flags ^= BSP_SURFACE_DRAWN;
    expect(&level, BSP_CHECK_FACES, "differs from a fragment");

    level = solid_room(state);
    face_of(&level, "door")->surface++;
    expect(&level, BSP_CHECK_FACES, "does not name");

    level = solid_room(state);
    face_of(&level, "door")->plane ^= 1;
    expect(&level, BSP_CHECK_FACES, "another plane");

    level = solid_room(state);
    uint32_t *const corners = &level.face_corners.items[face_of(&level, "door")->corners.first];
    const uint32_t second = corners[1];
    corners[1] = corners[3];
    corners[3] = second;
    expect(&level, BSP_CHECK_FACES, "counter-clockwise");

    level = solid_room(state);
    level.edges.items[level.fragments.items[0].ring.edges.first] ^= 1;
    expect(&level, BSP_CHECK_FACES, "fragment 0 enclose no");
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
    bsp_level level = solid_room(state);
    widen(&level, &repeat_fragment(&level)->ring, 1);
    expect(&level, BSP_CHECK_FACES, "leaves out part");
    expect(&level, BSP_CHECK_SURFACE, "outside its surface");
    BSP_LAST(level.faces).fragments.count--;
    expect(&level, BSP_CHECK_FACES, "belongs to 0 faces");

    /* Two strips along opposite edges, with a gap between them. */
    level = solid_room(state);
    bsp_fragment *const second = repeat_fragment(&level);
    const bsp_polygon *const whole = bsp_ring_polygon(*state, &level, &second->ring);
    for (int i = 0; i < 2; i++) {
        bsp_ring *const ring = &second[-i].ring;
        uint32_t *const edges = &level.edges.items[ring->edges.first];
        for (uint32_t j = 0; j < 4; j++)
            edges[j] = whole->corners[(j + 2 * (uint32_t)i) % 4].edge;
        widen(&level, ring,
              1 - bsp_vec3_length(bsp_scene_to_units(
                      &level.scene, bsp_vec3_sub(whole->corners[2].at, whole->corners[1].at))));
    }
    expect(&level, BSP_CHECK_FACES, "covers more");
}

static void surface_covered_twice(void **state)
{
    bsp_level level = solid_room(state);
    repeat_fragment(&level);
    expect(&level, BSP_CHECK_SURFACE, "more than once");
}

static void sliver_of_surface_lost(void **state)
{
    bsp_level level = solid_room(state);
    const bsp_face *const face = face_of(&level, "door");
    widen(&level, &level.fragments.items[face->fragments.first].ring, -level.scene.precision.step);
    assert_int_equal(expect(&level, BSP_CHECK_SURFACE, "visible, but has no face").place.line,
                     level.scene.surfaces.items[face->surface].line);
}

static void hidden_surface_kept(void **state)
{
    bsp_level level = solid_room(state);
    level.scene.surfaces.items[face_of(&level, "*water")->surface].flags &=
        ~(uint32_t)BSP_SURFACE_TWO_SIDED;
    expect(&level, BSP_CHECK_SURFACE, "the back of a surface");

    /* The door, moved into the world, hides some floor; the block, made a fence, seals nothing. */
    level = solid_room(state);
    const uint32_t block = level.scene.surfaces.items[face_of(&level, "block")->surface].brush;
    level.scene.objects.items[BSP_LAST(level.scene.brushes).object].model = 0;
    expect(&level, BSP_CHECK_SURFACE, "though it is hidden");
    level.scene.brushes.items[block].type = BSP_BRUSH_TYPE_FENCE;
    expect(&level, BSP_CHECK_FILL, "no surface or plug");
}

/* Every corner that a face has only because it lies on an edge. */
static void each_junction_left_open(void **state)
{
    const bsp_level level = solid_room(state);
    uint32_t planted = 0;
    for (bsp_face *face = level.faces.items; face < level.faces.items + level.faces.count; face++) {
        const bsp_vec3 last = bsp_face_point(&level, face, face->corners.count - 1);
        const bsp_vec3 back =
            bsp_vec3_sub(bsp_face_point(&level, face, face->corners.count - 2), last);
        const bsp_vec3 on = bsp_vec3_sub(bsp_face_point(&level, face, 0), last);
        if (bsp_vec3_length(bsp_vec3_cross(back, on)) > 0)
            continue;
        face->corners.count--;
        const bsp_finding fault = expect(&level, BSP_CHECK_JUNCTIONS, "not one of its corners");
        assert_true(bsp_vec3_length(bsp_vec3_sub(fault.at, last)) == 0);
        face->corners.count++;
        planted++;
    }
    assert_int_not_equal(planted, 0);
}

static void faces_out_of_their_nodes(void **state)
{
    bsp_level level = solid_room(state);
    bsp_node *door = &level.nodes.items[level.models.items[1].root];
    const uint32_t with = door->face_counts[0];
    door->face_counts[0] = door->face_counts[1];
    door->face_counts[1] = with;
    expect(&level, BSP_CHECK_CELLS, "does not lie in the plane of node");

    level = solid_room(state);
    door = &level.nodes.items[level.models.items[1].root];
    const bsp_plane plane = bsp_level_planes(&level)[bsp_plane_index(door->plane)];
    const bsp_box box = bsp_box_of_bounds(&level.models.items[1].bounds);
    door->plane = axial_plane(&level, plane.axis, box.min.v[plane.axis] + 1);
    expect(&level, BSP_CHECK_CELLS, "out of the cell of node");
}

static void faces_in_the_wrong_sector(void **state)
{
    const bsp_level level = sector_room(state);
    uint32_t *const listed = level.leaf_faces.items;
    const uint32_t last = bsp_range_end(level.models.items[0].faces) - 1;
    const uint32_t first_face = listed[0];
    listed[0] = listed[last];
    expect(&level, BSP_CHECK_LEAF_FACES, "held by 2 sectors");
    expect(&level, BSP_CHECK_LEAF_FACES, "held by 0 sectors");
    listed[last] = first_face;
    expect(&level, BSP_CHECK_CELLS, "out of the cell of sector");
}

static void wrong_lists_of_faces(void **state)
{
    const bsp_level level = solid_room(state);
    const bsp_range list = leaf_with_most_faces(&level)->faces;
    level.leaf_faces.items[list.first] = level.leaf_faces.items[list.first + 1];
    expect(&level, BSP_CHECK_LEAF_FACES, "does not list it");
    expect(&level, BSP_CHECK_LEAF_FACES, "needlessly");
}

static void bounds_too_small(void **state)
{
    bsp_level level = solid_room(state);
    level.models.items[1].bounds.max[2] -= 1;
    expect(&level, BSP_CHECK_BOUNDS, "bounds of model 1");
    for (int side = 0; side < 2; side++)
        level.node_bounds.items[0].children[side].min[0] += 1;
    expect(&level, BSP_CHECK_BOUNDS, "of node 0");
    level.models.items[1].frame.walls[2][1] = axial_plane(&level, 2, 96);
    expect(&level, BSP_CHECK_BOUNDS, "frame of model 1");
}

static void sectors_that_are_not_convex(void **state)
{
    bsp_level level = sector_room(state);
    bsp_leaf *leaf = leaf_with_most_faces(&level);
    bsp_wall *walls = &level.walls.items[leaf->walls.first];
    walls[leaf->walls.count - 1].plane ^= 1;
    const bsp_finding fault = expect(&level, BSP_CHECK_SECTORS, "lies behind wall");
    const char *const named =
        bsp_alloc_printf(*state, "in sector %td, wall ", leaf - level.leaves.items);
    assert_non_null(strstr(fault.message, named));
    assert_non_null(strstr(fault.message, bsp_alloc_printf(*state, "(line %u)", fault.place.line)));
    assert_true(fault.located);

    for (uint32_t i = 0; i + 1 < leaf->walls.count; i++)
        walls[i].plane ^= 1;
    expect(&level, BSP_CHECK_SECTORS, "no wall that faces");
    walls[1].plane = walls[0].plane ^ 1;
    expect(&level, BSP_CHECK_SECTORS, "lies in the plane of");
    expect(&level, BSP_CHECK_SECTORS, "leave no room");

    level = solid_room(state);
    BSP_PUSH(level.scene.arena, level.walls, (bsp_wall){level.nodes.items[0].plane, 0});
    level.leaves.items[0].walls = (bsp_range){0, 1};
    expect(&level, BSP_CHECK_SECTORS, "solid tree has walls");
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
    level.walls.items[leaf_with_most_faces(&level)->walls.first].behind = BSP_CONTENTS_SKY;
    expect(&level, BSP_CHECK_SECTORS, "also behind wall");
    expect(&level, BSP_CHECK_CONTENTS, "has sky behind it");
}

static void each_leaf_with_wrong_contents(void **state)
{
    const bsp_level levels[] = {solid_room(state), sector_room(state), cracked_room(state),
                                mesh_room(state)};
    for (const bsp_level *level = levels; level < levels + BSP_COUNT_OF(levels); level++) {
        for (uint32_t i = 0; i < level->leaves.count; i++) {
            const uint32_t right = level->leaves.items[i].contents;
            level->leaves.items[i].contents =
                right == BSP_CONTENTS_SOLID ? BSP_CONTENTS_EMPTY : BSP_CONTENTS_SOLID;
            expect(level, BSP_CHECK_CONTENTS, bsp_alloc_printf(*state, " %u is ", i));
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
        expect(&level, BSP_CHECK_CONTENTS, "is water, but the scene is empty");
        expect(&level, BSP_CHECK_CLUSTERS, "is water, but the structure is empty");
        level.leaves.items[i].contents = level.clusters.items[i].contents = BSP_CONTENTS_EMPTY;
    }
}

static void wrong_fill(void **state)
{
    bsp_level level = solid_room(state);
    leaf_with_most_faces(&level)->flags = BSP_LEAF_FILLED;
    expect(&level, BSP_CHECK_FILL, "should not be flagged");
    for (uint32_t i = 0; i < level.leaves.count; i++)
        level.leaves.items[i].flags = 0;
    expect(&level, BSP_CHECK_FILL, "should be flagged");

    level = solid_room(state);
    level.seeds.items[0].at.v[2] = (int32_t)(-64 / level.scene.precision.step);
    assert_int_equal(expect(&level, BSP_CHECK_FILL, "lies in no cluster").place.line,
                     level.scene.entities.items[level.seeds.items[0].entity].line);
    level.seeds.count = 0;
    expect(&level, BSP_CHECK_FILL, "from no seed");
    BSP_LAST(level.scene.entities).origin.z = -64;
    expect(&level, BSP_CHECK_FILL, "was filled over");
    level.models.items[0].flags = BSP_MODEL_SEALED;
    expect(&level, BSP_CHECK_FILL, "neither filled nor closed");
    expect(&level, BSP_CHECK_CLUSTERS, "no cluster holds it");
}

static void leak_called_sealed(void **state)
{
    const bsp_level level = build_room(*state, BSP_TREE_SOLID, 8);
    assert_int_equal(verdict_on_file(&level, 1).total, 0);
    level.models.items[0].flags = BSP_MODEL_SEALED | BSP_MODEL_FILLED;
    for (uint32_t i = 0; i < level.models.items[0].leaves.count; i++)
        if (level.leaves.items[i].contents == BSP_CONTENTS_SOLID &&
            level.leaves.items[i].cluster == BSP_NONE)
            level.leaves.items[i].flags = BSP_LEAF_FILLED;
    expect(&level, BSP_CHECK_FILL, "is not sealed");
    expect(&level, BSP_CHECK_FILL, "reaches the outside");
}

static void wrong_plugs(void **state)
{
    bsp_level level = cracked_room(state);
    level.scene.precision.crack = 0.12;
    expect(&level, BSP_CHECK_FILL, "is 0.125 wide");

    level = cracked_room(state);
    level.plugs.count = 0;
    expect(&level, BSP_CHECK_FILL, "opening 0.125 wide, with no surface or plug");
    expect(&level, BSP_CHECK_SURFACE, "outside the plugs");
}

static void wrong_clusters(void **state)
{
    bsp_level level = solid_room(state);
    bsp_leaf *const leaf = leaf_with_most_faces(&level);
    leaf->cluster = (leaf->cluster + 1) % level.clusters.count;
    expect(&level, BSP_CHECK_CLUSTERS, "but is in cluster");

    level = solid_room(state);
    level.clusters.items[0].contents = BSP_CONTENTS_LAVA;
    expect(&level, BSP_CHECK_CLUSTERS, "cluster 0 is lava");
    level.clusters.items[0].contents = BSP_CONTENTS_SKY;
    expect(&level, BSP_CHECK_CLUSTERS, "cluster 0 is not open");
    level.clusters.items[1].root = level.models.items[0].root;
    expect(&level, BSP_CHECK_CLUSTERS, "cluster 1 does not follow");
}

static void each_portal_shut_or_resized(void **state)
{
    bsp_level levels[] = {solid_room(state), sector_room(state), mesh_room(state)};
    for (const bsp_level *level = levels; level < levels + BSP_COUNT_OF(levels); level++) {
        for (uint32_t i = 0; i < 2 * level->portals.count; i++) {
            bsp_portal *const portal = &level->portals.items[i / 2];
            const uint32_t way = i % 2 ? BSP_PORTAL_OPEN_FROM_BACK : BSP_PORTAL_OPEN_FROM_FRONT;
            if (!(portal->flags & way))
                continue;
            portal->flags ^= way;
            expect(level, BSP_CHECK_PORTALS,
                   bsp_alloc_printf(*state, "from cluster %u to cluster %u ",
                                    portal->clusters[i % 2], portal->clusters[1 - i % 2]));
            portal->flags ^= way;
        }
    }

    bsp_level *const level = &levels[0];
    const double step = level->scene.precision.step;
    widen(level, &level->portals.items[0].ring, -step);
    expect(level, BSP_CHECK_PORTALS, "no portal leads");
    widen(level, &level->portals.items[0].ring, 2 * step);
    expect(level, BSP_CHECK_PORTALS, "portal 0 reaches beyond");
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
        expect(&level, BSP_CHECK_PORTALS, "no portal leads");
    }
}

static void reachable_space_filled(void **state)
{
    bsp_level level = parted_room(state, 1);
    level.seeds.items[0].at.v[0] /= 3;
    expect(&level, BSP_CHECK_FILL, "viewpoint 0 lies in no cluster");
    level = parted_room(state, 1);
    strip_flag(&level, BSP_SURFACE_OCCLUDES);
    expect(&level, BSP_CHECK_FILL, "with no surface or plug there");
}

static void floods_are_counted_alike_on_any_threads(void **state)
{
    const bsp_level level = solid_room(state);
    for (uint32_t i = 0; i < level.vertices.count; i++)
        level.vertices.items[i].at.z += 1e-3;
    level.portals.items[0].flags = 0;
    const bsp_verdict alone = verdict_on_file(&level, 1);
    const bsp_verdict shared = verdict_on_file(&level, 7);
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
        UNIT_TEST(floods_are_counted_alike_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
