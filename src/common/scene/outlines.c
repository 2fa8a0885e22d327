#include "common/scene/outlines.h"

static bsp_grid_point snap(const bsp_scene *scene, uint32_t object, bsp_vec3 given)
{
    const bsp_vec3 at = bsp_scene_point_in_steps(scene, object, given);
    return (bsp_grid_point){{(int32_t)lround(at.x), (int32_t)lround(at.y), (int32_t)lround(at.z)}};
}

static void add_triangle(bsp_scene *scene, const bsp_outline *outline,
                         const bsp_outline_corner corners[3])
{
    bsp_grid_point at[3];
    for (int i = 0; i < 3; i++)
        at[i] = snap(scene, outline->object, corners[i].at);
    const bsp_equation equation = bsp_equation_through(at[0], at[1], at[2]);
    if (!bsp_equation_fits(&equation))
        return;
    const bsp_plane_ref plane = bsp_plane_add(scene->arena, &scene->planes, equation);
    const bsp_mapping mapping = bsp_mapping_through(corners);
    BSP_PUSH(scene->arena, scene->surfaces,
             (bsp_surface){plane,
                           outline->material,
                           bsp_scene_mapping(scene, bsp_mapping_is_finite(&mapping)
                                                        ? &mapping
                                                        : &(bsp_mapping){{{0}}}),
                           outline->flags,
                           BSP_NONE,
                           outline->object,
                           outline->line,
                           {scene->points.count, 3},
                           scene->edges.count});
    for (uint32_t i = 0; i < 3; i++) {
        bsp_grid_point above = at[i];
        above.v[scene->planes.list.items[bsp_plane_index(plane)].axis] +=
            bsp_plane_is_flipped(plane) ? -1 : 1;
        const bsp_equation edge = bsp_equation_through(at[i], at[(i + 1) % 3], above);
        BSP_PUSH(scene->arena, scene->edges, bsp_plane_add(scene->arena, &scene->planes, edge));
        BSP_PUSH(scene->arena, scene->points, corners[i].at);
    }
}

/* So far only for convex outlines, which become fans. */
void bsp_outlines_settle(bsp_scene *scene, const bsp_warnings *warnings)
{
    (void)warnings;
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const bsp_outline *const outline = &scene->outlines.items[i];
        const bsp_outline_corner *const ring =
            scene->outline_corners.items + outline->corners.first;
        for (uint32_t j = 2; j < outline->corners.count; j++)
            add_triangle(scene, outline,
                         (const bsp_outline_corner[]){ring[0], ring[j - 1], ring[j]});
    }
    scene->outlines.count = scene->outline_corners.count = 0;
}
