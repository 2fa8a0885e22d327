/* Narrowing: bounds on the lines that pass through every portal of a chain, kept as it grows. */
#ifndef BSP_VIS_KERNEL_NARROWING_INC
#define BSP_VIS_KERNEL_NARROWING_INC

#include "vis/kernel/separators.inc"

/* A portal at one end of the chain. The two ends face each other. */
typedef struct chain_end {
    polygon pass; /* The part of the portal that lines may still cross. */
    separators edges;
    vis_plane plane;
} chain_end;

/* It may point to the ends of the bounds that it was narrowed from. */
typedef struct line_bounds {
    const chain_end *ends[2]; /* By direction. */
    separators hull;          /* Around the lines between the ends. */
    lanes limits;             /* By plane of the hull: what lies wholly beyond is outside. */
    lanes core, rim;          /* The same for the hull's core, and for all but its rim. */
    float margin;             /* The least of the portals that narrowed it. */
    chain_end own_ends[2];
} line_bounds;

/* The least shares of a width that are worth cutting off. Looser bounds make each step cheaper,
 * but let long chains through that no line follows. */
#define LEAST_CUT_OF_PASS (1.0f / 24)
#define LEAST_CUT_OF_GOAL (1.0f / 4)

/* The hull's core and its rim, as shares of its width from each plane. */
#define DEPTH_OF_CORE (1.0f / 4)
#define DEPTH_OF_RIM (3.0f / 16)

/* `goal` is the part of the other end that lies in front of the newest. */
KERNEL_INLINE void build_hull(line_bounds *self, vis_direction newest, const polygon *goal)
{
    const chain_end *const near = self->ends[newest];
    const chain_end *const far = self->ends[!newest];
    separators halves[2];
    separators_between(&halves[0], &near->edges, near->plane, goal, self->margin);
    separators_between(&halves[1], &far->edges, far->plane, &near->pass, self->margin);
    separators_join(&self->hull, &halves[0], &halves[1]);

    const vis_planes *const planes = &self->hull.planes;
    const extent span = extent_along(planes, &near->pass.shape, near->pass.count);
    self->limits = planes->offset - self->hull.unit * self->margin;
    self->core = self->limits - (span.high - span.low) * DEPTH_OF_CORE;
    self->rim = self->limits - (span.high - span.low) * DEPTH_OF_RIM;
}

/* Returns false if the portals do not face each other. */
KERNEL_INLINE bool bound_lines_between(line_bounds *self, const vis_portal *const portals[2])
{
    self->margin = BSP_MIN(portals[OUTWARD]->margin, portals[INWARD]->margin);
    for (int end = 0; end < 2; end++) {
        chain_end *const root = &self->own_ends[end];
        polygon_set(&root->pass, &portals[end]->shape, portals[end]->corner_count);
        if (!polygon_keep_front(&root->pass, portals[!end]->plane, self->margin))
            return false;
    }
    for (int end = 0; end < 2; end++) {
        chain_end *const root = &self->own_ends[end];
        root->plane = portals[end]->plane;
        edge_planes_of(&root->edges, &root->pass, root->plane);
        self->ends[end] = root;
    }
    build_hull(self, OUTWARD, &self->ends[INWARD]->pass);
    return true;
}

KERNEL_INLINE bool hides_much(const line_bounds *self, const vis_portal *portal, int corners)
{
    lanes from = along_normals(&self->hull.planes, &portal->shape, corners - 1);
    lanes least = from;
    uint32_t edges_in_core = 0;
    UNROLLED
    for (int corner = 0; corner < corners; corner++) {
        const lanes to = along_normals(&self->hull.planes, &portal->shape, corner);
        const lanes edge = lanes_min(from, to);
        edges_in_core |= (uint32_t)!lanes_above(edge, self->core) << corner;
        least = lanes_min(least, edge);
        from = to;
    }
    return (edges_in_core & portal->wall_edges) | lanes_above(least, self->rim);
}

/* Bounds that hold before a portal also hold beyond it. Tighter ones pay only if a wall's edge
 * crosses the core of the hull, or if the portal lies within its rim. */
KERNEL_INLINE bool is_worth_narrowing(const line_bounds *self, const vis_portal *portal)
{
    return (portal->margin < self->margin) |
           (portal->corner_count > FEW_CORNERS ? hides_much(self, portal, LANES)
                                               : hides_much(self, portal, FEW_CORNERS));
}

/* Makes the part of a portal that lines can reach the new pass at one end, if there is such a
 * part. */
KERNEL_INLINE bool reach_portal(const line_bounds *self, vis_direction end,
                                const vis_portal *portal, line_bounds *next)
{
    next->margin = BSP_MIN(self->margin, portal->margin);
    polygon *const pass = &next->own_ends[end].pass;
    polygon_set(pass, &portal->shape, portal->corner_count);
    return polygon_keep_inside(pass, &self->hull, next->margin, LEAST_CUT_OF_PASS) !=
               CLIPPED_AWAY &&
           polygon_keep_front(pass, self->ends[!end]->plane, next->margin);
}

/* Completes the bounds beyond a portal that was reached. Returns false if the lines from where
 * that end began, through the portal, miss the other end. */
KERNEL_INLINE bool pass_portal(const line_bounds *self, const line_bounds *first, vis_direction end,
                               const vis_portal *portal, line_bounds *next)
{
    const float margin = next->margin;
    const vis_plane plane = portal->plane;
    const chain_end *far = self->ends[!end];
    chain_end *const near = &next->own_ends[end];
    chain_end *const narrowed = &next->own_ends[!end];
    polygon source;
    const polygon *const root = &first->ends[end]->pass;
    polygon_set(&source, &root->shape, root->count);
    polygon_set(&narrowed->pass, &far->pass.shape, far->pass.count);
    if (!polygon_keep_front(&source, plane_reversed(plane), margin) ||
        !polygon_keep_front(&narrowed->pass, plane, margin))
        return false;

    near->plane = plane;
    edge_planes_of(&near->edges, &near->pass, plane);
    separators beam;
    separators_beyond(&beam, &source, &near->edges, plane, margin);
    const clip_result reached =
        polygon_keep_inside(&narrowed->pass, &beam, margin, LEAST_CUT_OF_GOAL);
    if (reached == CLIPPED_AWAY)
        return false;
    if (reached == KEPT_PART) {
        narrowed->plane = far->plane;
        edge_planes_of(&narrowed->edges, &narrowed->pass, far->plane);
        far = narrowed;
    }
    next->ends[end] = near;
    next->ends[!end] = far;
    build_hull(next, end, &narrowed->pass);
    return true;
}

KERNEL_INLINE bool is_in_hull(const line_bounds *self, const vis_portal *portal)
{
    return !separators_exclude(&self->hull, &portal->shape, portal->corner_count,
                               BSP_MIN(self->margin, portal->margin));
}

/* A bit for each portal of the block whose box reaches into the hull. */
KERNEL_INLINE uint32_t boxes_in_hull(const line_bounds *self, const vis_portal_block *block)
{
    const vis_planes *const planes = &self->hull.planes;
    lane_ints outside = {0};
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        const lanes least = lanes_min(block->min[0] * planes->x[i], block->max[0] * planes->x[i]) +
                            lanes_min(block->min[1] * planes->y[i], block->max[1] * planes->y[i]) +
                            lanes_min(block->min[2] * planes->z[i], block->max[2] * planes->z[i]);
        outside |= lanes_exceed(least, lanes_of(self->limits[i]));
    }
    return ~lanes_signs(outside);
}

#endif
