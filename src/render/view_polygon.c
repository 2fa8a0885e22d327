#include "render/view_polygon.h"

bsp_view_polygon bsp_view_polygon_clip(bsp_arena *arena, bsp_view_polygon polygon,
                                       const bsp_halfspace *plane)
{
    uint32_t behind = 0;
    for (uint32_t i = 0; i < polygon.count; i++)
        behind += bsp_height(plane, polygon.points[i]) < 0;
    if (behind == 0)
        return polygon;

    /* Rounding may make corners in line zigzag across the plane, each with two crossings. */
    bsp_vec3 *const kept = BSP_NEW(arena, bsp_vec3, 3 * (size_t)(polygon.count - behind));
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon.count; i++) {
        const bsp_vec3 point = polygon.points[i];
        const double height = bsp_height(plane, point);
        if (height < 0)
            continue;
        /* Going from the corner that stays, two polygons that share an edge cut it alike. */
        const bsp_vec3 before = polygon.points[bsp_ring_previous(i, polygon.count)];
        const bsp_vec3 after = polygon.points[bsp_ring_next(i, polygon.count)];
        if (bsp_height(plane, before) < 0)
            kept[count++] =
                bsp_vec3_lerp(point, before, height / (height - bsp_height(plane, before)));
        kept[count++] = point;
        if (bsp_height(plane, after) < 0)
            kept[count++] =
                bsp_vec3_lerp(point, after, height / (height - bsp_height(plane, after)));
    }
    polygon.points = kept;
    polygon.count = count;
    return polygon;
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
                                     const bsp_trace_face *trace_face, double nearest)
{
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, trace_face->count);
    for (uint32_t i = 0; i < trace_face->count; i++) {
        const bsp_vec3 offset = bsp_vec3_sub(trace_face->points[i], camera->eye);
        points[i] = bsp_vec3_of(bsp_vec3_dot(offset, camera->right) / camera->half_width,
                                -bsp_vec3_dot(offset, camera->up) / camera->half_height,
                                bsp_vec3_dot(offset, camera->forward));
    }
    bsp_view_polygon polygon = {points, trace_face->count, trace_face,
                                bsp_plane_seen(camera, &trace_face->plane)};
    const bsp_halfspace limits[] = {{bsp_vec3_of(1, 0, 1), 0},
                                    {bsp_vec3_of(-1, 0, 1), 0},
                                    {bsp_vec3_of(0, 1, 1), 0},
                                    {bsp_vec3_of(0, -1, 1), 0},
                                    {bsp_vec3_of(0, 0, 1), nearest}};
    for (size_t i = 0; i < BSP_COUNT_OF(limits); i++)
        polygon = bsp_view_polygon_clip(arena, polygon, &limits[i]);
    return polygon;
}
