#include "common/geometry/plane.h"

#include <stdlib.h>

int bsp_plane_side(const bsp_plane *planes, bsp_plane_ref ref, bsp_grid_point point)
{
    const bsp_plane *const plane = &planes[bsp_plane_index(ref)];
    bsp_int128 along = 0;
    for (int axis = 0; axis < 3; axis++)
        along += (bsp_int128)plane->normal[axis] * point.v[axis];
    const int side = BSP_COMPARE(along, plane->distance);
    return bsp_plane_is_flipped(ref) ? -side : side;
}

bool bsp_equation_fits(const bsp_equation *equation)
{
    bsp_uint128 sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const bsp_uint128 component = bsp_int128_magnitude(equation->normal[axis]);
        if (component > BSP_NORMAL_LIMIT)
            return false;
        sum += component;
    }
    return sum > 0 && bsp_int128_magnitude(equation->distance) <= sum << BSP_GRID_BITS;
}

bsp_equation bsp_equation_through(bsp_grid_point a, bsp_grid_point b, bsp_grid_point c)
{
    bsp_equation equation = {{0, 0, 0}, 0};
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        equation.normal[axis] = (int64_t)(b.v[u] - a.v[u]) * (c.v[v] - a.v[v]) -
                                (int64_t)(b.v[v] - a.v[v]) * (c.v[u] - a.v[u]);
        equation.distance += (bsp_int128)equation.normal[axis] * a.v[axis];
    }
    return equation;
}

bsp_equation bsp_equation_near(bsp_vec3 normal, bsp_vec3 point)
{
    /* 28 bits: fine enough for the whole grid, and three such planes still meet in 128 bits. */
    const double scale = 2.0 * BSP_GRID_LIMIT;
    const uint32_t major = bsp_vec3_major_axis(normal);
    bsp_equation equation = {{0, 0, 0}, 0};
    double fraction = 0;
    int leaning = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const int64_t component = llround(normal.v[axis] / fabs(normal.v[major]) * scale);
        const int64_t whole = llround(point.v[axis]);
        equation.normal[axis] = component;
        equation.distance += (bsp_int128)component * whole;
        fraction += (double)component * (point.v[axis] - (double)whole);
        leaning += axis != major && component != 0;
    }
    /* An upright plane goes to the nearest grid line, where it is cheapest to work with. */
    if (leaning)
        equation.distance += llround(fraction);
    return equation;
}

static uint8_t major_axis(const int64_t normal[3])
{
    const uint8_t axis = llabs(normal[1]) > llabs(normal[0]);
    return llabs(normal[2]) > llabs(normal[axis]) ? 2 : axis;
}

static bsp_equation reduce(bsp_equation equation, bool *flipped)
{
    uint64_t factor = 0;
    for (int axis = 0; axis < 3; axis++)
        factor = bsp_common_factor(factor, (uint64_t)llabs(equation.normal[axis]));
    if (factor > 1)
        factor =
            bsp_common_factor(factor, (uint64_t)(bsp_int128_magnitude(equation.distance) % factor));

    *flipped = equation.normal[major_axis(equation.normal)] < 0;
    const int64_t divisor = *flipped ? -(int64_t)factor : (int64_t)factor;
    for (int axis = 0; axis < 3; axis++)
        if (equation.normal[axis] != 0)
            equation.normal[axis] /= divisor;
    equation.distance /= divisor;
    return equation;
}

static bsp_plane describe(const bsp_equation *reduced)
{
    const int64_t *const normal = reduced->normal;
    const bsp_vec3 direction = bsp_vec3_of((double)normal[0], (double)normal[1], (double)normal[2]);
    const double length = bsp_vec3_length(direction);
    const uint8_t axis = major_axis(normal);
    const uint64_t largest = (uint64_t)normal[axis];
    return (bsp_plane){
        .unit = bsp_vec3_unit(direction),
        .offset = bsp_int128_to_double(reduced->distance) / length,
        .normal = {normal[0], normal[1], normal[2]},
        .length = (float)length,
        .bits = largest == 1 ? 0 : (uint8_t)(64 - __builtin_clzll(largest - 1)),
        .axis = axis,
        .axial = length == 1,
        .distance = reduced->distance,
    };
}

bsp_plane bsp_plane_of(bsp_equation equation, bool *flipped)
{
    const bsp_equation reduced = reduce(equation, flipped);
    return describe(&reduced);
}

static uint64_t hash_coefficients(const int64_t normal[3], bsp_int128 distance)
{
    uint64_t hash = bsp_hash_mix(0, (uint64_t)distance);
    for (int axis = 0; axis < 3; axis++)
        hash = bsp_hash_mix(hash, (uint64_t)normal[axis]);
    return hash;
}

bsp_plane_ref bsp_plane_add(bsp_arena *arena, bsp_plane_table *table, bsp_equation equation)
{
    for (uint32_t i = table->index.count; i < table->list.count; i++) {
        const bsp_plane *const plane = &table->list.items[i];
        bsp_hash_add(arena, &table->index, hash_coefficients(plane->normal, plane->distance), i);
    }

    bool flipped = false;
    const bsp_equation wanted = reduce(equation, &flipped);
    bsp_hash_probe probe =
        bsp_hash_find(&table->index, hash_coefficients(wanted.normal, wanted.distance));
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;) {
        const bsp_plane *const plane = &table->list.items[i];
        if (plane->distance == wanted.distance && plane->normal[0] == wanted.normal[0] &&
            plane->normal[1] == wanted.normal[1] && plane->normal[2] == wanted.normal[2])
            return 2 * i + flipped;
    }
    BSP_PUSH(arena, table->list, describe(&wanted));
    return 2 * (table->list.count - 1) + flipped;
}

bsp_frame bsp_frame_around(bsp_arena *arena, bsp_plane_table *table, const bsp_box *box)
{
    const double limit = BSP_GRID_LIMIT;
    bsp_frame frame;
    for (int axis = 0; axis < 3; axis++) {
        bsp_equation wall = {{0, 0, 0}, 0};
        wall.normal[axis] = 1;
        wall.distance = (int64_t)fmax(floor(box->min.v[axis]), -limit);
        frame.walls[axis][0] = bsp_plane_flip(bsp_plane_add(arena, table, wall));
        wall.distance = (int64_t)fmin(ceil(box->max.v[axis]), limit);
        frame.walls[axis][1] = bsp_plane_add(arena, table, wall);
    }
    return frame;
}

void bsp_plane_table_init(bsp_arena *arena, bsp_plane_table *table)
{
    *table = (bsp_plane_table){0};
    const bsp_box grid = bsp_box_grown((bsp_box){0}, BSP_GRID_LIMIT);
    bsp_frame_around(arena, table, &grid);
}

bsp_grid_point bsp_nearest_grid_point(bsp_vec3 steps)
{
    const double limit = BSP_GRID_LIMIT - 1;
    bsp_grid_point point;
    for (int axis = 0; axis < 3; axis++)
        point.v[axis] = (int32_t)lround(fmax(-limit, fmin(steps.v[axis], limit)));
    return point;
}
