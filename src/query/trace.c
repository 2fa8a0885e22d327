/* A ray is decided by the faces that it crosses or, if they leave a doubt, by the contents of the
 * tree's cells. A sphere or a box is tested against the faces alone: pushing the tree's planes out
 * instead would stop it on their extensions. */
#include "query/trace.h"

#include "query/collide.h"
#include "query/locate.h"
#include "query/ray.h"

/* Faces that share an edge are touched together. The one that is met most squarely wins, and then
 * the earliest, so that the order of the search does not show. */
static bool comes_first(const bsp_face_sweep *self, const bsp_trace_face *trace_face,
                        const bsp_contact *contact)
{
    if (contact->stuck != self->first.stuck)
        return contact->stuck;
    if (!self->trace_face || contact->fraction != self->first.fraction)
        return contact->fraction <= self->first.fraction;
    const double climb = bsp_vec3_dot(trace_face->plane.normal, self->body->move);
    const double least = bsp_vec3_dot(self->trace_face->plane.normal, self->body->move);
    return climb == least ? trace_face < self->trace_face : climb < least;
}

/* By the plane alone. Of the faces that meet at an edge or a corner of a solid, a body that runs
 * into it is closing on at least one, so it can ignore the others unless it starts within reach. */
static bool may_meet(const bsp_face_sweep *self, const bsp_trace_face *trace_face)
{
    const double reach = bsp_body_reach(self->body, trace_face->plane.normal) + self->index->skin;
    const double height = bsp_height(&trace_face->plane, self->body->from);
    const double climb = bsp_vec3_dot(trace_face->plane.normal, self->body->move);
    const double later = height + climb * self->first.fraction;
    return (BSP_MIN(height, later) <= reach) & (BSP_MAX(height, later) >= -reach) &
           (trace_face->is_sheet | (climb < 0) | (height >= -reach));
}

static inline void try_trace_face(bsp_face_sweep *self, const bsp_trace_face *trace_face)
{
    bsp_contact contact;
    if ((trace_face->contents & self->mask) && may_meet(self, trace_face) &&
        self->meets(self->index, trace_face, self->body, &contact) &&
        comes_first(self, trace_face, &contact)) {
        self->first = contact;
        self->trace_face = trace_face;
    }
}

void bsp_face_sweep_try(bsp_face_sweep *self, const bsp_trace_face *trace_face)
{
    try_trace_face(self, trace_face);
}

static double try_face(void *context, uint32_t face)
{
    bsp_face_sweep *const self = context;
    try_trace_face(self, &self->index->trace_faces[face]);
    /* Which face a sphere is stuck in is found anew. */
    return self->first.stuck && self->body->radius > 0 ? -1 : self->first.fraction;
}

/* Replaces the hit if the body meets a face no later. */
static bool hits_face(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
                      bsp_contact_test *meets, bsp_hit *hit)
{
    bsp_face_sweep self = {index, body, mask, meets, {.fraction = hit->fraction}, NULL};
    index->kernel.find_faces(index, model,
                             &(bsp_search){body, mask, hit->fraction, true, try_face, &self});
    if (self.trace_face)
        *hit = bsp_face_sweep_hit(&self);
    return self.trace_face;
}

static bool is_stuck(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
                     bsp_hit *hit)
{
    bsp_collision collision;
    if (!bsp_collide(index, model, &body->from, body->radius, mask, &collision))
        return false;
    *hit = (bsp_hit){0, collision.normal, collision.face, collision.contents, true};
    return true;
}

static bool sheets_block(const bsp_index *index, uint32_t model, bsp_mask mask)
{
    return index->models[model].has_sheets && (mask & BSP_MASK_OF(BSP_CONTENTS_SOLID));
}

/* Where cells meet at the point of entry, the last plane that the ray crossed may be a mere
 * splitter, so the normal is the face's if there is one. */
static void describe_entry(const bsp_index *index, uint32_t model, const bsp_body *ray,
                           bsp_mask mask, const bsp_ray_entry *entry, bsp_hit *hit)
{
    const bsp_vec3 point = bsp_body_at(ray, entry->fraction);
    const bsp_vec3 viewer = bsp_vec3_sub(point, ray->move);
    const bsp_trace_face *const trace_face =
        bsp_nearest_face(index, model, &point, index->skin, mask, &viewer).trace_face;
    bsp_vec3 normal = trace_face                 ? trace_face->plane.normal
                      : entry->plane != BSP_NONE ? index->planes[entry->plane].normal
                                                 : bsp_vec3_unit(ray->move);
    if (bsp_vec3_dot(normal, ray->move) > 0)
        normal = bsp_vec3_negate(normal);
    *hit = (bsp_hit){entry->fraction, normal, trace_face ? trace_face->number : BSP_NONE,
                     BSP_MASK_OF(entry->contents), false};
}

static bool trace_through_tree(const bsp_index *index, uint32_t model, const bsp_body *ray,
                               bsp_mask mask, bsp_hit *hit)
{
    bsp_ray_entry entry;
    const bool enters = bsp_ray_enters(index, model, ray, mask, &entry);
    if (enters && entry.fraction == 0 && is_stuck(index, model, ray, mask, hit))
        return true;
    if (enters)
        describe_entry(index, model, ray, mask, &entry, hit);
    return (sheets_block(index, model, mask) &&
            hits_face(index, model, ray, mask, bsp_ray_meets, hit)) ||
           enters;
}

/* A plan's solid goes on above and below its walls, with no face to show for it. */
static bool overshoots_plan(const bsp_index *index, uint32_t model, const bsp_body *ray)
{
    const bsp_scene *const scene = &index->level->scene;
    if (!bsp_scene_is_plan(scene))
        return false;
    const bsp_box *const frame = &index->models[model].frame;
    const double from = ray->from.v[scene->up];
    const double to = from + ray->move.v[scene->up];
    return BSP_MIN(from, to) < frame->min.v[scene->up] ||
           BSP_MAX(from, to) > frame->max.v[scene->up];
}

static bool trace_ray(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
                      bsp_hit *hit)
{
    bsp_crossing first;
    const bsp_ray_verdict verdict = index->kernel.first_crossing(index, model, body, mask, &first);
    if (verdict == BSP_RAY_IN_DOUBT || overshoots_plan(index, model, body))
        return trace_through_tree(index, model, &(bsp_body){.from = body->from, .move = body->move},
                                  mask, hit);
    if (verdict == BSP_RAY_CLEAR)
        return false;
    const bsp_vec3 front = first.trace_face->plane.normal;
    *hit = (bsp_hit){first.fraction, first.from_behind ? bsp_vec3_negate(front) : front,
                     first.trace_face->number, first.trace_face->contents, false};
    return true;
}

bool bsp_trace(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
               bsp_hit *hit)
{
    *hit = (bsp_hit){.fraction = 1, .face = BSP_NONE};
    if (bsp_is_ray(index, body))
        return trace_ray(index, model, body, mask, hit);

    if (bsp_contents_at(index, model, &body->from) & mask)
        return is_stuck(index, model, body, mask, hit);
    if (bsp_is_box(index, body)) {
        const bsp_body box = bsp_thickened(index, *body);
        return hits_face(index, model, &box, mask, bsp_box_meets, hit);
    }
    if (!hits_face(index, model, body, mask, bsp_sphere_meets, hit))
        return false;
    if (hit->stuck)
        is_stuck(index, model, body, mask, hit); /* For the deepest face, not the first found. */
    return true;
}

bool bsp_ray_is_blocked(const bsp_index *index, uint32_t model, const bsp_body *ray, bsp_mask mask)
{
    const bsp_ray_verdict verdict = index->kernel.any_crossing(index, model, ray, mask);
    if (verdict != BSP_RAY_IN_DOUBT && !overshoots_plan(index, model, ray))
        return verdict == BSP_RAY_BLOCKED;
    bsp_ray_entry entry;
    return bsp_ray_enters(index, model, ray, mask, &entry) ||
           (sheets_block(index, model, mask) &&
            hits_face(index, model, ray, mask, bsp_ray_meets, &(bsp_hit){.fraction = 1}));
}
