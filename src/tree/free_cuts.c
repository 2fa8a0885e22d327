#include "tree/free_cuts.h"

enum { SIDES_FOR_EACH_CUT = 32 };

bsp_free_cuts bsp_add_free_cuts(bsp_arena *arena, bsp_scene *scene, const bsp_box *brush_boxes)
{
    bsp_free_cuts cuts = {0};
    for (uint32_t brush = 0; brush < scene->brushes.count; brush++) {
        const uint32_t sides = scene->brushes.items[brush].sides.count;
        const bsp_box *const box = &brush_boxes[brush];
        if (sides < BSP_LEAST_FOR_FREE_CUT || bsp_box_is_empty(box))
            continue;
        const uint32_t slices = sides / SIDES_FOR_EACH_CUT;
        for (uint32_t i = 1; i < slices; i++) {
            const bsp_grid_point through =
                bsp_nearest_grid_point(bsp_vec3_lerp(box->min, box->max, (double)i / slices));
            for (int axis = 0; axis < 3; axis++) {
                bsp_equation equation = {.distance = through.v[axis]};
                equation.normal[axis] = 1;
                BSP_PUSH(arena, cuts.along[axis],
                         (bsp_keyed){bsp_sort_key((float)through.v[axis]),
                                     bsp_plane_add(scene->arena, &scene->planes, equation)});
            }
        }
    }
    for (int axis = 0; axis < 3; axis++)
        bsp_sort(arena, cuts.along[axis].items, cuts.along[axis].count);
    return cuts;
}

bsp_plane_ref bsp_free_cut_from(const bsp_free_cuts *cuts, uint32_t axis, double place)
{
    const bsp_keyed *const items = cuts->along[axis].items;
    const uint32_t count = cuts->along[axis].count;
    const uint32_t key = bsp_sort_key((float)place);
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count ? items[low].item : BSP_NONE;
}
