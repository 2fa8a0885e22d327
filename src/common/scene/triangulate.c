/* Ear clipping (Meisters 1975). Only a corner that is not convex can spoil an ear, and clipping
 * one changes only its two neighbours, so each corner is tried about three times. */
#include "common/scene/triangulate.h"

#include "common/geometry/box_tree.h"

/* Where a ring touches itself an ear can come free far from the last cut, so all corners are
 * tried again when none is left to try. */
enum { MOST_ROUNDS = 8 };

/* The two axes on which a ring runs counter-clockwise, and is largest. */
typedef struct projection {
    int u, v;
} projection;

typedef struct node {
    uint32_t previous, next;
    uint32_t queue_position; /* Its latest place there; BSP_NONE once it is clipped. */
} node;

typedef struct clipper {
    bsp_arena *arena;
    const bsp_grid_point *ring;
    projection projection;
    node *nodes;
    uint32_t remaining;
    uint32_t any; /* Any corner that remains. */
    bsp_box_tree reflex_corners;
    bsp_indices queue, found;
    bsp_triangulation result;
} clipper;

void bsp_ring_areas(const bsp_grid_point *ring, uint32_t count, bsp_int128 areas[3])
{
    areas[0] = areas[1] = areas[2] = 0;
    for (uint32_t i = 2; i < count; i++) {
        const bsp_equation part = bsp_equation_through(ring[0], ring[i - 1], ring[i]);
        for (int axis = 0; axis < 3; axis++)
            areas[axis] += part.normal[axis];
    }
}

static projection projection_of(const bsp_grid_point *ring, uint32_t count)
{
    bsp_int128 areas[3];
    bsp_ring_areas(ring, count, areas);
    if (areas[0] == 0 && areas[1] == 0 && areas[2] == 0)
        bsp_ring_areas(ring, 3, areas); /* The halves of a bow tie cancel. */
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (bsp_int128_magnitude(areas[other]) > bsp_int128_magnitude(areas[axis]))
            axis = other;
    const int backward = areas[axis] < 0;
    return (projection){(axis + 1 + backward) % 3, (axis + 2 - backward) % 3};
}

/* Positive if c lies to the left of the way from a to b. */
static int64_t orientation(projection from, bsp_grid_point a, bsp_grid_point b, bsp_grid_point c)
{
    return (int64_t)(b.v[from.u] - a.v[from.u]) * (c.v[from.v] - a.v[from.v]) -
           (int64_t)(b.v[from.v] - a.v[from.v]) * (c.v[from.u] - a.v[from.u]);
}

bool bsp_ring_is_convex(const bsp_grid_point *ring, uint32_t count)
{
    /* A star also turns left at every corner, but does not fan out from its first edge. */
    const projection from = projection_of(ring, count);
    for (uint32_t i = 2; i < count; i++)
        if (orientation(from, ring[i - 1], ring[i], ring[bsp_ring_next(i, count)]) <= 0 ||
            orientation(from, ring[0], ring[i - 1], ring[i]) <= 0 ||
            orientation(from, ring[0], ring[1], ring[i]) <= 0)
            return false;
    return true;
}

static int64_t turn_at(const clipper *self, uint32_t corner)
{
    const node *const at = &self->nodes[corner];
    return orientation(self->projection, self->ring[at->previous], self->ring[corner],
                       self->ring[at->next]);
}

static void add_to_box(const clipper *self, bsp_box *box, bsp_grid_point point)
{
    bsp_box_add(box, bsp_vec3_of(point.v[self->projection.u], point.v[self->projection.v], 0));
}

static bsp_box_tree index_reflex_corners(const clipper *self)
{
    bsp_bounds *const bounds = BSP_NEW(self->arena, bsp_bounds, self->remaining);
    for (uint32_t i = 0; i < self->remaining; i++) {
        bsp_box box = bsp_box_empty();
        if (turn_at(self, i) <= 0)
            add_to_box(self, &box, self->ring[i]);
        bounds[i] = bsp_bounds_around(&box);
    }
    return bsp_box_tree_build(self->arena, bounds, self->remaining);
}

/* The edges count, but not the corners: a keyhole passes through those twice. */
static bool lies_in(projection from, const bsp_grid_point triangle[3], bsp_grid_point point)
{
    int edges_touched = 0;
    for (int i = 0; i < 3; i++) {
        const int64_t side = orientation(from, triangle[i], triangle[(i + 1) % 3], point);
        if (side < 0)
            return false;
        edges_touched += side == 0;
    }
    return edges_touched < 2;
}

static bool is_ear(clipper *self, uint32_t corner)
{
    const int64_t turn = turn_at(self, corner);
    if (turn <= 0)
        return turn == 0;
    const node *const at = &self->nodes[corner];
    const bsp_grid_point triangle[3] = {self->ring[at->previous], self->ring[corner],
                                        self->ring[at->next]};
    bsp_box box = bsp_box_empty();
    for (int i = 0; i < 3; i++)
        add_to_box(self, &box, triangle[i]);
    self->found.count = 0;
    bsp_box_tree_find(self->arena, &self->reflex_corners, &box, &self->found);
    for (uint32_t i = 0; i < self->found.count; i++) {
        const uint32_t other = self->found.items[i];
        if (self->nodes[other].queue_position != BSP_NONE &&
            lies_in(self->projection, triangle, self->ring[other]) && turn_at(self, other) <= 0)
            return false;
    }
    return true;
}

static void enqueue(clipper *self, uint32_t corner)
{
    self->nodes[corner].queue_position = self->queue.count;
    BSP_PUSH(self->arena, self->queue, corner);
}

static void clip(clipper *self, uint32_t corner)
{
    node *const at = &self->nodes[corner];
    uint32_t *const triangle = self->result.triangles[self->result.count++];
    triangle[0] = at->previous;
    triangle[1] = corner;
    triangle[2] = self->any = at->next;
    self->nodes[at->previous].next = at->next;
    self->nodes[at->next].previous = at->previous;
    at->queue_position = BSP_NONE;
    self->remaining--;
}

/* Neighbours go to the back of the queue, which makes well-shaped triangles rather than a fan. One
 * that has become a spike goes at once, as it would make the corners beside it look like ears. */
static void clip_ear(clipper *self, uint32_t corner)
{
    clip(self, corner);
    while (self->remaining > 2) {
        const uint32_t after = self->any;
        const uint32_t before = self->nodes[after].previous;
        if (turn_at(self, before) != 0 && turn_at(self, after) != 0) {
            enqueue(self, before);
            enqueue(self, after);
            return;
        }
        clip(self, turn_at(self, before) == 0 ? before : after);
    }
}

static void clip_round(clipper *self)
{
    self->queue.count = 0;
    for (uint32_t corner = self->any; self->queue.count < self->remaining;
         corner = self->nodes[corner].next)
        enqueue(self, corner);
    for (uint32_t i = 0; i < self->queue.count && self->remaining > 2; i++) {
        const uint32_t corner = self->queue.items[i];
        if (self->nodes[corner].queue_position == i && is_ear(self, corner))
            clip_ear(self, corner);
    }
}

bsp_triangulation bsp_triangulate(bsp_arena *arena, const bsp_grid_point *ring, uint32_t count)
{
    /* Starting at corner 1 cuts a bent quad from its first corner to its third, as is usual. */
    clipper self = {.arena = arena,
                    .ring = ring,
                    .projection = projection_of(ring, count),
                    .nodes = BSP_NEW(arena, node, count),
                    .remaining = count,
                    .any = 1,
                    .result.triangles = bsp_alloc(arena, count - 2, sizeof(uint32_t[3]))};
    for (uint32_t i = 0; i < count; i++)
        self.nodes[i] = (node){bsp_ring_previous(i, count), bsp_ring_next(i, count), 0};
    self.reflex_corners = index_reflex_corners(&self);
    for (int round = 0; round < MOST_ROUNDS && self.remaining > 2; round++)
        clip_round(&self);

    self.result.crossed = self.remaining > 2;
    while (self.remaining > 2)
        clip(&self, self.any);
    return self.result;
}
