#include "common/scene/mobility.h"

uint32_t *bsp_scene_mobilities(bsp_arena *arena, const bsp_scene *scene)
{
    const bsp_object *const objects = scene->objects.items;
    uint32_t *const sums = bsp_alloc_nones(arena, scene->objects.count);
    const bsp_arena_mark mark = bsp_arena_here(arena);

    /* From each object, climb to one whose sum is known, then add up on the way back down. */
    bsp_indices path = {0};
    for (uint32_t start = 0; start < scene->objects.count; start++) {
        uint32_t above = start;
        for (; above != BSP_NONE && sums[above] == BSP_NONE; above = objects[above].parent)
            BSP_PUSH(arena, path, above);
        for (uint64_t sum = above == BSP_NONE ? 0 : sums[above]; path.count > 0;) {
            const uint32_t object = BSP_POP(path);
            sum += objects[object].mobility;
            sums[object] = (uint32_t)BSP_MIN(sum, BSP_MOST_MOBILITY);
        }
    }
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (objects[i].model != 0 || bsp_scene_is_plan(scene))
            sums[i] = 0;
    bsp_arena_rewind(arena, mark);
    return sums;
}

uint32_t *bsp_scene_layers(bsp_arena *arena, const bsp_scene *scene)
{
    uint32_t *const layers = bsp_scene_mobilities(arena, scene);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        layers[i] = layers[i] > 0 ? scene->model_count + i : scene->objects.items[i].model;
    return layers;
}

bool bsp_scene_has_mobile_surfaces(bsp_arena *scratch, const bsp_scene *scene)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const uint32_t *const mobilities = bsp_scene_mobilities(scratch, scene);
    bool found = false;
    for (uint32_t i = 0; i < scene->surfaces.count && !found; i++)
        found = mobilities[scene->surfaces.items[i].object] > 0;
    bsp_arena_rewind(scratch, mark);
    return found;
}
