#include "inspect/describe.h"

const char *bsp_number_or_dash(bsp_arena *arena, uint32_t number)
{
    return number == BSP_NONE ? "-" : bsp_alloc_printf(arena, "%u", number);
}

const char *bsp_contents_colour(bsp_contents contents)
{
    static const char *const colours[BSP_CONTENTS_COUNT] = {
        [BSP_CONTENTS_EMPTY] = "#f6efd9", [BSP_CONTENTS_SOLID] = "#b4b9c2",
        [BSP_CONTENTS_SKY] = "#cfe8ff",   [BSP_CONTENTS_WATER] = "#3d9be9",
        [BSP_CONTENTS_SLIME] = "#6fbf2a", [BSP_CONTENTS_LAVA] = "#f4652c"};
    return colours[contents];
}

const char *bsp_cell_colour(const bsp_level *level, bsp_child child, bsp_contents contents)
{
    /* No strong blues, greens or oranges: those are the liquids. */
    static const char *const colours[] = {"#ffd166", "#f78fb3", "#8fe3c0", "#c3a6ff",
                                          "#ffab76", "#a5dff0", "#d9e77a", "#f2a0f0",
                                          "#e8c9a0", "#ff9090", "#b5c4ff"};
    const uint32_t index = bsp_leaf_index(child);
    const uint32_t cluster = bsp_is_leaf(child) ? level->leaves.items[index].cluster : BSP_NONE;
    return contents != BSP_CONTENTS_EMPTY
               ? bsp_contents_colour(contents)
               : colours[(cluster != BSP_NONE ? cluster : index) % BSP_COUNT_OF(colours)];
}

const char *bsp_splitter_colour(uint32_t node)
{
    /* Of middling brightness, for the graph's white and for the plan's dark. */
    static const char *const colours[] = {"#e5484d", "#1f8fff", "#1fa855", "#d98a00",
                                          "#a85cf9", "#00a8b5", "#e255b0"};
    return colours[node % BSP_COUNT_OF(colours)];
}

bsp_vec3 bsp_face_centre(const bsp_level *level, const bsp_face *face)
{
    bsp_vec3 sum = bsp_vec3_of(0, 0, 0);
    for (uint32_t i = 0; i < face->corners.count; i++)
        sum = bsp_vec3_add(sum, bsp_face_point(level, face, i));
    const double count = face->corners.count;
    return bsp_vec3_of(sum.x / count, sum.y / count, sum.z / count);
}

bsp_box bsp_face_box(const bsp_level *level, const bsp_face *face)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < face->corners.count; i++)
        bsp_box_add(&box, bsp_face_point(level, face, i));
    return box;
}

bsp_box bsp_world_box(const bsp_level *level)
{
    bsp_box world = bsp_box_empty();
    for (uint32_t i = 0; i < level->models.items[0].faces.count; i++) {
        const bsp_box box = bsp_face_box(level, &level->faces.items[i]);
        bsp_box_add_box(&world, &box);
    }
    return world;
}

const uint32_t *bsp_model_entities(bsp_arena *arena, const bsp_level *level)
{
    uint32_t *const owners = bsp_alloc_nones(arena, level->models.count);
    for (uint32_t entity = level->scene.entities.count; entity-- > 0;) {
        const uint32_t model = level->scene.entities.items[entity].model;
        if (model != BSP_NONE)
            owners[model] = entity;
    }
    return owners;
}

json_t *bsp_json_point(bsp_vec3 point)
{
    /* Adding zero turns -0 into 0. */
    return json_pack("[fff]", point.x + 0, point.y + 0, point.z + 0);
}

json_t *bsp_json_index(uint32_t index)
{
    return index == BSP_NONE ? json_null() : json_integer(index);
}
