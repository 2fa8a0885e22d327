#include "render/view_polygon.h"

bsp_view_polygon bsp_view_polygon_clip(bsp_arena *arena, bsp_view_polygon figure,
                                       const bsp_halfspace *plane)
{
    uint32_t behind = 0;
    for (uint32_t i = 0; i < figure.count; i++)
        behind += bsp_height(plane, figure.points[i]) < 0;
    if (behind == 0)
        return figure;

    /* Rounding may make corners in line zigzag across the plane, each with two crossings. */
    bsp_vec3 *const kept = BSP_NEW(arena, bsp_vec3, 3 * (size_t)(figure.count - behind));
    uint32_t count = 0;
    for (uint32_t i = 0; i < figure.count; i++) {
        const bsp_vec3 point = figure.points[i];
        const double height = bsp_height(plane, point);
        if (height < 0)
            continue;
        /* Going from the corner that stays, two figures that share an edge cut it alike. */
        const bsp_vec3 before = figure.points[bsp_ring_previous(i, figure.count)];
        const bsp_vec3 after = figure.points[bsp_ring_next(i, figure.count)];
        if (bsp_height(plane, before) < 0)
            kept[count++] =
                bsp_vec3_lerp(point, before, height / (height - bsp_height(plane, before)));
        kept[count++] = point;
        if (bsp_height(plane, after) < 0)
            kept[count++] =
                bsp_vec3_lerp(point, after, height / (height - bsp_height(plane, after)));
    }
    figure.points = kept;
    figure.count = count;
    return figure;
}

bsp_halfspace bsp_plane_seen(const bsp_camera *camera, const bsp_halfspace *plane)
{
    const bsp_vec3 normal =
        bsp_vec3_of(bsp_vec3_dot(plane->normal, camera->right) * camera->half_width,
                    -bsp_vec3_dot(plane->normal, camera->up) * camera->half_height,
                    bsp_vec3_dot(plane->normal, camera->forward));
    return (bsp_halfspace){normal, -bsp_height(plane, camera->eye)};
}

bsp_view_polygon bsp_view_polygon_of(bsp_arena *arena, const bsp_camera *camera,
                                     const bsp_trace_face *facet, double nearest)
{
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, facet->count);
    for (uint32_t i = 0; i < facet->count; i++) {
        const bsp_vec3 offset = bsp_vec3_sub(facet->points[i], camera->eye);
        points[i] = bsp_vec3_of(bsp_vec3_dot(offset, camera->right) / camera->half_width,
                                -bsp_vec3_dot(offset, camera->up) / camera->half_height,
                                bsp_vec3_dot(offset, camera->forward));
    }
    bsp_view_polygon figure = {points, facet->count, facet, bsp_plane_seen(camera, &facet->plane)};
    const bsp_halfspace limits[] = {{bsp_vec3_of(1, 0, 1), 0},
                                    {bsp_vec3_of(-1, 0, 1), 0},
                                    {bsp_vec3_of(0, 1, 1), 0},
                                    {bsp_vec3_of(0, -1, 1), 0},
                                    {bsp_vec3_of(0, 0, 1), nearest}};
    for (size_t i = 0; i < BSP_COUNT_OF(limits); i++)
        figure = bsp_view_polygon_clip(arena, figure, &limits[i]);
    return figure;
}
