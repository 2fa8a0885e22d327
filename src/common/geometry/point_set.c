#include "common/geometry/point_set.h"

/* Points are filed by the cell of the grid that they round to. Two roundings of one point may
 * straddle a border, so the borders are put where simple fractions do not fall. */
static uint64_t cell_along(double coordinate)
{
    return (uint64_t)(int64_t)(coordinate + (8.0 * BSP_GRID_LIMIT + 0.318309886));
}

static uint64_t hash_cell(uint64_t x, uint64_t y, uint64_t z)
{
    return bsp_hash_mix(bsp_hash_mix(x, y << 32), z);
}

static bool same_point(const bsp_plane *planes, const bsp_exact_point *a, const bsp_exact_point *b)
{
    if (a->corner.denominator == 1 && b->corner.denominator == 1)
        return a->corner.at.x == b->corner.at.x && a->corner.at.y == b->corner.at.y &&
               a->corner.at.z == b->corner.at.z;
    for (int i = 0; i < 3; i++)
        if (bsp_point_side(planes, a, b->triple.planes[i]) != 0)
            return false;
    return true;
}

static uint32_t find_in_cell(const bsp_plane *planes, const bsp_point_set *set, uint64_t hash,
                             const bsp_exact_point *point)
{
    bsp_hash_probe probe = bsp_hash_find(&set->index, hash);
    uint32_t i = bsp_hash_next(&probe);
    while (i != BSP_NONE && !same_point(planes, &set->points.items[i], point))
        i = bsp_hash_next(&probe);
    return i;
}

/* A point that is not on the grid may be filed in a neighbouring cell. */
static uint32_t find_around(const bsp_plane *planes, const bsp_point_set *set,
                            const bsp_exact_point *point)
{
    const bsp_vec3 at = point->corner.at;
    const bsp_box near = bsp_box_grown((bsp_box){at, at}, 4 * BSP_ROUNDING);
    for (uint64_t x = cell_along(near.min.x); x <= cell_along(near.max.x); x++) {
        for (uint64_t y = cell_along(near.min.y); y <= cell_along(near.max.y); y++) {
            for (uint64_t z = cell_along(near.min.z); z <= cell_along(near.max.z); z++) {
                const uint32_t found = find_in_cell(planes, set, hash_cell(x, y, z), point);
                if (found != BSP_NONE)
                    return found;
            }
        }
    }
    return BSP_NONE;
}

uint32_t bsp_point_set_add(bsp_arena *arena, const bsp_plane *planes, bsp_point_set *set,
                           bsp_exact_point point)
{
    const bsp_vec3 at = point.corner.at;
    const uint64_t hash = hash_cell(cell_along(at.x), cell_along(at.y), cell_along(at.z));
    const uint32_t found = point.corner.denominator == 1 ? find_in_cell(planes, set, hash, &point)
                                                         : find_around(planes, set, &point);
    if (found != BSP_NONE)
        return found;
    bsp_hash_add(arena, &set->index, hash, set->points.count);
    BSP_PUSH(arena, set->points, point);
    return set->points.count - 1;
}

bsp_box_tree bsp_point_set_box_tree(bsp_arena *arena, const bsp_point_set *set)
{
    /* Rounding keeps order, so a point within a box is still within it as floats. */
    bsp_bounds *const bounds = BSP_NEW(arena, bsp_bounds, set->points.count);
    for (uint32_t i = 0; i < set->points.count; i++)
        for (int axis = 0; axis < 3; axis++)
            bounds[i].min[axis] = bounds[i].max[axis] =
                (float)set->points.items[i].corner.at.v[axis];
    return bsp_box_tree_build(arena, bounds, set->points.count);
}

uint32_t bsp_polygon_edge_under(const bsp_plane *planes, const bsp_polygon *polygon,
                                const bsp_exact_point *point)
{
    if (bsp_point_side(planes, point, polygon->plane) != 0)
        return BSP_NONE;
    uint32_t edge = BSP_NONE;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const int side = bsp_point_side(planes, point, polygon->corners[i].edge);
        if (side > 0 || (side == 0 && edge != BSP_NONE))
            return BSP_NONE;
        edge = side == 0 ? i : edge;
    }
    return edge;
}

/* For three distinct points of a line, with `start` at one end: one of b's planes crosses the
 * line, and a comes before b if it is on the same side of that plane as the start. */
static bool comes_before(const bsp_plane *planes, const bsp_exact_point *points, uint32_t start,
                         uint32_t a, uint32_t b)
{
    for (int i = 0; i < 3; i++) {
        const bsp_plane_ref plane = points[b].triple.planes[i];
        const int side = bsp_point_side(planes, &points[start], plane);
        if (side != 0)
            return bsp_point_side(planes, &points[a], plane) == side;
    }
    return false;
}

/* Floats bring the points nearly into order, and exact tests finish the job. */
void bsp_point_set_order(bsp_arena *scratch, const bsp_plane *planes, const bsp_point_set *set,
                         uint32_t start, bsp_keyed *entries, uint32_t count)
{
    const bsp_exact_point *const points = set->points.items;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_vec3 way =
            bsp_vec3_sub(points[entries[i].item].corner.at, points[start].corner.at);
        entries[i].key = bsp_sort_key((float)bsp_vec3_dot(way, way));
    }
    bsp_sort(scratch, entries, count);
    for (uint32_t i = 1; i < count; i++) {
        const bsp_keyed moved = entries[i];
        uint32_t at = i;
        for (; at > 0 && comes_before(planes, points, start, moved.item, entries[at - 1].item);
             at--)
            entries[at] = entries[at - 1];
        entries[at] = moved;
    }
}
