#include "targets/quake/hull_bevels.h"

#include "common/level/walk.h"

/* In units. */
#define STANDOFF 0.03125    /* How far short of a plane an engine looks, and keeps a box. */
#define LEAST_LENGTH 0x1p-8 /* Of an overhang that is worth a node. */
#define NARROW 0.25         /* An overhang this narrow is tested along its tip only. */

/* The part of a line that lies within a subtree, in grid steps. */
typedef struct segment {
    bsp_vec3 ends[2];
    bsp_child child;
} segment;

typedef BSP_ARRAY(segment) segments;

typedef struct bevel_search {
    const bsp_hulls *hulls;
    bsp_tree_view view;
    double step;
    bsp_arena *arena;
    bsp_arena *scratch;
    bsp_quake_bevels bevels;
} bevel_search;

/* Divides the pending segments until one ends in a leaf that is solid, or open, as asked. */
static bool next_segment(const bevel_search *self, segments *pending, bool solid, segment *found)
{
    while (pending->count > 0) {
        *found = BSP_POP(*pending);
        while (!bsp_is_leaf(found->child)) {
            const bsp_node *const node = &self->view.nodes[found->child];
            const double from = bsp_plane_height(self->view.planes, node->plane, found->ends[0]);
            const double to = bsp_plane_height(self->view.planes, node->plane, found->ends[1]);
            found->child = node->children[from < 0];
            if ((from < 0) == (to < 0))
                continue;
            const bsp_vec3 cut = bsp_vec3_lerp(found->ends[0], found->ends[1], from / (from - to));
            BSP_PUSH(self->scratch, *pending,
                     (segment){{cut, found->ends[1]}, node->children[to < 0]});
            found->ends[1] = cut;
        }
        const double length = bsp_vec3_length(bsp_vec3_sub(found->ends[1], found->ends[0]));
        if (self->hulls->solid[bsp_leaf_index(found->child)] == solid &&
            length * self->step > LEAST_LENGTH)
            return true;
    }
    return false;
}

static segments moved(const bevel_search *self, const bsp_vec3 ends[2], bsp_vec3 direction,
                      double units, bsp_child child)
{
    const bsp_vec3 by = bsp_vec3_scale(direction, units / self->step);
    segments one = {0};
    BSP_PUSH(self->scratch, one,
             (segment){{bsp_vec3_add(ends[0], by), bsp_vec3_add(ends[1], by)}, child});
    return one;
}

static bsp_child root_above(const bevel_search *self, bsp_child child)
{
    for (uint32_t link; (link = bsp_tree_parent(&self->view, child)) != BSP_NONE;)
        child = link / 2;
    return child;
}

/* `tip` is where the wedge's side has got a standoff past the crossed plane. A box keeps that far
 * from what is really there, so it meets the overhang only if there is as much clearance behind the
 * tip. */
static bool stops_a_box(const bevel_search *self, segments tip, bsp_vec3 inward, double width,
                        uint32_t node)
{
    const double clearance = 0.9 * STANDOFF;
    for (segment solid, open; next_segment(self, &tip, true, &solid);) {
        segments behind = moved(self, solid.ends, inward, clearance, root_above(self, node));
        if (width > NARROW || next_segment(self, &behind, false, &open))
            return true;
    }
    return false;
}

/* For an edge of the section that a node's plane makes of its cell. */
static void examine_edge(bevel_search *self, uint32_t number, const bsp_vec3 ends[2],
                         bsp_plane_ref crossed)
{
    const double least_lean = 1e-3;
    const bsp_node *const node = &self->view.nodes[number];
    const bsp_vec3 normal = bsp_plane_normal(self->view.planes, node->plane);
    const bsp_vec3 outward = bsp_plane_normal(self->view.planes, crossed);
    const bsp_vec3 along = bsp_vec3_sub(ends[1], ends[0]);
    const double lean = bsp_vec3_dot(normal, outward);
    if (fabs(lean) < least_lean || bsp_vec3_length(along) * self->step <= LEAST_LENGTH)
        return;

    const uint32_t wedge = lean > 0 ? BSP_FRONT : BSP_BACK;
    const bsp_vec3 inward = bsp_vec3_scale(normal, lean > 0 ? 1 : -1);
    const bsp_vec3 onward = bsp_vec3_unit(bsp_vec3_cross(along, normal));
    const double slope = bsp_vec3_dot(onward, outward);
    const bsp_child child = node->children[wedge];
    /* Between planes that are nearly parallel, an overhang reaches too far for its tip to tell. */
    const bool may_stop_a_box =
        slope < STANDOFF ? !bsp_is_leaf(child) || self->hulls->solid[bsp_leaf_index(child)]
                         : stops_a_box(self, moved(self, ends, onward, STANDOFF / slope, child),
                                       inward, STANDOFF / slope, number);
    if (!may_stop_a_box)
        return;
    const bsp_vec3 perpendicular = bsp_vec3_unit(bsp_vec3_cross(along, outward));
    const bsp_vec3 facing = bsp_vec3_scale(perpendicular, lean > 0 ? 1 : -1);
    BSP_PUSH(
        self->arena, self->bevels,
        (bsp_quake_bevel){facing, bsp_vec3_dot(facing, ends[0]) * self->step, number, wedge ^ 1});
}

bsp_quake_bevels bsp_quake_find_hull_bevels(bsp_arena *arena, const bsp_scene *expanded,
                                            const bsp_hulls *hulls)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    const uint32_t count = hulls->nodes.count;
    bevel_search self = {hulls, hulls->view, expanded->precision.step, arena, .scratch = scratch};
    for (uint32_t node = 0; node < count; node++) {
        const bsp_arena_mark mark = bsp_arena_here(scratch);
        const bsp_polygon *const section = hulls->sections[node];
        for (uint32_t i = 0; section && i < section->count; i++) {
            const bsp_vec3 ends[2] = {section->corners[i].at,
                                      section->corners[bsp_ring_next(i, section->count)].at};
            examine_edge(&self, node, ends, section->corners[i].edge);
        }
        bsp_arena_rewind(scratch, mark);
    }
    bsp_arena_free(scratch);
    return self.bevels;
}
