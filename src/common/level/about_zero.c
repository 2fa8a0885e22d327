#include "common/level/about_zero.h"

static void move_bounds(bsp_bounds *bounds, bsp_vec3 origin)
{
    const bsp_box box = bsp_box_of_bounds(bounds);
    if (!bsp_box_is_empty(&box))
        *bounds = bsp_bounds_around(
            &(bsp_box){bsp_vec3_sub(box.min, origin), bsp_vec3_sub(box.max, origin)});
}

const bsp_level *bsp_level_about_zero(bsp_arena *arena, const bsp_level *level)
{
    const bsp_vec3 origin = level->scene.precision.origin;
    if (bsp_vec3_length(origin) == 0)
        return level;
    bsp_level *const moved = bsp_alloc_copy(arena, level, 1, sizeof *level);
    bsp_scene *const scene = &moved->scene;
    scene->precision.origin = bsp_vec3_of(0, 0, 0);

    BSP_DETACH(arena, scene->objects);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        for (int axis = 0; axis < 3; axis++)
            scene->objects.items[i].transform[axis][3] -= origin.v[axis];
    BSP_DETACH(arena, scene->entities);
    for (uint32_t i = 0; i < scene->entities.count; i++)
        scene->entities.items[i].origin = bsp_vec3_sub(scene->entities.items[i].origin, origin);
    BSP_DETACH(arena, moved->vertices);
    for (uint32_t i = 0; i < moved->vertices.count; i++)
        moved->vertices.items[i].at = bsp_vec3_sub(moved->vertices.items[i].at, origin);
    BSP_DETACH(arena, moved->models);
    for (uint32_t i = 0; i < moved->models.count; i++)
        move_bounds(&moved->models.items[i].bounds, origin);
    BSP_DETACH(arena, moved->node_bounds);
    for (uint32_t i = 0; i < 2 * moved->node_bounds.count; i++)
        move_bounds(&moved->node_bounds.items[i / 2].children[i % 2], origin);
    return moved;
}
