#include "render/priority.h"

#include "common/base/sort.h"

/* As a share of the picture's half width: polygons that overlap by less only touch. */
#define LEAST_OVERLAP 1e-9

typedef struct entry {
    bsp_view_polygon polygon;
    const bsp_vec3 *projected;
    bsp_box extent; /* In the picture for x and y, and in depth for z. */
    bool waiting;
    struct entry *next;
} entry;

/* A swap leaves the list sorted, so that a search of it can still stop at the first entry that is
 * too near to matter. The entries that were swapped back wait on a stack instead. */
typedef struct list {
    bsp_arena *arena;
    double tolerance;
    entry *farthest;
    BSP_ARRAY(entry *) waiting; /* Each may hide the next, so it is painted later. */
    bsp_priority_counts counts;
} list;

static entry *entry_of(bsp_arena *arena, bsp_view_polygon polygon)
{
    bsp_vec3 *const projected = BSP_NEW(arena, bsp_vec3, polygon.count);
    entry *const made = BSP_NEW(arena, entry, 1);
    *made = (entry){polygon, projected, bsp_box_empty(), false, NULL};
    for (uint32_t i = 0; i < polygon.count; i++) {
        projected[i] = bsp_project(polygon.points[i]);
        bsp_box_add(&made->extent,
                    bsp_vec3_of(projected[i].x, projected[i].y, polygon.points[i].z));
    }
    return made;
}

/* The search for its place starts at `link`. */
static void insert(entry **link, entry *added)
{
    while (*link && (*link)->extent.max.z > added->extent.max.z)
        link = &(*link)->next;
    added->next = *link;
    *link = added;
}

static void take_out(list *self, const entry *removed)
{
    entry **link = &self->farthest;
    while (*link && *link != removed)
        link = &(*link)->next;
    *link = removed->next;
}

/* The eye is in front of every polygon's plane. */
static bsp_side side_of(const list *self, const entry *p, const entry *divider)
{
    unsigned sides = BSP_SIDE_ON;
    for (uint32_t i = 0; i < p->polygon.count; i++) {
        const double height = bsp_height(&divider->polygon.plane, p->polygon.points[i]);
        sides |= (height > self->tolerance ? BSP_SIDE_FRONT : 0u) |
                 (height < -self->tolerance ? BSP_SIDE_BACK : 0u);
    }
    return (bsp_side)sides;
}

static bool extents_apart(const entry *p, const entry *q, int axis)
{
    return p->extent.max.v[axis] <= q->extent.min.v[axis] + LEAST_OVERLAP ||
           q->extent.max.v[axis] <= p->extent.min.v[axis] + LEAST_OVERLAP;
}

static double farthest_along(const entry *p, bsp_vec3 direction)
{
    double farthest = -HUGE_VAL;
    for (uint32_t i = 0; i < p->polygon.count; i++) {
        const double along = bsp_vec3_dot(p->projected[i], direction);
        farthest = BSP_MAX(farthest, along);
    }
    return farthest;
}

/* Polygons that face the eye all wind the same way in the picture. */
static bool an_edge_separates(const entry *p, const entry *q)
{
    for (uint32_t i = 0, before = p->polygon.count - 1; i < p->polygon.count; before = i++) {
        const bsp_vec3 edge = bsp_vec3_sub(p->projected[i], p->projected[before]);
        const bsp_vec3 outward = bsp_vec3_of(-edge.y, edge.x, 0);
        const double overlap =
            farthest_along(p, outward) + farthest_along(q, bsp_vec3_negate(outward));
        if (overlap < LEAST_OVERLAP * bsp_vec3_length(outward))
            return true;
    }
    return false;
}

static bool passes(list *self, bool test)
{
    self->counts.tests++;
    return test;
}

/* The five tests, cheapest first. */
static bool may_precede(list *self, const entry *p, const entry *q)
{
    if (passes(self, extents_apart(p, q, 0)) || passes(self, extents_apart(p, q, 1)))
        return true;
    const bsp_side side = side_of(self, p, q);
    const bool beyond = side == BSP_SIDE_ON ? p->polygon.trace_face <= q->polygon.trace_face
                                            : side == BSP_SIDE_BACK;
    return passes(self, beyond) || passes(self, side_of(self, q, p) == BSP_SIDE_FRONT) ||
           passes(self, an_edge_separates(p, q) || an_edge_separates(q, p));
}

static entry *first_hidden_by(list *self, const entry *p)
{
    const double nearest = p->extent.min.z - self->tolerance;
    for (entry *q = self->farthest; q && q->extent.max.z >= nearest; q = q->next)
        if (q != p && !may_precede(self, p, q))
            return q;
    return NULL;
}

static bool split(list *self, const entry *p, const entry *divider)
{
    if (p == divider || side_of(self, p, divider) != BSP_SIDE_ACROSS)
        return false;
    const bsp_halfspace front = divider->polygon.plane;
    const bsp_halfspace back = bsp_opposite(front);
    entry *const near =
        entry_of(self->arena, bsp_view_polygon_clip(self->arena, p->polygon, &front));
    entry *const far = entry_of(self->arena, bsp_view_polygon_clip(self->arena, p->polygon, &back));
    /* Far enough from the eye, rounding passes the tolerance, and splitting would never end. */
    if (side_of(self, near, divider) == BSP_SIDE_ACROSS ||
        side_of(self, far, divider) == BSP_SIDE_ACROSS)
        return false;
    take_out(self, p);
    insert(&self->farthest, near);
    insert(&self->farthest, far);
    self->counts.splits++;
    return true;
}

/* The cycle runs from `first` to the top of the stack. Polygons of which none crosses another's
 * plane have an order, so only rounding can leave nothing to split. */
static bool break_cycle(list *self, const entry *first)
{
    uint32_t start = self->waiting.count - 1;
    while (self->waiting.items[start] != first)
        start--;
    entry *const *const cycle = self->waiting.items + start;
    const uint32_t length = self->waiting.count - start;
    for (uint32_t apart = 1; apart < length; apart++) {
        for (uint32_t i = 0; i < length; i++) {
            const entry *const other = cycle[(i + apart) % length];
            if (split(self, cycle[i], other) || split(self, other, cycle[i])) {
                while (self->waiting.count > start)
                    BSP_POP(self->waiting)->waiting = false;
                return true;
            }
        }
    }
    return false;
}

static void put_first(list *self, entry *p)
{
    p->waiting = true;
    BSP_PUSH(self->arena, self->waiting, p);
}

static void sort_by_depth(list *self, bsp_view_polygons polygons)
{
    entry **const entries = BSP_NEW(self->arena, entry *, polygons.count);
    bsp_keyed *const keys = BSP_NEW(self->arena, bsp_keyed, polygons.count);
    for (uint32_t i = 0; i < polygons.count; i++) {
        entries[i] = entry_of(self->arena, polygons.items[i]);
        keys[i] = (bsp_keyed){bsp_sort_key((float)entries[i]->extent.max.z), i};
    }
    bsp_sort(self->arena, keys, polygons.count);
    for (uint32_t i = 0; i < polygons.count; i++)
        insert(&self->farthest, entries[keys[i].item]);
}

bsp_view_polygons bsp_priority_order(bsp_arena *arena, bsp_view_polygons polygons, double tolerance,
                                     bsp_priority_counts *counts)
{
    list self = {.arena = arena, .tolerance = tolerance};
    sort_by_depth(&self, polygons);
    bsp_view_polygons ordered = {0};
    while (self.farthest) {
        if (self.waiting.count == 0)
            put_first(&self, self.farthest);
        const entry *const p = BSP_LAST(self.waiting);
        entry *const hidden = first_hidden_by(&self, p);
        if (hidden && !hidden->waiting) {
            put_first(&self, hidden);
            self.counts.swaps++;
        } else if (!hidden || !break_cycle(&self, hidden)) {
            BSP_PUSH(arena, ordered, p->polygon);
            take_out(&self, p);
            self.waiting.count--;
        }
    }
    *counts = self.counts;
    return ordered;
}
