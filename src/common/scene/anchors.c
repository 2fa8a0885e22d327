/* The planes are sorted in Morton order of their normals and offsets, so that neighbours in the
 * list are alike. A complete binary tree over the list bounds the anchors in each part of it. */
#include "common/scene/anchors.h"

#include "common/base/sort.h"

/* How far a component of the unit normals of two planes that weld can differ. */
#define NORMAL_SPREAD 0.015

enum { PLANES_IN_A_LEAF = 8, ROOT = 1, DEEPEST = 32 };

/* The children of node i are 2i and 2i + 1. */
typedef struct node {
    bsp_box normals;
    double least_offset, most_offset;
    uint32_t earliest; /* The least rank of its anchors; BSP_NONE if it has none. */
} node;

struct bsp_anchors {
    const bsp_plane *planes;
    uint32_t plane_count;
    bsp_keyed *sorted;
    uint32_t *places; /* By plane: where it is in `sorted`. */
    uint32_t *ranks;  /* By place: how many anchors came before it; BSP_NONE if it is no anchor. */
    uint32_t anchor_count;
    node *nodes;
    uint32_t first_leaf;
};

/* Takes a number from -1 to 1 to eight bits, and puts three zeros between each and the next. */
static uint32_t spread_bits(double value)
{
    uint32_t bits = (uint32_t)((value + 1) * 127.5);
    bits = (bits | bits << 12) & 0x000f000f;
    bits = (bits | bits << 6) & 0x03030303;
    return (bits | bits << 3) & 0x11111111;
}

static bsp_keyed *sort_planes(bsp_arena *arena, const bsp_plane *planes, uint32_t count)
{
    /* The grid's own planes lie far beyond the others. */
    double reach = 1;
    for (uint32_t i = BSP_GRID_PLANES; i < count; i++)
        reach = BSP_MAX(reach, fabs(planes[i].offset));
    bsp_keyed *const sorted = BSP_NEW(arena, bsp_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = i < BSP_GRID_PLANES ? 0 : spread_bits(planes[i].offset / reach);
        for (int axis = 0; axis < 3; axis++)
            key |= spread_bits(planes[i].unit.v[axis]) << (axis + 1);
        sorted[i] = (bsp_keyed){key, i};
    }
    bsp_sort(arena, sorted, count);
    return sorted;
}

bsp_anchors *bsp_anchors_new(bsp_arena *arena, const bsp_plane *planes, uint32_t count)
{
    bsp_anchors *const self = BSP_NEW(arena, bsp_anchors, 1);
    *self = (bsp_anchors){.planes = planes,
                          .plane_count = count,
                          .sorted = sort_planes(arena, planes, count),
                          .first_leaf = ROOT};
    self->places = BSP_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        self->places[self->sorted[i].item] = i;
    self->ranks = bsp_alloc_nones(arena, count);

    while (self->first_leaf * PLANES_IN_A_LEAF < count)
        self->first_leaf *= 2;
    self->nodes = BSP_NEW(arena, node, 2 * (size_t)self->first_leaf);
    for (uint32_t i = ROOT; i < 2 * self->first_leaf; i++)
        self->nodes[i] = (node){bsp_box_empty(), HUGE_VAL, -HUGE_VAL, BSP_NONE};
    return self;
}

void bsp_anchors_add(bsp_anchors *anchors, bsp_plane_ref plane)
{
    const bsp_plane *const added = &anchors->planes[bsp_plane_index(plane)];
    const uint32_t place = anchors->places[bsp_plane_index(plane)];
    if (anchors->ranks[place] != BSP_NONE)
        return;
    anchors->ranks[place] = anchors->anchor_count++;
    for (uint32_t i = anchors->first_leaf + place / PLANES_IN_A_LEAF; i >= ROOT; i /= 2) {
        node *const above = &anchors->nodes[i];
        bsp_box_add(&above->normals, added->unit);
        above->least_offset = BSP_MIN(above->least_offset, added->offset);
        above->most_offset = BSP_MAX(above->most_offset, added->offset);
        above->earliest = BSP_MIN(above->earliest, anchors->ranks[place]);
    }
}

bool bsp_polygon_lies_near(const bsp_polygon *polygon, const bsp_plane *planes, bsp_plane_ref plane,
                           double tolerance)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        if (fabs(bsp_plane_height(planes, plane, polygon->corners[i].at)) > tolerance)
            return false;
    return true;
}

typedef struct search {
    const bsp_polygon *polygon;
    bsp_vec3 normal;
    double tolerance;
    bsp_plane_ref found;
    uint32_t rank; /* Of what was found. */
} search;

/* Whether one of its anchors may be nearly parallel to the polygon, and pass by its first corner.
 */
static bool may_hold_match(const node *bounds, const search *query)
{
    const bsp_vec3 corner = query->polygon->corners[0].at;
    double least_height = -bounds->most_offset;
    double most_height = -bounds->least_offset;
    bool along = true;
    bool against = true;
    for (int axis = 0; axis < 3; axis++) {
        const double low = bounds->normals.min.v[axis];
        const double high = bounds->normals.max.v[axis];
        const double own = query->normal.v[axis];
        along &= own >= low - NORMAL_SPREAD && own <= high + NORMAL_SPREAD;
        against &= -own >= low - NORMAL_SPREAD && -own <= high + NORMAL_SPREAD;
        least_height += BSP_MIN(low * corner.v[axis], high * corner.v[axis]);
        most_height += BSP_MAX(low * corner.v[axis], high * corner.v[axis]);
    }
    const double margin = query->tolerance + 1; /* A step covers any rounding in the sums. */
    return (along || against) && least_height <= margin && most_height >= -margin;
}

static void search_leaf(const bsp_anchors *self, uint32_t leaf, search *query)
{
    const uint32_t first = (leaf - self->first_leaf) * PLANES_IN_A_LEAF;
    for (uint32_t i = first; i < BSP_MIN(first + PLANES_IN_A_LEAF, self->plane_count); i++) {
        if (self->ranks[i] >= query->rank)
            continue;
        const bsp_plane_ref plane = 2 * self->sorted[i].item;
        const double cosine = bsp_vec3_dot(bsp_plane_normal(self->planes, plane), query->normal);
        if (fabs(cosine) > BSP_LEAST_WELD_COSINE &&
            bsp_polygon_lies_near(query->polygon, self->planes, plane, query->tolerance)) {
            query->found = cosine > 0 ? plane : bsp_plane_flip(plane);
            query->rank = self->ranks[i];
        }
    }
}

bsp_plane_ref bsp_anchors_find(const bsp_anchors *anchors, const bsp_polygon *polygon,
                               double tolerance)
{
    search query = {polygon, bsp_plane_normal(anchors->planes, polygon->plane), tolerance,
                    polygon->plane, BSP_NONE};
    uint32_t pending[DEEPEST] = {ROOT};
    for (uint32_t count = 1; count > 0;) {
        const uint32_t index = pending[--count];
        const node *const bounds = &anchors->nodes[index];
        if (bounds->earliest >= query.rank || !may_hold_match(bounds, &query))
            continue;
        if (index >= anchors->first_leaf) {
            search_leaf(anchors, index, &query);
        } else {
            pending[count++] = 2 * index;
            pending[count++] = 2 * index + 1;
        }
    }
    return query.found;
}
