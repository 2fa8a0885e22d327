#include "verify/bsp/hull.h"

verify_hull verify_hull_of(const bsp_quake_file *file, uint32_t model, uint32_t number)
{
    return (verify_hull){file, model, number,
                         number == 0 ? file->models.items[model].heads[0]
                                     : bsp_quake_hull_root(file, model, number)};
}

bsp_contents verify_hull_contents(const verify_hull *hull, int32_t child)
{
    enum { FIRST_CURRENT = -9, LAST_CURRENT = -14 };
    if (hull->number > 0)
        return child == BSP_QUAKE_SOLID ? BSP_CONTENTS_SOLID : BSP_CONTENTS_EMPTY;
    const int32_t contents = hull->file->leaves.items[bsp_quake_child_leaf(child)].contents;
    if (bsp_quake_is_quake2(hull->file->dialect))
        return bsp_contents_of_bits((uint32_t)contents);
    switch (contents) {
    case BSP_QUAKE_SOLID:
        return BSP_CONTENTS_SOLID;
    case BSP_QUAKE_SKY:
        return BSP_CONTENTS_SKY;
    case BSP_QUAKE_WATER:
        return BSP_CONTENTS_WATER;
    case BSP_QUAKE_SLIME:
        return BSP_CONTENTS_SLIME;
    case BSP_QUAKE_LAVA:
        return BSP_CONTENTS_LAVA;
    default:
        return contents <= FIRST_CURRENT && contents >= LAST_CURRENT ? BSP_CONTENTS_WATER
                                                                     : BSP_CONTENTS_EMPTY;
    }
}

bsp_contents verify_hull_contents_at(const verify_hull *hull, bsp_vec3 point)
{
    int32_t child = hull->root;
    while (child >= 0)
        child = verify_hull_child(hull, child,
                                  verify_height(verify_hull_plane(hull, child), point) < 0);
    return verify_hull_contents(hull, child);
}

bool verify_filter_next(verify_filter *filter, verify_piece *piece)
{
    if (filter->next.polygon.count == 0 && filter->pending.count == 0)
        return false;
    *piece = filter->next.polygon.count > 0 ? filter->next : BSP_POP(filter->pending);
    filter->next.polygon.count = 0;
    for (; piece->child >= 0; filter->steps++) {
        const verify_plane plane = verify_hull_plane(filter->hull, piece->child);
        const bsp_side side = verify_polygon_side(piece->polygon, plane);
        if (side == BSP_SIDE_ACROSS) {
            verify_polygon parts[2];
            verify_polygon_split(filter->arena, piece->polygon, plane, parts);
            BSP_PUSH(filter->arena, filter->pending,
                     (verify_piece){parts[BSP_BACK],
                                    verify_hull_child(filter->hull, piece->child, BSP_BACK)});
            piece->polygon = parts[BSP_FRONT];
        }
        const bool is_behind = side == BSP_SIDE_ON ? bsp_vec3_dot(plane.normal, filter->facing) < 0
                                                   : side == BSP_SIDE_BACK;
        piece->child = verify_hull_child(filter->hull, piece->child, is_behind);
    }
    return true;
}
