/* Part of the kernel: tracing a ray against faces alone. Open space ends only at faces, so those
 * that a ray crosses decide it, once some point before them is known to be in the open. */
#include "query/contact.h"
#include "query/kernel/bvh_search.inc"
#include "query/kernel/early_out.inc"
#include "query/locate.h"

/* As a share of the ray's coordinates, more than doubles can misplace a point of it by. */
#define DRIFT 0x1p-48

typedef struct ray_search {
    const bsp_index *index;
    const bsp_body *ray;
    bsp_mask mask;
    bsp_mask relevant; /* All other contents count as air. */
    double doubt;      /* The least fraction at which a crossing is too close to call. */
    bsp_crossing first;
} ray_search;

/* Only the stronger of two contents is sure to have a face between them, and not even that between
 * solid and sky. So liquids count as air only if none of them blocks. */
KERNEL_INLINE bsp_mask relevant_for(bsp_mask mask)
{
    return mask & BSP_MASK_LIQUID ? BSP_MASK_ALL : BSP_MASK_CLOSED;
}

/* Of faces that coincide, one that is met from the front wins, and then the earliest. */
KERNEL_INLINE bool precedes(const bsp_crossing *a, const bsp_crossing *b)
{
    if (a->fraction != b->fraction || !b->trace_face)
        return a->fraction <= b->fraction;
    return a->from_behind == b->from_behind ? a->trace_face < b->trace_face : b->from_behind;
}

KERNEL_INLINE void try_crossing(ray_search *self, bsp_crossing crossing)
{
    const bsp_trace_face *const trace_face = crossing.trace_face;
    const bsp_vec3 point = bsp_body_at(self->ray, crossing.fraction);
    const double margin =
        self->index->skin + bsp_box_reach(bsp_vec3_of(DRIFT, DRIFT, DRIFT), self->ray->from);
    const containment place = place_on_outline(&trace_face->outline, &point, (float)margin);
    if (place == WELL_INSIDE && (trace_face->contents & self->mask)) {
        if (precedes(&crossing, &self->first))
            self->first = crossing;
    } else if (place != WELL_OUTSIDE && bsp_trace_face_gap(trace_face, point).distance <= margin) {
        self->doubt = BSP_MIN(self->doubt, crossing.fraction);
    }
}

KERNEL_INLINE void try_face(ray_search *self, uint32_t face)
{
    const bsp_trace_face *const trace_face = &self->index->trace_faces[face];
    const double rounding = self->index->rounding;
    const double height = bsp_height(&trace_face->plane, self->ray->from);
    const double climb = bsp_vec3_dot(trace_face->plane.normal, self->ray->move);
    const double lowest = BSP_MIN(height, height + climb);
    const double highest = BSP_MAX(height, height + climb);
    if ((lowest > rounding) | (highest < -rounding) | !(trace_face->contents & self->relevant))
        return;
    const bool dips = lowest < -rounding;
    const bool rises = highest > rounding;
    if (dips && rises)
        try_crossing(self, (bsp_crossing){-height / climb, trace_face, climb > 0});
    else if (dips == rises || trace_face->is_sheet)
        self->doubt = 0; /* It lies in the plane, or ends on a sheet's. */
}

static inline double visit_for_any(void *context, uint32_t face)
{
    ray_search *const self = context;
    try_face(self, face);
    return self->first.trace_face ? -1 : 1;
}

static inline double visit_for_first(void *context, uint32_t face)
{
    ray_search *const self = context;
    try_face(self, face);
    return self->first.fraction;
}

KERNEL_INLINE ray_search search_ray(const bsp_index *index, uint32_t model, const bsp_body *ray,
                                    bsp_mask mask, bool in_order)
{
    ray_search self = {index, ray, mask, relevant_for(mask), HUGE_VAL, {.fraction = 1}};
    search_model(
        &index->models[model], (float)index->skin - (quad){0},
        (bsp_search){ray, mask, 1, in_order, in_order ? visit_for_first : visit_for_any, &self});
    return self;
}

/* What the ray is in before its first crossing, of the relevant contents. */
KERNEL_INLINE bsp_mask surroundings(const ray_search *self, uint32_t model, voxel_probe seen)
{
    if (seen.open && self->relevant == BSP_MASK_CLOSED)
        return 0;
    const bsp_vec3 midway = bsp_body_at(self->ray, self->first.fraction / 2);
    return bsp_contents_at(self->index, model, &midway) & self->relevant;
}

static bsp_ray_verdict first_crossing(const bsp_index *index, uint32_t model, const bsp_body *ray,
                                      bsp_mask mask, bsp_crossing *first)
{
    const ray_search self = search_ray(index, model, ray, mask, true);
    const bsp_trace_face *const trace_face = self.first.trace_face;
    *first = self.first;
    if (self.doubt <= first->fraction)
        return BSP_RAY_IN_DOUBT;
    if (trace_face && !first->from_behind && !(trace_face->looks_into & self.relevant) &&
        !index->models[model].updater)
        return BSP_RAY_BLOCKED;
    const voxel_probe seen =
        probe_voxels(&index->models[model].voxels, ray, (float)first->fraction);
    if (surroundings(&self, model, seen))
        return BSP_RAY_IN_DOUBT;
    return trace_face ? BSP_RAY_BLOCKED : BSP_RAY_CLEAR;
}

static bsp_ray_verdict any_crossing(const bsp_index *index, uint32_t model, const bsp_body *ray,
                                    bsp_mask mask)
{
    const voxel_probe seen = probe_voxels(&index->models[model].voxels, ray, 1);
    if (seen.solid && (mask & BSP_MASK_OF(BSP_CONTENTS_SOLID)))
        return BSP_RAY_BLOCKED;
    /* A face does not settle it alone if the ray may run on along something that does not block. */
    if (mask != relevant_for(mask))
        return first_crossing(index, model, ray, mask, &(bsp_crossing){0});
    const ray_search self = search_ray(index, model, ray, mask, false);
    if (self.first.trace_face)
        return BSP_RAY_BLOCKED;
    return self.doubt <= 1 || surroundings(&self, model, seen) ? BSP_RAY_IN_DOUBT : BSP_RAY_CLEAR;
}
