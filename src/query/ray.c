#include "query/ray.h"

#include <float.h>

/* A walk needs room to put off no more subtrees than this, however deep the tree. It takes the near
 * side first until half are in use, and from then on the smaller side, which can happen only as
 * often as the number of forks can be halved. */
enum { MOST_PENDING = 64 };

/* The part of the ray that lies in a child's cell. */
typedef struct stretch {
    double start, end;
    bsp_plane_ref entered_by;
    bsp_child child;
} stretch;

typedef struct ray {
    const bsp_index *index;
    const bsp_grid *grid;
    const bsp_body *body;
    uint32_t blocking; /* Bit c is set if contents c stop it. */
    bsp_ray_entry *first;
} ray;

/* A subtree in which nothing blocks might as well be an empty leaf. */
static bsp_child child_of(const ray *self, const bsp_fork *fork, uint32_t side)
{
    const uint32_t is_clear = !(fork->contents[side] & self->blocking);
    return (fork->children[side] & (is_clear - 1)) | is_clear * bsp_tip(0, BSP_CONTENTS_EMPTY);
}

static bool enters_tree(const ray *self, bsp_child root, double start, double end)
{
    const bsp_vec3 from = self->body->from;
    const bsp_vec3 move = self->body->move;
    const double rounding = self->index->rounding;
    double first = HUGE_VAL;
    stretch pending[MOST_PENDING];
    uint32_t count = 0;
    for (stretch part = {start, end, BSP_NONE, root};; part = pending[--count]) {
        while (!bsp_is_leaf(part.child) && part.start < first) {
            const bsp_fork *const fork = &self->grid->forks[part.child];
            const bsp_halfspace *const plane = &self->index->planes[fork->plane];
            const double height = bsp_height(plane, from);
            const double climb = bsp_vec3_dot(plane->normal, move);
            const double at_start = height + part.start * climb;
            const double at_end = height + part.end * climb;
            const bool dips = BSP_MIN(at_start, at_end) < -rounding;
            const bool rises = BSP_MAX(at_start, at_end) > rounding;
            if (!(dips & rises)) {
                part.child = child_of(self, fork, dips);
                continue;
            }
            const uint32_t side = at_start < 0;
            const double fraction = -height / climb;
            const stretch near = {part.start, fraction, part.entered_by,
                                  child_of(self, fork, side)};
            const stretch far = {fraction, part.end, fork->plane, child_of(self, fork, !side)};
            const bool in_order = count < MOST_PENDING / 2 || fork->smaller_side == side;
            pending[count++] = in_order ? far : near;
            part = in_order ? near : far;
        }
        if (part.start < first && (self->blocking >> bsp_tip_contents(part.child) & 1)) {
            first = part.start;
            *self->first = (bsp_ray_entry){first, part.entered_by, bsp_tip_contents(part.child)};
        }
        if (count == 0)
            return first < HUGE_VAL;
    }
}

/* Steps from cell to cell, as Amanatides and Woo (1987) do. */
static bool enters_cells(const ray *self, double start, double end)
{
    const bsp_grid *const grid = self->grid;
    const uint32_t strides[3] = {1, grid->size[0], grid->size[0] * grid->size[1]};
    double leaves_at[3]; /* The fraction at which it leaves the cell across each axis. */
    double crossing[3];
    uint32_t steps[3];
    uint32_t steps_left[3];
    uint32_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double place = bsp_grid_place(grid, axis, self->body->from.v[axis]);
        const double speed = self->body->move.v[axis] * grid->scale.v[axis];
        const uint32_t layer = bsp_grid_layer(grid, axis, place + start * speed);
        const uint32_t rises = speed > 0;
        crossing[axis] = 1 / fabs(speed);
        /* DBL_MIN keeps a ray that lies along a border from multiplying zero by infinity. */
        leaves_at[axis] = (fabs(layer + rises - place) + DBL_MIN) * crossing[axis];
        steps[axis] = (2 * rises - 1) * strides[axis];
        steps_left[axis] = rises ? grid->size[axis] - 1 - layer : layer;
        cell += layer * strides[axis];
    }
    for (;;) {
        const uint32_t sooner = leaves_at[1] < leaves_at[0];
        const uint32_t axis = leaves_at[2] < leaves_at[sooner] ? 2 : sooner;
        const bool is_last = (leaves_at[axis] >= end) | (steps_left[axis] == 0);
        const double leaves = is_last ? end : BSP_MAX(leaves_at[axis], start);
        if ((grid->contents[cell] & self->blocking) &&
            enters_tree(self, grid->roots[cell], start, leaves))
            return true;
        if (is_last)
            return false;
        start = leaves;
        cell += steps[axis];
        leaves_at[axis] += crossing[axis];
        steps_left[axis]--;
    }
}

bool bsp_ray_enters(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
                    bsp_ray_entry *entry)
{
    const bsp_grid *const grid = &index->models[model].grid;
    const ray self = {index, grid, body, mask << 1, entry};
    double start = 0;
    double end = 1;
    const bool within =
        bsp_box_holds(&grid->box, body->from) && bsp_box_holds(&grid->box, bsp_body_at(body, 1));
    if (!within && !bsp_clip_to_box(&grid->box, &body->from, &body->move, &start, &end))
        return enters_tree(&self, grid->root, 0, 1);
    return (start > 0 && enters_tree(&self, grid->root, 0, start)) ||
           enters_cells(&self, start, end) || (end < 1 && enters_tree(&self, grid->root, end, 1));
}
