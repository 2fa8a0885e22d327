#include "query/collide.h"

#include "query/locate.h"

typedef struct search {
    const bsp_index *index;
    bsp_vec3 point, viewer;
    bsp_mask mask;
    double reach; /* No face beyond this can be the nearest. */
    bsp_nearest best;
} search;

static double squared_distance_to(const bsp_bounds *bounds, bsp_vec3 point)
{
    const bsp_box box = bsp_box_of_bounds(bounds);
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double raised = BSP_MAX(point.v[axis], box.min.v[axis]);
        const double outside = point.v[axis] - BSP_MIN(raised, box.max.v[axis]);
        sum += outside * outside;
    }
    return sum;
}

static void consider(search *self, const bsp_facet *facet)
{
    const bsp_gap gap = bsp_facet_gap(facet, self->point);
    if (gap.distance > self->reach)
        return;
    const double rounding = self->index->rounding;
    const bsp_nearest *const best = &self->best;
    if (!best->facet || gap.distance < best->gap.distance - rounding ||
        bsp_height(&facet->plane, self->viewer) > bsp_height(&best->facet->plane, self->viewer)) {
        self->best = (bsp_nearest){facet, gap};
        self->reach = BSP_MIN(self->reach, gap.distance + rounding);
    }
}

static void search_leaf(search *self, const bsp_leaf *leaf)
{
    const bsp_index *const index = self->index;
    if (BSP_MASK_OF(leaf->contents) & self->mask)
        return;
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++) {
        const uint32_t face = index->level->leaf_faces.items[i];
        const bsp_facet *const facet = &index->facets[face];
        if (squared_distance_to(&index->facet_bounds[face], self->point) <=
                self->reach * self->reach &&
            fabs(bsp_height(&facet->plane, self->point)) <= self->reach &&
            (facet->contents & self->mask) && facet != self->best.facet)
            consider(self, facet);
    }
}

bsp_nearest bsp_nearest_face(const bsp_index *index, uint32_t model, const bsp_vec3 *point,
                             double radius, bsp_mask mask, const bsp_vec3 *viewer)
{
    search self = {index, *point, *viewer, mask, radius, {0}};
    struct {
        double distance; /* No more than that to its cell. */
        bsp_child child;
    } pending[BSP_MOST_PENDING];
    pending[0].distance = 0;
    pending[0].child = index->models[model].root;
    for (uint32_t count = 1; count > 0;) {
        bsp_child child = pending[--count].child;
        if (pending[count].distance > self.reach)
            continue;
        while (!bsp_is_leaf(child)) {
            const bsp_fork *const fork = &index->forks[child];
            const double height = bsp_height(&fork->plane, self.point);
            const uint32_t near = height < 0;
            const bool straddles = fabs(height) <= self.reach;
            const uint32_t side = straddles ? bsp_side_to_take(fork, near, count) : near;
            pending[count].distance = side == near ? fabs(height) : 0;
            pending[count].child = fork->children[!side];
            count += straddles;
            child = fork->children[side];
        }
        search_leaf(&self, &index->level->leaves.items[bsp_leaf_index(child)]);
    }
    return self.best;
}

/* The search widens by steps, since the way out is mostly near. */
static bsp_nearest way_out(const bsp_index *index, uint32_t model, const bsp_vec3 *centre,
                           bsp_mask mask)
{
    const bsp_box *const frame = &index->models[model].frame;
    const double size = bsp_vec3_length(bsp_vec3_sub(frame->max, frame->min));
    const double radii[] = {size / 256, size / 64, size / 16, HUGE_VAL};
    bsp_nearest nearest = {0};
    for (size_t i = 0; i < BSP_COUNT_OF(radii) && !nearest.facet; i++)
        nearest = bsp_nearest_face(index, model, centre, radii[i], mask, centre);
    return nearest;
}

static bsp_collision buried(const bsp_index *index, uint32_t model, const bsp_vec3 *centre,
                            double radius, bsp_mask mask, bsp_mask contents)
{
    const bsp_nearest out = way_out(index, model, centre, mask);
    bsp_collision collision = {radius + out.gap.distance, bsp_vec3_of(0, 0, 0), BSP_NONE, contents};
    if (!out.facet) {
        collision.normal.v[index->level->scene.up] = 1;
        return collision;
    }
    collision.face = out.facet->number;
    collision.normal = out.gap.distance > index->rounding ? bsp_vec3_negate(out.gap.normal)
                                                          : out.facet->plane.normal;
    return collision;
}

bool bsp_collide(const bsp_index *index, uint32_t model, const bsp_vec3 *centre, double radius,
                 bsp_mask mask, bsp_collision *collision)
{
    const bsp_mask contents = BSP_MASK_OF(bsp_locate(index, model, *centre).contents);
    if (contents & mask) {
        *collision = buried(index, model, centre, radius, mask, contents);
        return true;
    }
    const bsp_nearest near =
        bsp_nearest_face(index, model, centre, radius - index->skin, mask, centre);
    if (!near.facet)
        return false;
    *collision = (bsp_collision){radius - near.gap.distance,
                                 near.gap.distance > index->rounding ? near.gap.normal
                                                                     : near.facet->plane.normal,
                                 near.facet->number, near.facet->contents};
    return true;
}
