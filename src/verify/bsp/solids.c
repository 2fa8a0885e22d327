#include "verify/bsp/solids.h"

void verify_solids_build_bvh(verify_solids *solids)
{
    bsp_arena *const arena = solids->subject->run.arena;
    bsp_bounds *const bounds = BSP_NEW(arena, bsp_bounds, solids->count);
    for (uint32_t i = 0; i < solids->count; i++)
        bounds[i] = bsp_bounds_around(&solids->items[i].shape.box);
    solids->bvh = bsp_box_tree_build(arena, bounds, solids->count);
}

bsp_indices verify_find_solids(bsp_arena *arena, const verify_solids *solids, uint32_t model,
                               bsp_box box)
{
    box = bsp_box_grown(box, VERIFY_NOTICEABLE);
    bsp_indices near = {0};
    bsp_box_tree_find(arena, &solids->bvh, &box, &near);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < near.count; i++)
        if (solids->items[near.items[i]].model == model)
            near.items[kept++] = near.items[i];
    near.count = kept;
    return near;
}

const char *verify_solid_name(bsp_arena *arena, const verify_solids *solids,
                              const verify_solid *solid)
{
    return solid->brush == BSP_NONE ? "a wall"
                                    : bsp_scene_describe_brush(arena, solids->scene, solid->brush);
}

verify_solid verify_solid_of_polygon(bsp_arena *arena, verify_polygon polygon, verify_plane plane)
{
    bsp_vec3 *const reversed = BSP_NEW(arena, bsp_vec3, polygon.count);
    for (uint32_t i = 0; i < polygon.count; i++)
        reversed[i] = polygon.points[polygon.count - 1 - i];
    const verify_polygon sides[2] = {polygon, {reversed, polygon.count}};
    const verify_plane planes[2] = {plane, verify_plane_flipped(plane)};
    return (verify_solid){verify_shape_of_sides(arena, sides, planes, 2),
                          verify_polygon_centre(polygon), .brush = BSP_NONE};
}
