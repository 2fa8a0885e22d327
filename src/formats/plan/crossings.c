#include "formats/plan/crossings.h"

#include "common/geometry/box_tree.h"

/* The boxes of a star's walls all overlap. The search then gives up rather than take long. */
enum { MOST_TESTS_A_WALL = 64, SPARE_TESTS = 1 << 22 };

/* Twice the area, seen from above, of the triangle of a wall and a point. Its sign gives the side.
 */
static double side_of(const bsp_segment *wall, bsp_vec3 point, uint32_t up)
{
    return bsp_vec3_cross(bsp_vec3_sub(wall->ends[1], wall->ends[0]),
                          bsp_vec3_sub(point, wall->ends[0]))
        .v[up];
}

static bool straddles(const bsp_segment *wall, const bsp_segment *line, uint32_t up)
{
    const double from = side_of(line, wall->ends[0], up);
    const double to = side_of(line, wall->ends[1], up);
    return (from < 0 && to > 0) || (from > 0 && to < 0);
}

/* Measured from a point of the path, so that floats can hold it. */
static bsp_box box_of(const bsp_segment *wall, bsp_vec3 zero, uint32_t up)
{
    bsp_box box = bsp_box_empty();
    for (int end = 0; end < 2; end++)
        bsp_box_add(&box, bsp_vec3_sub(wall->ends[end], zero));
    box.min.v[up] = box.max.v[up] = 0;
    return box;
}

static bool find_crossing(bsp_arena *scratch, const bsp_segment *walls, uint32_t count, uint32_t up,
                          bsp_vec3 *at)
{
    bsp_bounds *const bounds = BSP_NEW(scratch, bsp_bounds, count);
    for (uint32_t i = 0; i < count; i++) {
        const bsp_box box = box_of(&walls[i], walls->ends[0], up);
        bounds[i] = bsp_bounds_around(&box);
    }
    const bsp_box_tree tree = bsp_box_tree_build(scratch, bounds, count);
    bsp_indices near = {0};
    uint64_t tests = 0;
    for (uint32_t i = 0; i < count && tests < (uint64_t)MOST_TESTS_A_WALL * count + SPARE_TESTS;
         i++) {
        const bsp_box box = bsp_box_of_bounds(&bounds[i]);
        near.count = 0;
        bsp_box_tree_find(scratch, &tree, &box, &near);
        tests += near.count;
        for (uint32_t j = 0; j < near.count; j++) {
            const bsp_segment *const other = &walls[near.items[j]];
            if (straddles(&walls[i], other, up) && straddles(other, &walls[i], up)) {
                const double from = side_of(other, walls[i].ends[0], up);
                const double to = side_of(other, walls[i].ends[1], up);
                *at = bsp_vec3_lerp(walls[i].ends[0], walls[i].ends[1], from / (from - to));
                return true;
            }
        }
    }
    return false;
}

void bsp_warn_of_crossing(const bsp_reading *reading, const bsp_segment *walls, uint32_t count,
                          const char *name)
{
    if (count < 4 || bsp_vec3_length(bsp_vec3_sub(walls[count - 1].ends[1], walls->ends[0])) > 0)
        return;
    const uint32_t up = reading->scene->up;
    const bsp_arena_mark mark = bsp_arena_here(reading->scratch);
    bsp_vec3 at;
    if (find_crossing(reading->scratch, walls, count, up, &at))
        bsp_warn(reading->warnings, (bsp_place){NULL, walls->line},
                 "%s crosses itself at (%.12g %.12g)", name, at.x, up == BSP_UP_Z ? at.y : at.z);
    bsp_arena_rewind(reading->scratch, mark);
}
