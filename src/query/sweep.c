#include "query/sweep.h"

#include "query/collide.h"
#include "query/locate.h"

/* A share of a coordinate: 16 times the most that rounding to a float changes it. */
#define FLOAT_SLACK 0x1p-20

typedef struct search {
    const bsp_blockers *blockers;
    const bsp_body *body;
    const bsp_clip_brushes *clips; /* Those being searched. */
    bsp_face_sweep faces;
    bsp_touch best;
} search;

static bool is_passed(const bsp_blockers *blockers, uint32_t object)
{
    const bsp_object *const objects = blockers->index->level->scene.objects.items;
    for (; blockers->passed != BSP_NONE && object != BSP_NONE; object = objects[object].parent)
        if (object == blockers->passed)
            return true;
    return false;
}

static uint32_t object_of_face(const bsp_index *index, const bsp_trace_face *trace_face)
{
    const uint32_t surface = index->level->faces.items[trace_face - index->trace_faces].surface;
    return surface == BSP_NONE ? BSP_NONE : index->level->scene.surfaces.items[surface].object;
}

static uint32_t object_of_number(const bsp_index *index, uint32_t model, uint32_t number)
{
    return number == BSP_NONE ? BSP_NONE
                              : object_of_face(index, bsp_drawn_trace_face(index, model, number));
}

/* The tree cannot say whose solid a point is in. So with an object to pass over, only the solid of
 * the structure counts, which is in no cluster. */
static bool is_buried(const bsp_blockers *blockers, uint32_t model, const bsp_vec3 *point)
{
    return bsp_contents_at(blockers->index, model, point) & blockers->mask &&
           (blockers->passed == BSP_NONE || model != 0 ||
            bsp_locate(blockers->index, model, *point).cluster == BSP_NONE);
}

static const bsp_clip_brush *clip_brush_at(const search *self, uint32_t number)
{
    const bsp_clip_brush *const brush = &self->clips->brushes.items[number];
    return brush->kinds & self->blockers->mask && !is_passed(self->blockers, brush->object) ? brush
                                                                                            : NULL;
}

/* If the body's centre is in the brush: the way out by the nearest side. */
static bsp_touch inside_clip(const search *self, const bsp_clip_brush *brush)
{
    bsp_touch out = {
        true, {0, bsp_vec3_of(0, 0, 0), BSP_NONE, brush->kinds, true}, HUGE_VAL, brush->object};
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++) {
        const bsp_halfspace *const plane = &self->clips->sides.items[i].plane;
        const double height = bsp_height(plane, self->body->from);
        if (height >= -self->blockers->index->rounding)
            return BSP_NO_TOUCH;
        const double depth = bsp_body_reach(self->body, plane->normal) - height;
        if (depth < out.depth) {
            out.depth = depth;
            out.hit.normal = plane->normal;
        }
    }
    return out;
}

static void search_clips(search *self, uint32_t model, double end, bsp_face_visitor *visit)
{
    const bsp_blockers *const blockers = self->blockers;
    for (uint32_t i = 0; blockers->mask & BSP_MASK_CLIPS && i < blockers->clip_count; i++) {
        self->clips = &blockers->clips[i];
        if (self->clips->bvhs)
            blockers->index->kernel.find_in_bvh(
                blockers->index, &self->clips->bvhs[model],
                &(bsp_search){self->body, 0, end, false, visit, self});
    }
}

static void deepen_by_face(search *self, const bsp_trace_face *trace_face, uint32_t object)
{
    const bsp_index *const index = self->blockers->index;
    bsp_penetration found;
    if (bsp_is_box(index, self->body)) {
        found = bsp_box_penetration(index, trace_face, self->body);
    } else {
        const bsp_gap gap = bsp_trace_face_gap(trace_face, self->body->from);
        found = (bsp_penetration){self->body->radius - gap.distance, gap.normal};
    }
    if (found.depth > BSP_MAX(index->skin, self->best.depth))
        self->best = (bsp_touch){true,
                                 {0, found.normal, trace_face->number, trace_face->contents, true},
                                 found.depth,
                                 object};
}

static double overlap_face(void *context, uint32_t face)
{
    search *const self = context;
    const bsp_index *const index = self->blockers->index;
    const uint32_t object = object_of_face(index, &index->trace_faces[face]);
    if (index->trace_faces[face].contents & self->blockers->mask &&
        !is_passed(self->blockers, object))
        deepen_by_face(self, &index->trace_faces[face], object);
    return 0;
}

static double overlap_clip(void *context, uint32_t number)
{
    search *const self = context;
    const bsp_clip_brush *const brush = clip_brush_at(self, number);
    const bsp_touch inside = brush ? inside_clip(self, brush) : BSP_NO_TOUCH;
    if (inside.depth > self->best.depth)
        self->best = inside;
    for (uint32_t i = 0; brush && !inside.found && i < brush->sides.count; i++)
        deepen_by_face(self, &self->clips->sides.items[brush->sides.first + i], brush->object);
    return 0;
}

bsp_touch bsp_overlap(const bsp_blockers *blockers, uint32_t model, const bsp_body *body)
{
    const bsp_index *const index = blockers->index;
    const bsp_mask mask = blockers->mask & BSP_MASK_ALL;
    bsp_body resting = bsp_thickened(index, *body);
    resting.move = bsp_vec3_of(0, 0, 0);
    search self = {blockers, &resting, .best = BSP_NO_TOUCH};
    bsp_collision found;
    if (!is_buried(blockers, model, &body->from) &&
        (bsp_is_box(index, body) || blockers->passed != BSP_NONE))
        index->kernel.find_faces(index, model,
                                 &(bsp_search){&resting, mask, 0, false, overlap_face, &self});
    else if (bsp_collide(index, model, &body->from, body->radius, mask, &found))
        self.best = (bsp_touch){true,
                                {0, found.normal, found.face, found.contents, true},
                                found.depth + bsp_box_reach(body->half_size, found.normal),
                                object_of_number(index, model, found.face)};
    search_clips(&self, model, 0, overlap_clip);
    return self.best;
}

bool bsp_touch_is_sooner(const bsp_touch *touch, const bsp_touch *other, bsp_vec3 move)
{
    if (!touch->found || !other->found)
        return touch->found;
    if (touch->hit.stuck != other->hit.stuck)
        return touch->hit.stuck;
    if (touch->hit.fraction != other->hit.fraction)
        return touch->hit.fraction < other->hit.fraction;
    return bsp_vec3_dot(touch->hit.normal, move) < bsp_vec3_dot(other->hit.normal, move);
}

/* Without the tree, a ray takes each face that it comes at from the front for a sheet. */
static bool ray_meets_front(const bsp_index *index, const bsp_trace_face *trace_face,
                            const bsp_body *body, bsp_contact *contact)
{
    bsp_trace_face sheet = *trace_face;
    sheet.is_sheet |= bsp_vec3_dot(trace_face->plane.normal, body->move) < 0;
    return bsp_ray_meets(index, &sheet, body, contact);
}

static bsp_face_sweep start_faces(const search *self)
{
    const bsp_index *const index = self->blockers->index;
    bsp_contact_test *const meets = bsp_is_box(index, self->body)   ? bsp_box_meets
                                    : bsp_is_ray(index, self->body) ? ray_meets_front
                                                                    : bsp_sphere_meets;
    return (bsp_face_sweep){
        index, self->body, self->blockers->mask, meets, {.fraction = self->best.hit.fraction},
        NULL};
}

static void keep_if_sooner(search *self, uint32_t object)
{
    const bsp_touch touch = {true, bsp_face_sweep_hit(&self->faces), 0, object};
    if (bsp_touch_is_sooner(&touch, &self->best, self->body->move))
        self->best = touch;
}

static double sweep_face(void *context, uint32_t face)
{
    search *const self = context;
    const bsp_index *const index = self->blockers->index;
    if (self->blockers->passed == BSP_NONE ||
        !is_passed(self->blockers, object_of_face(index, &index->trace_faces[face])))
        bsp_face_sweep_try(&self->faces, &index->trace_faces[face]);
    return self->faces.first.fraction;
}

static double sweep_clip(void *context, uint32_t number)
{
    search *const self = context;
    const bsp_clip_brush *const brush = clip_brush_at(self, number);
    if (!brush)
        return self->best.hit.fraction;
    const bsp_touch inside = inside_clip(self, brush);
    if (inside.found) {
        self->best = (bsp_touch){true, inside.hit, 0, inside.object};
        return -1;
    }
    self->faces = start_faces(self);
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++)
        bsp_face_sweep_try(&self->faces, &self->clips->sides.items[i]);
    if (self->faces.trace_face)
        keep_if_sooner(self, brush->object);
    return self->best.hit.fraction;
}

static bsp_touch sweep_strictly(const bsp_blockers *blockers, uint32_t model, const bsp_body *given)
{
    const bsp_index *const index = blockers->index;
    const bsp_mask mask = blockers->mask & BSP_MASK_ALL;
    const bsp_body body = bsp_thickened(index, *given);
    search self = {blockers, &body, .best = BSP_NO_TOUCH};
    if ((bsp_is_ray(index, &body) && blockers->passed == BSP_NONE) ||
        is_buried(blockers, model, &body.from)) {
        self.best.found = bsp_trace(index, model, &body, mask, &self.best.hit);
        self.best.object = object_of_number(index, model, self.best.hit.face);
    } else {
        self.faces = start_faces(&self);
        index->kernel.find_faces(index, model,
                                 &(bsp_search){&body, mask, 1, true, sweep_face, &self});
        if (self.faces.trace_face)
            keep_if_sooner(&self, object_of_face(index, self.faces.trace_face));
    }
    if (!self.best.hit.stuck)
        search_clips(&self, model, self.best.hit.fraction, sweep_clip);
    return self.best;
}

/* A sunken box is swept again with a skin as thick as its depth. It still stops where its full size
 * first touches, so it gets no deeper, and it slides over the seams that it now overlaps. */
bsp_touch bsp_sweep(const bsp_blockers *blockers, uint32_t model, const bsp_body *body)
{
    const bsp_touch strict = sweep_strictly(blockers, model, body);
    if (!strict.hit.stuck || !bsp_is_box(blockers->index, body))
        return strict;
    const bsp_vec3 half = body->half_size;
    const double most = BSP_SINK_SHARE * fmin(half.x, fmin(half.y, half.z));
    const double depth = bsp_overlap(blockers, model, body).depth;
    if (depth > most)
        return strict;

    /* The slack keeps a move in floats along a slope from counting as one into it. */
    const double slack = FLOAT_SLACK * fabs(body->from.v[bsp_vec3_major_axis(body->from)]);
    bsp_index lenient = *blockers->index;
    lenient.skin = fmax(depth + lenient.skin, fmin(slack, most / 2));
    bsp_blockers retry = *blockers;
    retry.index = &lenient;
    return sweep_strictly(&retry, model, body);
}
