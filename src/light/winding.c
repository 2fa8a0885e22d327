#include "light/winding.h"

/* In units: a corner that is nearer than this to the line between its neighbours is on it. */
#define STRAIGHT 0.004

void light_drop_straight_corners(light_winding *winding)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < winding->count; i++) {
        const bsp_vec3 before = winding->items[kept > 0 ? kept - 1 : winding->count - 1];
        const bsp_vec3 chord =
            bsp_vec3_sub(winding->items[bsp_ring_next(i, winding->count)], before);
        const bsp_vec3 area = bsp_vec3_cross(chord, bsp_vec3_sub(winding->items[i], before));
        if (bsp_vec3_dot(area, area) > STRAIGHT * STRAIGHT * bsp_vec3_dot(chord, chord))
            winding->items[kept++] = winding->items[i];
    }
    winding->count = kept;
}

light_winding light_face_winding(bsp_arena *arena, const light_job *job, const light_face *face)
{
    light_winding winding = {BSP_NEW(arena, bsp_vec3, face->corners.count), face->corners.count,
                             face->corners.count};
    for (uint32_t i = 0; i < winding.count; i++)
        winding.items[i] = light_vec3(job->corners[face->corners.first + i].at);
    light_drop_straight_corners(&winding);
    return winding;
}

light_winding light_clip_winding(bsp_arena *arena, light_winding winding, bsp_vec3 normal,
                                 double distance)
{
    light_winding kept = {0};
    for (uint32_t i = 0; i < winding.count; i++) {
        const bsp_vec3 from = winding.items[i];
        const bsp_vec3 to = winding.items[bsp_ring_next(i, winding.count)];
        const double start = bsp_vec3_dot(normal, from) - distance;
        const double end = bsp_vec3_dot(normal, to) - distance;
        if (start >= 0)
            BSP_PUSH(arena, kept, from);
        if (start * end < 0)
            BSP_PUSH(arena, kept, bsp_vec3_lerp(from, to, start / (start - end)));
    }
    return kept;
}

bsp_box light_winding_box(light_winding winding)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < winding.count; i++)
        bsp_box_add(&box, winding.items[i]);
    return box;
}

light_windings light_dice_winding(bsp_arena *arena, light_winding winding, double spacing,
                                  double margin)
{
    enum { MOST_PIECES = 1 << 14 };
    light_windings pieces = {0};
    BSP_PUSH(arena, pieces, winding);
    for (uint32_t i = 0; i < pieces.count && pieces.count < MOST_PIECES;) {
        const light_winding whole = pieces.items[i];
        const bsp_box box = light_winding_box(whole);
        int axis = 0;
        double cut = 0;
        for (; axis < 3; axis++) {
            cut = spacing * floor((box.min.v[axis] + box.max.v[axis]) / 2 / spacing + 0.5);
            if (box.max.v[axis] - cut >= margin && cut - box.min.v[axis] >= margin)
                break;
        }
        if (axis == 3) {
            i++;
            continue;
        }
        const bsp_vec3 normal = bsp_vec3_of(axis == 0, axis == 1, axis == 2);
        pieces.items[i] = light_clip_winding(arena, whole, normal, cut);
        BSP_PUSH(arena, pieces, light_clip_winding(arena, whole, bsp_vec3_negate(normal), -cut));
    }
    return pieces;
}

bsp_vec3 light_mean_corner(light_winding winding)
{
    bsp_vec3 sum = {0};
    for (uint32_t i = 0; i < winding.count; i++)
        sum = bsp_vec3_add(sum, winding.items[i]);
    return bsp_vec3_scale(sum, 1.0 / BSP_MAX(winding.count, 1));
}

bsp_vec3 light_centroid(light_winding winding)
{
    bsp_vec3 sum = {0};
    double total = 0;
    for (uint32_t i = 2; i < winding.count; i++) {
        bsp_vec3 corners[3] = {winding.items[0], winding.items[i - 1], winding.items[i]};
        const double area = bsp_loop_area(corners, 3);
        sum = bsp_vec3_add(sum,
                           bsp_vec3_scale(light_mean_corner((light_winding){corners, 3, 3}), area));
        total += area;
    }
    return total > 0 ? bsp_vec3_scale(sum, 1 / total) : light_mean_corner(winding);
}
