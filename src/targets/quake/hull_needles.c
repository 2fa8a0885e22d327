#include "targets/quake/hull_needles.h"

#define THICKEST_NEEDLE                                                                            \
    0x1p-6 /* In units: half of the distance that an engine keeps from solid.                      \
            */

typedef struct needle_search {
    const bsp_hulls *hulls;
    bsp_arena *scratch;
    double thickest; /* In steps. */
} needle_search;

static double distance_between(bsp_vec3 a, bsp_vec3 b)
{
    return bsp_vec3_length(bsp_vec3_sub(a, b));
}

static bsp_vec3 farthest_corner(const bsp_polygon *polygon, bsp_vec3 from)
{
    bsp_vec3 farthest = from;
    for (uint32_t i = 0; i < polygon->count; i++)
        if (distance_between(polygon->corners[i].at, from) > distance_between(farthest, from))
            farthest = polygon->corners[i].at;
    return farthest;
}

static bool lies_along(const needle_search *self, const bsp_polygon *polygon,
                       const bsp_vec3 ends[2])
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        const bsp_vec3 at = polygon->corners[i].at;
        if (distance_between(at, bsp_nearest_on_segment(ends[0], ends[1], at)) > self->thickest)
            return false;
    }
    return true;
}

/* Whether the child's whole cell lies along a diagonal of the section that its parent makes. Each
 * side of the cell is a section of an ancestor, cut down by the nodes below that. */
static bool is_needle(const needle_search *self, bsp_child child, const bsp_polygon *section)
{
    const bsp_vec3 start = farthest_corner(section, section->corners[0].at);
    const bsp_vec3 ends[2] = {start, farthest_corner(section, start)};
    if (!lies_along(self, section, ends))
        return false;
    const bsp_tree_view *const view = &self->hulls->view;
    const uint32_t first = bsp_tree_parent(view, child);
    for (uint32_t link = first; (link = bsp_tree_parent(view, link / 2)) != BSP_NONE;) {
        const bsp_polygon *side = self->hulls->sections[link / 2];
        for (uint32_t below = first; side && below != link;
             below = bsp_tree_parent(view, below / 2))
            side = bsp_polygon_clip(self->scratch, view->planes, side,
                                    bsp_tree_parent_plane(view, below));
        if (side && !lies_along(self, side, ends))
            return false;
    }
    return true;
}

static uint32_t outermost_leaf(const bsp_hulls *hulls, bsp_child child, uint32_t side)
{
    while (!bsp_is_leaf(child))
        child = hulls->nodes.items[child].children[side];
    return bsp_leaf_index(child);
}

static void fill(const bsp_hulls *hulls, bsp_child child)
{
    const uint32_t last = outermost_leaf(hulls, child, BSP_BACK);
    for (uint32_t leaf = outermost_leaf(hulls, child, BSP_FRONT); leaf <= last; leaf++)
        hulls->solid[leaf] = true;
}

void bsp_quake_fill_hull_needles(bsp_arena *arena, const bsp_scene *expanded, bsp_hulls *hulls)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    const needle_search self = {hulls, scratch, THICKEST_NEEDLE / expanded->precision.step};
    bool *const all_solid = BSP_NEW(scratch, bool, hulls->nodes.count);
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    for (uint32_t node = hulls->nodes.count; node-- > 0;) {
        const bsp_child *const children = hulls->nodes.items[node].children;
        bool solid[2];
        for (int side = 0; side < 2; side++)
            solid[side] = (bsp_is_leaf(children[side]) ? hulls->solid
                                                       : all_solid)[bsp_leaf_index(children[side])];
        all_solid[node] = solid[BSP_FRONT] && solid[BSP_BACK];
        const bsp_child other = children[solid[BSP_FRONT]];
        if (solid[BSP_FRONT] != solid[BSP_BACK] && hulls->sections[node] &&
            is_needle(&self, other, hulls->sections[node])) {
            fill(hulls, other);
            all_solid[node] = true;
        }
        bsp_arena_rewind(scratch, mark);
    }
    bsp_arena_free(scratch);
}
