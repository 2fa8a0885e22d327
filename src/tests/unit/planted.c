#include "tests/unit/planted.h"

#include <string.h>

bsp_level planted_room(bsp_arena *arena, bsp_tree_kind tree, double crack)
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

bsp_level planted_solid_room(void **state)
{
    return planted_room(*state, BSP_TREE_SOLID, 0);
}

bsp_level planted_sector_room(void **state)
{
    return planted_room(*state, BSP_TREE_SECTOR, 0);
}

bsp_level planted_cracked_room(void **state)
{
    const bsp_level level = planted_room(*state, BSP_TREE_SOLID, 0.125);
    assert_int_not_equal(level.plugs.count, 0);
    return level;
}

bsp_level planted_mesh_room(void **state)
{
    const bsp_vec3 sheet[] = {bsp_vec3_of(1, 1, 1), bsp_vec3_of(3, 1, 1), bsp_vec3_of(3, 3, 2)};
    sketch mesh = sketch_start(*state);
    sketch_shell(&mesh, sketch_box(0, 0, 0, 8, 8, 8), true);
    sketch_shell(&mesh, sketch_box(4, 4, 4, 6, 6, 6), false);
    sketch_polygon(&mesh, sheet, BSP_COUNT_OF(sheet));
    return sketch_build(&mesh, "room.obj", BSP_TREE_SOLID, BSP_SPLITTER_AUTO);
}

bsp_verdict planted_verdict(const bsp_level *level, uint32_t workers)
{
    bsp_arena *const arena = level->scene.arena;
    const bsp_buffer file = sketch_encode(arena, level);
    const bsp_level stored = sketch_decode(arena, bsp_buffer_bytes(&file));
    return bsp_verify(arena, &stored, workers);
}

bsp_finding planted_expect(const bsp_level *level, bsp_check check, const char *words)
{
    const bsp_verdict verdict = planted_verdict(level, 1);
    for (uint32_t i = 0; i < verdict.faults.count; i++)
        if (verdict.faults.items[i].check == check &&
            strstr(verdict.faults.items[i].message, words))
            return verdict.faults.items[i];
    sketch_verifies(level->scene.arena, level);
    fail_msg("no fault of check %s says '%s'", bsp_check_name(check), words);
    return (bsp_finding){0};
}

bsp_plane_ref planted_axial_plane(bsp_level *level, int axis, double units)
{
    bsp_equation equation = {.distance = (int64_t)(units / level->scene.precision.step)};
    equation.normal[axis] = 1;
    return bsp_plane_add(level->scene.arena, &level->scene.planes, equation);
}

void planted_widen(bsp_level *level, const bsp_ring *ring, double units)
{
    bsp_plane_ref *const edge = &level->edges.items[ring->edges.first];
    const bsp_plane plane = bsp_level_planes(level)[bsp_plane_index(*edge)];
    assert_true(plane.axial);
    const bool flipped = bsp_plane_is_flipped(*edge);
    const double at = plane.offset * level->scene.precision.step + (flipped ? -units : units);
    *edge = planted_axial_plane(level, plane.axis, at) ^ flipped;
}

bsp_leaf *planted_busiest_leaf(const bsp_level *level)
{
    bsp_leaf *best = level->leaves.items;
    for (uint32_t i = 0; i < level->models.items[0].leaves.count; i++)
        if (level->leaves.items[i].faces.count > best->faces.count)
            best = &level->leaves.items[i];
    return best;
}
