#include "formats/plan/walls.h"

#include "formats/limits.h"
#include "formats/plan/crossings.h"

static bsp_vec3 at_height(const bsp_scene *scene, bsp_vec3 point, double height)
{
    point.v[scene->up] = height;
    return point;
}

static double default_top(const bsp_scene *scene, const bsp_segments *segments)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < segments->count; i++) {
        const bsp_segment *const wall = &segments->items[i];
        for (int end = 0; end < 2; end++)
            bsp_box_add(&box, at_height(scene, wall->ends[end], wall->bottom));
    }
    const bsp_vec3 size = at_height(scene, bsp_vec3_sub(box.max, box.min), 0);
    return box.max.v[scene->up] + size.v[bsp_vec3_major_axis(size)] / 4;
}

/* The texture hangs from the top, a texel to the unit, and runs rightward as seen from the front.
 */
static void extrude_wall(bsp_scene *scene, const bsp_segment *wall, double top)
{
    const bsp_vec3 from = at_height(scene, wall->ends[0], wall->bottom);
    const bsp_vec3 to = at_height(scene, wall->ends[1], wall->bottom);
    const double length = bsp_vec3_length(bsp_vec3_sub(to, from));
    if (length == 0)
        return;
    const double height = top - wall->bottom;
    const bsp_outline_corner corners[] = {{from, length, height},
                                          {at_height(scene, from, top), length, 0},
                                          {at_height(scene, to, top), 0, 0},
                                          {to, 0, height}};
    BSP_PUSH(scene->arena, scene->outlines,
             (bsp_outline){.corners = {scene->outline_corners.count, BSP_COUNT_OF(corners)},
                           .material = wall->material,
                           .flags = wall->flags,
                           .object = wall->object,
                           .line = wall->line});
    for (size_t i = 0; i < BSP_COUNT_OF(corners); i++)
        BSP_PUSH(scene->arena, scene->outline_corners, corners[i]);
}

bsp_status bsp_check_wall_count(size_t count, bsp_error *err)
{
    if (count > BSP_MOST_WALLS)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the plan has more than the limit of %d walls", BSP_MOST_WALLS);
    return BSP_OK;
}

bsp_status bsp_raise_walls(const bsp_reading *reading, const bsp_segments *segments)
{
    if (bsp_check_wall_count(segments->count, reading->err) != BSP_OK)
        return BSP_BAD_INPUT;
    bsp_scene *const scene = reading->scene;
    scene->kind = BSP_SOURCE_PLAN;
    const double top = default_top(scene, segments);
    for (uint32_t i = 0; i < segments->count; i++) {
        const bsp_segment *const wall = &segments->items[i];
        extrude_wall(scene, wall, isnan(wall->top) ? top : wall->top);
    }
    if (scene->outlines.count == 0)
        return bsp_fail(reading->err, BSP_BAD_INPUT, BSP_NOWHERE, "the plan has no walls");
    return BSP_OK;
}

/* Returns the paths' height. If only the other axis makes them level, that axis becomes up. */
static double find_ground(const bsp_reading *reading)
{
    bsp_scene *const scene = reading->scene;
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < scene->outline_corners.count; i++)
        bsp_box_add(&box, scene->outline_corners.items[i].at);
    const bsp_vec3 size = bsp_vec3_sub(box.max, box.min);
    const uint32_t other = scene->up == BSP_UP_Y ? BSP_UP_Z : BSP_UP_Y;
    /* An exporter that turns the axes leaves the noise of single precision. */
    const double noise = size.v[bsp_vec3_major_axis(size)] * 1e-5;
    if (size.v[scene->up] > noise && size.v[other] <= noise)
        scene->up = other;
    else if (size.v[scene->up] > noise)
        bsp_warn(reading->warnings, BSP_NOWHERE,
                 "the lines are not level; standing all walls at the lowest %c",
                 scene->up == BSP_UP_Y ? 'y' : 'z');
    return box.min.v[scene->up];
}

bsp_status bsp_raise_walls_on_paths(const bsp_reading *reading)
{
    bsp_scene *const scene = reading->scene;
    const double ground = find_ground(reading);
    const bsp_outline_corner *const corners = scene->outline_corners.items;
    bsp_segments segments = {0};
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const bsp_outline *const path = &scene->outlines.items[i];
        const uint32_t first = segments.count;
        for (uint32_t j = path->corners.first + 1; j < bsp_range_end(path->corners); j++)
            BSP_PUSH(reading->scratch, segments,
                     (bsp_segment){.ends = {corners[j - 1].at, corners[j].at},
                                   .bottom = ground,
                                   .top = (double)NAN,
                                   .material = path->material,
                                   .flags = BSP_WALL_FLAGS,
                                   .object = path->object,
                                   .line = path->line});
        if (segments.count > first)
            bsp_warn_of_crossing(reading, segments.items + first, segments.count - first,
                                 "the line");
    }
    scene->outlines.count = scene->outline_corners.count = 0;
    return bsp_raise_walls(reading, &segments);
}
