#include "targets/quake/thin_leaves.h"

#define THICKEST 0.125 /* In units. */

typedef BSP_ARRAY(bsp_vec3) winding;

typedef struct part {
    winding points; /* In steps. */
    bsp_child child;
} part;

bool bsp_leaf_is_thin_at(const bsp_level *level, const bsp_tree_view *view, uint32_t leaf,
                         uint32_t face)
{
    const double least_cosine = 0.9999;
    const bsp_face *const own = &level->faces.items[face];
    const bsp_vec3 normal = bsp_plane_normal(view->planes, own->plane);
    for (uint32_t link = view->leaf_parents[leaf]; link != BSP_NONE;
         link = view->node_parents[link / 2]) {
        const bsp_plane_ref bound = bsp_tree_parent_plane(view, link);
        if (bsp_vec3_dot(normal, bsp_plane_normal(view->planes, bound)) < least_cosine)
            continue;
        for (uint32_t i = 0; i < own->corners.count; i++) {
            const bsp_vec3 corner =
                bsp_scene_to_steps(&level->scene, bsp_face_point(level, own, i));
            if (bsp_plane_height(view->planes, bound, corner) * level->scene.precision.step >
                -THICKEST)
                return true;
        }
    }
    return false;
}

static winding in_front_of(bsp_arena *arena, const bsp_plane *planes, bsp_plane_ref plane,
                           winding whole)
{
    winding kept = {0};
    for (uint32_t i = 0; i < whole.count; i++) {
        const bsp_vec3 a = whole.items[i];
        const bsp_vec3 b = whole.items[bsp_ring_next(i, whole.count)];
        const double from = bsp_plane_height(planes, plane, a);
        const double to = bsp_plane_height(planes, plane, b);
        if (from >= 0)
            BSP_PUSH(arena, kept, a);
        if ((from >= 0) != (to >= 0))
            BSP_PUSH(arena, kept, bsp_vec3_lerp(a, b, from / (from - to)));
    }
    return kept;
}

bsp_indices bsp_leaves_just_in_front(bsp_arena *arena, const bsp_level *level, uint32_t face)
{
    const bsp_plane *const planes = bsp_level_planes(level);
    const bsp_face *const own = &level->faces.items[face];
    const bsp_vec3 forward = bsp_vec3_scale(bsp_plane_normal(planes, own->plane), THICKEST);
    part moved = {.child = level->models.items[0].root};
    for (uint32_t i = 0; i < own->corners.count; i++)
        BSP_PUSH(arena, moved.points,
                 bsp_scene_to_steps(&level->scene,
                                    bsp_vec3_add(bsp_face_point(level, own, i), forward)));

    bsp_indices leaves = {0};
    BSP_ARRAY(part) pending = {0};
    BSP_PUSH(arena, pending, moved);
    while (pending.count > 0) {
        const part next = BSP_POP(pending);
        if (bsp_is_leaf(next.child)) {
            BSP_PUSH(arena, leaves, bsp_leaf_index(next.child));
            continue;
        }
        const bsp_node *const node = &level->nodes.items[next.child];
        for (uint32_t side = 0; side < 2; side++) {
            const winding points = in_front_of(arena, planes, node->plane ^ side, next.points);
            if (points.count >= 3 && bsp_loop_area(points.items, points.count) > 1)
                BSP_PUSH(arena, pending, (part){points, node->children[side]});
        }
    }
    return leaves;
}
