#include "query/collide.h"

#include "query/locate.h"

typedef struct search {
    const bsp_index *index;
    uint32_t model;
    const bsp_vec3 *point, *viewer;
    bsp_mask mask;
    bool from_inside;
    double reach; /* No face beyond this can be the nearest. */
    bsp_nearest best;
} search;

/* The floor of a pool is no way out of the water if solid blocks too. */
static bool leads_out(const search *self, const bsp_trace_face *trace_face, const bsp_gap *gap)
{
    const bsp_vec3 foot = bsp_vec3_sub(*self->point, bsp_vec3_scale(gap->normal, gap->distance));
    const bsp_vec3 onward = gap->distance > self->index->rounding ? bsp_vec3_negate(gap->normal)
                                                                  : trace_face->plane.normal;
    const bsp_vec3 beyond = bsp_vec3_add(foot, bsp_vec3_scale(onward, self->index->skin));
    return !(bsp_contents_at(self->index, self->model, &beyond) & self->mask);
}

static void consider(search *self, const bsp_trace_face *trace_face)
{
    if (!(trace_face->contents & self->mask) ||
        fabs(bsp_height(&trace_face->plane, *self->point)) > self->reach)
        return;
    const bsp_gap gap = bsp_trace_face_gap(trace_face, *self->point);
    if (gap.distance > self->reach || (self->from_inside && !leads_out(self, trace_face, &gap)))
        return;
    const double rounding = self->index->rounding;
    const bsp_nearest *const best = &self->best;
    if (!best->trace_face || gap.distance < best->gap.distance - rounding ||
        bsp_height(&trace_face->plane, *self->viewer) >
            bsp_height(&best->trace_face->plane, *self->viewer)) {
        self->best = (bsp_nearest){trace_face, gap};
        self->reach = BSP_MIN(self->reach, gap.distance + rounding);
    }
}

static double visit(void *context, uint32_t face)
{
    search *const self = context;
    consider(self, &self->index->trace_faces[face]);
    return 0;
}

static void search_within(search *self, double radius)
{
    const bsp_body ball = {.from = *self->point, .radius = fmax(radius, 0)};
    self->reach = radius;
    self->index->kernel.find_faces(self->index, self->model,
                                   &(bsp_search){&ball, self->mask, 0, false, visit, self});
}

bsp_nearest bsp_nearest_face(const bsp_index *index, uint32_t model, const bsp_vec3 *point,
                             double radius, bsp_mask mask, const bsp_vec3 *viewer)
{
    search self = {index, model, point, viewer, mask, .from_inside = false};
    search_within(&self, radius);
    return self.best;
}

/* The search widens by steps, since the way out is mostly near. */
static bsp_nearest way_out(const bsp_index *index, uint32_t model, const bsp_vec3 *centre,
                           bsp_mask mask)
{
    const bsp_box *const frame = &index->models[model].frame;
    const double size = bsp_vec3_length(bsp_vec3_sub(frame->max, frame->min));
    const double radii[] = {size / 256, size / 64, size / 16, 4 * BSP_LARGEST_ARGUMENT};
    search self = {index, model, centre, centre, mask, .from_inside = true};
    for (size_t i = 0; i < BSP_COUNT_OF(radii) && !self.best.trace_face; i++)
        search_within(&self, radii[i]);
    return self.best;
}

static bsp_collision buried(const bsp_index *index, uint32_t model, const bsp_vec3 *centre,
                            double radius, bsp_mask mask, bsp_mask contents)
{
    const bsp_nearest out = way_out(index, model, centre, mask);
    bsp_collision collision = {radius + out.gap.distance, bsp_vec3_of(0, 0, 0), BSP_NONE, contents};
    if (!out.trace_face) {
        collision.normal.v[index->level->scene.up] = 1;
        return collision;
    }
    collision.face = out.trace_face->number;
    collision.normal = out.gap.distance > index->rounding ? bsp_vec3_negate(out.gap.normal)
                                                          : out.trace_face->plane.normal;
    return collision;
}

bool bsp_collide(const bsp_index *index, uint32_t model, const bsp_vec3 *centre, double radius,
                 bsp_mask mask, bsp_collision *collision)
{
    const bsp_mask contents = bsp_contents_at(index, model, centre);
    if (contents & mask) {
        *collision = buried(index, model, centre, radius, mask, contents);
        return true;
    }
    const bsp_nearest near =
        bsp_nearest_face(index, model, centre, radius - index->skin, mask, centre);
    if (!near.trace_face)
        return false;
    *collision = (bsp_collision){
        radius - near.gap.distance,
        near.gap.distance > index->rounding ? near.gap.normal : near.trace_face->plane.normal,
        near.trace_face->number, near.trace_face->contents};
    return true;
}
