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

uint32_t bsp_point_set_add(bsp_arena *arena, const bsp_plane *planes, bsp_point_set *set,
                           const bsp_polygon *polygon, uint32_t corner)
{
    const bsp_exact_point point = bsp_polygon_point(polygon, corner);
    const bsp_vec3 at = point.corner.at;
    const bsp_box near = bsp_box_grown((bsp_box){at, at}, 4 * BSP_ROUNDING);
    for (uint64_t x = cell_along(near.min.x); x <= cell_along(near.max.x); x++) {
        for (uint64_t y = cell_along(near.min.y); y <= cell_along(near.max.y); y++) {
            for (uint64_t z = cell_along(near.min.z); z <= cell_along(near.max.z); z++) {
                const uint32_t found = find_in_cell(planes, set, hash_cell(x, y, z), &point);
                if (found != BSP_NONE)
                    return found;
            }
        }
    }
    const uint64_t hash = hash_cell(cell_along(at.x), cell_along(at.y), cell_along(at.z));
    bsp_hash_add(arena, &set->index, hash, set->points.count);
    BSP_PUSH(arena, set->points, point);
    return set->points.count - 1;
}
