#include "query/ray.h"

/* The stack needs room for no more subtrees than this, however deep the tree. It takes the near
 * side first until half are in use, and from then on the smaller side, which can happen only as
 * often as the number of nodes can be halved. */
enum { MOST_PENDING = 64 };

/* The part of the ray that lies in a child's cell. */
typedef struct segment {
    double start, end;
    bsp_plane_ref entered_by;
    bsp_child child;
} segment;

/* A subtree in which nothing blocks might as well be an empty leaf. */
static bsp_child child_of(const bsp_grid_node *node, uint32_t side, uint32_t blocking)
{
    const uint32_t is_clear = !(node->contents[side] & blocking);
    return (node->children[side] & (is_clear - 1)) |
           is_clear * bsp_grid_leaf(0, BSP_CONTENTS_EMPTY);
}

bool bsp_ray_enters(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
                    bsp_ray_entry *entry)
{
    const bsp_grid *const grid = &index->models[model].grid;
    const uint32_t blocking = mask << 1; /* Bit c is set if contents c stop it. */
    const double rounding = index->rounding;
    double first = HUGE_VAL;
    segment pending[MOST_PENDING];
    uint32_t count = 0;
    for (segment part = {0, 1, BSP_NONE, grid->root};; part = pending[--count]) {
        while (!bsp_is_leaf(part.child) && part.start < first) {
            const bsp_grid_node *const node = &grid->nodes[part.child];
            const bsp_halfspace *const plane = &index->planes[node->plane];
            const double height = bsp_height(plane, body->from);
            const double climb = bsp_vec3_dot(plane->normal, body->move);
            const double at_start = height + part.start * climb;
            const double at_end = height + part.end * climb;
            const bool dips = BSP_MIN(at_start, at_end) < -rounding;
            const bool rises = BSP_MAX(at_start, at_end) > rounding;
            if (!(dips & rises)) {
                part.child = child_of(node, dips, blocking);
                continue;
            }
            const uint32_t side = at_start < 0;
            const double fraction = -height / climb;
            const segment near = {part.start, fraction, part.entered_by,
                                  child_of(node, side, blocking)};
            const segment far = {fraction, part.end, node->plane, child_of(node, !side, blocking)};
            const bool in_order = count < MOST_PENDING / 2 || node->smaller_side == side;
            pending[count++] = in_order ? far : near;
            part = in_order ? near : far;
        }
        if (part.start < first && (blocking >> bsp_grid_leaf_contents(part.child) & 1)) {
            first = part.start;
            *entry = (bsp_ray_entry){first, part.entered_by, bsp_grid_leaf_contents(part.child)};
        }
        if (count == 0)
            return first < HUGE_VAL;
    }
}
