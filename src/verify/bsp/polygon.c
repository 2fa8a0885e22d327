#include "verify/bsp/polygon.h"

/* How many corners are on each side of a plane. The rest are on it. */
typedef struct corner_counts {
    uint32_t front, back;
} corner_counts;

static inline corner_counts count_corners(verify_polygon polygon, verify_plane plane)
{
    corner_counts counts = {0, 0};
    for (uint32_t i = 0; i < polygon.count; i++) {
        const double height = verify_height(plane, polygon.points[i]);
        counts.front += height > VERIFY_ON_EPSILON;
        counts.back += height < -VERIFY_ON_EPSILON;
    }
    return counts;
}

static bsp_side side_of(corner_counts counts)
{
    return (bsp_side)((counts.front ? BSP_SIDE_FRONT : 0u) | (counts.back ? BSP_SIDE_BACK : 0u));
}

bsp_side verify_polygon_side(verify_polygon polygon, verify_plane plane)
{
    return side_of(count_corners(polygon, plane));
}

bsp_side verify_polygon_split(bsp_arena *arena, verify_polygon polygon, verify_plane plane,
                              verify_polygon parts[2])
{
    const corner_counts counts = count_corners(polygon, plane);
    const bsp_side side = side_of(counts);
    parts[BSP_FRONT] = side == BSP_SIDE_FRONT ? polygon : (verify_polygon){0};
    parts[BSP_BACK] = side == BSP_SIDE_BACK ? polygon : (verify_polygon){0};
    if (side != BSP_SIDE_ACROSS)
        return side;

    /* A damaged face may cross the plane more than twice. */
    const size_t most_crossings = 2 * (size_t)BSP_MIN(counts.front, counts.back);
    bsp_vec3 *const front = BSP_NEW(arena, bsp_vec3, polygon.count - counts.back + most_crossings);
    bsp_vec3 *const back = BSP_NEW(arena, bsp_vec3, polygon.count - counts.front + most_crossings);
    uint32_t front_count = 0;
    uint32_t back_count = 0;
    bsp_vec3 from = polygon.points[polygon.count - 1];
    double from_height = verify_height(plane, from);
    for (uint32_t i = 0; i < polygon.count; i++) {
        const bsp_vec3 to = polygon.points[i];
        const double height = verify_height(plane, to);
        if (BSP_MIN(height, from_height) < -VERIFY_ON_EPSILON &&
            BSP_MAX(height, from_height) > VERIFY_ON_EPSILON)
            front[front_count++] = back[back_count++] =
                bsp_vec3_lerp(from, to, from_height / (from_height - height));
        if (height >= -VERIFY_ON_EPSILON)
            front[front_count++] = to;
        if (height <= VERIFY_ON_EPSILON)
            back[back_count++] = to;
        from = to;
        from_height = height;
    }
    parts[BSP_FRONT] = (verify_polygon){front, front_count};
    parts[BSP_BACK] = (verify_polygon){back, back_count};
    return side;
}

verify_polygon verify_polygon_across(bsp_arena *arena, verify_plane plane, const bsp_box *box)
{
    const bsp_vec3 middle = bsp_vec3_lerp(box->min, box->max, 0.5);
    const bsp_vec3 centre = verify_moved(middle, plane.normal, -verify_height(plane, middle));
    const double radius = bsp_vec3_length(bsp_vec3_sub(box->max, middle));
    bsp_vec3 axis = {0};
    axis.v[(bsp_vec3_major_axis(plane.normal) + 1) % 3] = 1;
    const bsp_vec3 u = bsp_vec3_unit(bsp_vec3_cross(plane.normal, axis));
    const bsp_vec3 v = bsp_vec3_cross(plane.normal, u);
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, 4);
    for (int i = 0; i < 4; i++)
        points[i] = verify_moved(verify_moved(centre, u, i == 1 || i == 2 ? radius : -radius), v,
                                 i >= 2 ? radius : -radius);
    return (verify_polygon){points, 4};
}

verify_polygon verify_polygon_moved(bsp_arena *arena, verify_polygon polygon, bsp_vec3 direction,
                                    double distance)
{
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, polygon.count);
    for (uint32_t i = 0; i < polygon.count; i++)
        points[i] = verify_moved(polygon.points[i], direction, distance);
    return (verify_polygon){points, polygon.count};
}

bsp_box verify_polygon_box(verify_polygon polygon)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < polygon.count; i++)
        bsp_box_add(&box, polygon.points[i]);
    return box;
}

bsp_vec3 verify_polygon_centre(verify_polygon polygon)
{
    bsp_vec3 sum = {0};
    for (uint32_t i = 0; i < polygon.count; i++)
        sum = bsp_vec3_add(sum, polygon.points[i]);
    return bsp_vec3_scale(sum, 1.0 / BSP_MAX(polygon.count, 1));
}

double verify_polygon_deviation(verify_polygon polygon, verify_plane plane)
{
    double most = 0;
    for (uint32_t i = 0; i < polygon.count; i++) {
        const double distance = fabs(verify_height(plane, polygon.points[i]));
        most = BSP_MAX(most, distance);
    }
    return most;
}

double verify_polygon_thickness(verify_polygon polygon)
{
    double perimeter = 0;
    for (uint32_t i = 0; i < polygon.count; i++)
        perimeter += bsp_vec3_length(
            bsp_vec3_sub(polygon.points[bsp_ring_next(i, polygon.count)], polygon.points[i]));
    return perimeter > 0 ? 2 * bsp_loop_area(polygon.points, polygon.count) / perimeter : 0;
}
