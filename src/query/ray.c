#include "query/ray.h"

/* The part of the ray that lies in a child's cell. */
typedef struct stretch {
    double start, end;
    const bsp_halfspace *entered_by;
    bsp_child child;
} stretch;

typedef struct ray {
    const bsp_index *index;
    bsp_vec3 from, move;
    bsp_mask mask;
    bsp_ray_entry first;
} ray;

static void enter(ray *self, double fraction, const bsp_halfspace *plane, bsp_contents contents)
{
    if ((BSP_MASK_OF(contents) & self->mask) && fraction < self->first.fraction)
        self->first = (bsp_ray_entry){fraction, plane, contents};
}

static void cross_leaf(ray *self, stretch part)
{
    const bsp_level *const level = self->index->level;
    const bsp_leaf *const leaf = &level->leaves.items[bsp_leaf_index(part.child)];
    const double rounding = self->index->rounding;
    stretch sector = part;
    for (uint32_t i = leaf->walls.first; i < bsp_range_end(leaf->walls); i++) {
        const bsp_halfspace *const wall = &self->index->walls[i];
        const double height = bsp_height(wall, self->from);
        const double climb = bsp_vec3_dot(wall->normal, self->move);
        const double at_start = height + part.start * climb;
        const double at_end = height + part.end * climb;
        const bsp_contents behind = level->walls.items[i].behind;
        if (BSP_MIN(at_start, at_end) >= -rounding || behind == leaf->contents)
            continue;
        if (at_start >= -rounding) {
            const double fraction = BSP_MAX(-height / climb, part.start);
            enter(self, fraction, wall, behind);
            sector.end = BSP_MIN(sector.end, fraction);
        } else {
            enter(self, part.start, part.entered_by, behind);
            const double fraction = at_end > rounding ? -height / climb : HUGE_VAL;
            if (fraction > sector.start)
                sector = (stretch){fraction, sector.end, wall, part.child};
        }
    }
    if (sector.start < sector.end || leaf->walls.count == 0)
        enter(self, sector.start, sector.entered_by, leaf->contents);
}

bool bsp_ray_enters(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
                    bsp_ray_entry *entry)
{
    ray self = {index, body->from, body->move, mask, {.fraction = HUGE_VAL}};
    const double rounding = index->rounding;
    stretch pending[BSP_MOST_PENDING];
    pending[0] = (stretch){0, 1, NULL, index->models[model].root};
    for (uint32_t count = 1; count > 0;) {
        stretch part = pending[--count];
        if (part.start >= self.first.fraction)
            continue;
        while (!bsp_is_leaf(part.child)) {
            const bsp_fork *const fork = &index->forks[part.child];
            const double height = bsp_height(&fork->plane, self.from);
            const double climb = bsp_vec3_dot(fork->plane.normal, self.move);
            const double at_start = height + part.start * climb;
            const double at_end = height + part.end * climb;
            if (BSP_MIN(at_start, at_end) >= -rounding) {
                part.child = fork->children[BSP_FRONT];
            } else if (BSP_MAX(at_start, at_end) <= rounding) {
                part.child = fork->children[BSP_BACK];
            } else {
                const uint32_t side = at_start < 0;
                const double fraction = -height / climb;
                const stretch near = {part.start, fraction, part.entered_by, fork->children[side]};
                const stretch far = {fraction, part.end, &fork->plane, fork->children[!side]};
                const bool in_order = bsp_side_to_take(fork, side, count) == side;
                pending[count++] = in_order ? far : near;
                part = in_order ? near : far;
            }
        }
        cross_leaf(&self, part);
    }
    *entry = self.first;
    return self.first.fraction < HUGE_VAL;
}
