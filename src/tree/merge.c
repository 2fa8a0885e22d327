#include "tree/merge.h"

#include "common/geometry/point_set.h"

/* A face while it may still grow. */
typedef struct face {
    const bsp_polygon *polygon; /* NULL once it is part of a larger one. */
    uint32_t *points;           /* The numbers of its corners. */
    bsp_pieces fragments;
} face;

typedef struct face_edge {
    uint32_t face, corner;
} face_edge;

typedef struct merger {
    const bsp_plane *planes;
    bsp_arena *scratch;
    BSP_ARRAY(face) faces;
    BSP_ARRAY(face_edge) edges;
    bsp_hash_index edge_index;
} merger;

static uint64_t hash_edge(uint32_t from, uint32_t to)
{
    return bsp_hash_mix(0, (uint64_t)from << 32 | (uint64_t)to * 0x9e3779b1 % (UINT64_C(1) << 32));
}

static void add_face(merger *self, face added)
{
    const uint32_t count = added.polygon->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t hash = hash_edge(added.points[i], added.points[bsp_ring_next(i, count)]);
        bsp_hash_add(self->scratch, &self->edge_index, hash, self->edges.count);
        BSP_PUSH(self->scratch, self->edges, (face_edge){self->faces.count, i});
    }
    BSP_PUSH(self->scratch, self->faces, added);
}

/* How the ring bends where it leaves `before` at the start of the shared edge and goes on along
 * `after`: -1 convex, 0 straight, 1 concave. Each face is given with its shared edge. */
static int bend(const merger *self, const face *before, uint32_t before_edge, const face *after,
                uint32_t after_edge)
{
    const bsp_polygon *const a = before->polygon;
    const bsp_polygon *const b = after->polygon;
    const bsp_plane_ref incoming = a->corners[bsp_ring_previous(before_edge, a->count)].edge;
    const uint32_t next = bsp_ring_next(bsp_ring_next(after_edge, b->count), b->count);
    return bsp_polygon_corner_side(self->planes, b, next, incoming);
}

/* Appends a face's corners from the end of its shared edge up to, but not including, the start. */
static void append_corners(face *joined, bsp_polygon *polygon, const face *part, uint32_t edge,
                           bool skip_first)
{
    const uint32_t count = part->polygon->count;
    uint32_t i = bsp_ring_next(edge, count);
    for (i = skip_first ? bsp_ring_next(i, count) : i; i != edge; i = bsp_ring_next(i, count)) {
        joined->points[polygon->count] = part->points[i];
        polygon->corners[polygon->count++] = part->polygon->corners[i];
    }
}

static bool try_join(merger *self, face *a, uint32_t a_edge, face *b, uint32_t b_edge, face *joined)
{
    const int into_b = bend(self, a, a_edge, b, b_edge);
    const int into_a = into_b > 0 ? 1 : bend(self, b, b_edge, a, a_edge);
    if (into_a > 0)
        return false;

    const uint32_t most = a->polygon->count + b->polygon->count - 2;
    bsp_polygon *const polygon = bsp_polygon_new(self->scratch, a->polygon->plane, most);
    face result = {polygon, BSP_NEW(self->scratch, uint32_t, most), b->fragments};
    polygon->count = 0;
    append_corners(&result, polygon, a, a_edge, into_a == 0);
    append_corners(&result, polygon, b, b_edge, into_b == 0);
    bsp_pieces_join(&result.fragments, a->fragments);
    b->polygon = NULL;
    *joined = result;
    return true;
}

/* Joins the face to one that was added earlier, if it can. */
static bool merge_once(merger *self, face *current)
{
    const uint32_t count = current->polygon->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t from = current->points[i];
        const uint32_t to = current->points[bsp_ring_next(i, count)];
        bsp_hash_probe probe = bsp_hash_find(&self->edge_index, hash_edge(to, from));
        for (uint32_t found; (found = bsp_hash_next(&probe)) != BSP_NONE;) {
            const face_edge edge = self->edges.items[found];
            face *const other = &self->faces.items[edge.face];
            if (other->polygon && other->points[edge.corner] == to &&
                other->points[bsp_ring_next(edge.corner, other->polygon->count)] == from &&
                try_join(self, current, i, other, edge.corner, current))
                return true;
        }
    }
    return false;
}

uint32_t bsp_merge(const bsp_plane *planes, const bsp_worker *worker, bsp_merged *faces,
                   uint32_t count)
{
    if (count < 2)
        return count;
    const bsp_arena_mark mark = bsp_arena_here(worker->scratch);
    merger self = {.planes = planes, .scratch = worker->scratch};
    bsp_point_set points = {0};
    bsp_hash_reserve(self.scratch, &points.index, 4 * (size_t)count);
    bsp_hash_reserve(self.scratch, &self.edge_index, 4 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        const bsp_polygon *const polygon = faces[i].polygon;
        face next = {polygon, BSP_NEW(self.scratch, uint32_t, polygon->count), faces[i].fragments};
        for (uint32_t j = 0; j < polygon->count; j++)
            next.points[j] =
                bsp_point_set_add(self.scratch, planes, &points, bsp_polygon_point(polygon, j));
        while (merge_once(&self, &next))
            continue;
        add_face(&self, next);
    }

    uint32_t left = 0;
    for (const face *done = self.faces.items; done < self.faces.items + self.faces.count; done++) {
        const bool grew = done->fragments.first != done->fragments.last;
        if (done->polygon)
            faces[left++] =
                (bsp_merged){grew ? bsp_polygon_copy(worker->keep, done->polygon) : done->polygon,
                             done->fragments};
    }
    bsp_arena_rewind(worker->scratch, mark);
    return left;
}
