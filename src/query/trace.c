/* A ray is decided by the contents of the cells that it crosses. A sphere or a box is tested
 * against the faces themselves, and the tree only says which are near: pushing the tree's planes
 * out instead would stop it on their extensions. */
#include "query/trace.h"

#include "query/collide.h"
#include "query/locate.h"
#include "query/ray.h"

typedef struct sweep {
    const bsp_index *index;
    bsp_body body;
    bsp_mask mask;
    bsp_contact_test *meets;
    bsp_contact first;
    const bsp_facet *facet; /* Of the first contact. */
} sweep;

/* The part of the move in which the body may touch a child's cell. */
typedef struct stretch {
    double start, end;
    bsp_child child;
} stretch;

/* Faces that share an edge are touched together. The one that is met most squarely wins. */
static bool comes_first(const sweep *self, const bsp_facet *facet, const bsp_contact *contact)
{
    if (contact->stuck != self->first.stuck)
        return contact->stuck;
    if (!self->facet || contact->fraction != self->first.fraction)
        return contact->fraction <= self->first.fraction;
    return bsp_vec3_dot(facet->plane.normal, self->body.move) <
           bsp_vec3_dot(self->facet->plane.normal, self->body.move);
}

static bsp_box swept_box(const sweep *self, stretch part)
{
    const bsp_vec3 start = bsp_body_at(&self->body, part.start);
    bsp_box box = {start, start};
    bsp_box_add(&box, bsp_body_at(&self->body, BSP_MIN(part.end, self->first.fraction)));
    box.min = bsp_vec3_sub(box.min, self->body.half_size);
    box.max = bsp_vec3_add(box.max, self->body.half_size);
    return bsp_box_grown(box, self->body.radius + self->index->skin);
}

static void sweep_leaf(sweep *self, stretch part)
{
    const bsp_index *const index = self->index;
    const bsp_leaf *const leaf = &index->level->leaves.items[bsp_leaf_index(part.child)];
    if (BSP_MASK_OF(leaf->contents) & self->mask)
        return;
    const bsp_box swept = swept_box(self, part);
    for (uint32_t i = leaf->faces.first; i < bsp_range_end(leaf->faces); i++) {
        const uint32_t face = index->level->leaf_faces.items[i];
        const bsp_facet *const facet = &index->facets[face];
        const bsp_box box = bsp_box_of_bounds(&index->facet_bounds[face]);
        if (!bsp_box_overlaps(&box, &swept) || !(facet->contents & self->mask) ||
            facet == self->facet || (self->meets == bsp_ray_meets && !facet->is_sheet))
            continue;
        bsp_contact contact;
        if (self->meets(index, facet, &self->body, &contact) &&
            comes_first(self, facet, &contact)) {
            self->first = contact;
            self->facet = facet;
        }
    }
}

static void sweep_tree(sweep *self, bsp_child root)
{
    stretch pending[BSP_MOST_PENDING];
    pending[0] = (stretch){0, self->first.fraction, root};
    for (uint32_t count = 1; count > 0 && !self->first.stuck;) {
        stretch part = pending[--count];
        if (part.start > self->first.fraction)
            continue;
        part.end = BSP_MIN(part.end, self->first.fraction);
        while (!bsp_is_leaf(part.child)) {
            const bsp_fork *const fork = &self->index->forks[part.child];
            const double reach =
                bsp_body_reach(&self->body, fork->plane.normal) + self->index->skin;
            const double height = bsp_height(&fork->plane, self->body.from);
            const double climb = bsp_vec3_dot(fork->plane.normal, self->body.move);
            const double at_start = height + part.start * climb;
            const double at_end = height + part.end * climb;
            if ((BSP_MIN(at_start, at_end) > reach) | (BSP_MAX(at_start, at_end) < -reach)) {
                part.child = fork->children[at_start < 0];
                continue;
            }
            const uint32_t side = climb == 0 ? height < 0 : climb > 0;
            stretch near = {part.start, part.end, fork->children[side]};
            stretch far = {part.start, part.end, fork->children[!side]};
            if (climb != 0) {
                const double arrives = (-height - copysign(reach, climb)) / climb;
                const double leaves = (-height + copysign(reach, climb)) / climb;
                near.end = BSP_MIN(part.end, leaves);
                far.start = BSP_MAX(part.start, arrives);
            }
            const bool in_order = bsp_side_to_take(fork, side, count) == side;
            pending[count++] = in_order ? far : near;
            part = in_order ? near : far;
        }
        sweep_leaf(self, part);
    }
}

/* Replaces the hit if the body meets a face no later. */
static bool hits_face(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
                      bsp_contact_test *meets, bsp_hit *hit)
{
    sweep self = {index, *body, mask, meets, {.fraction = hit->fraction}, NULL};
    sweep_tree(&self, index->models[model].root);
    if (self.facet)
        *hit = (bsp_hit){self.first.fraction, self.first.normal, self.facet->number,
                         self.facet->contents, self.first.stuck};
    return self.facet;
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
    const bsp_facet *const facet =
        bsp_nearest_face(index, model, &point, index->skin, mask, &viewer).facet;
    const bsp_halfspace *const plane = facet ? &facet->plane : entry->plane;
    bsp_vec3 normal = plane ? plane->normal : bsp_vec3_unit(ray->move);
    if (bsp_vec3_dot(normal, ray->move) > 0)
        normal = bsp_vec3_negate(normal);
    *hit = (bsp_hit){entry->fraction, normal, facet ? facet->number : BSP_NONE,
                     BSP_MASK_OF(entry->contents), false};
}

static bool trace_ray(const bsp_index *index, uint32_t model, const bsp_body *ray, bsp_mask mask,
                      bsp_hit *hit)
{
    bsp_ray_entry entry;
    const bool enters = bsp_ray_enters(index, model, ray, mask, &entry);
    if (enters && !entry.plane && is_stuck(index, model, ray, mask, hit))
        return true;
    if (enters)
        describe_entry(index, model, ray, mask, &entry, hit);
    return (sheets_block(index, model, mask) &&
            hits_face(index, model, ray, mask, bsp_ray_meets, hit)) ||
           enters;
}

bool bsp_trace(const bsp_index *index, uint32_t model, const bsp_body *body, bsp_mask mask,
               bsp_hit *hit)
{
    *hit = (bsp_hit){.fraction = 1, .face = BSP_NONE};
    const double least = 2 * index->skin;
    const bool is_box = body->half_size.v[bsp_vec3_major_axis(body->half_size)] >= least;
    if (!is_box && body->radius < least)
        return trace_ray(index, model, &(bsp_body){.from = body->from, .move = body->move}, mask,
                         hit);

    if (BSP_MASK_OF(bsp_locate(index, model, body->from).contents) & mask)
        return is_stuck(index, model, body, mask, hit);
    if (is_box) {
        bsp_body box = *body;
        for (int axis = 0; axis < 3; axis++)
            box.half_size.v[axis] = BSP_MAX(box.half_size.v[axis], least);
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
    bsp_ray_entry entry;
    return bsp_ray_enters(index, model, ray, mask, &entry) ||
           (sheets_block(index, model, mask) &&
            hits_face(index, model, ray, mask, bsp_ray_meets, &(bsp_hit){.fraction = 1}));
}
