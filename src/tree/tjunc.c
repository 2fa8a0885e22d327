#include "tree/tjunc.h"

#include "common/geometry/point_set.h"

/* Starting threads would cost a small model more than they save. */
enum { LEAST_FACES_FOR_THREADS = 256 };

enum { FACES_AHEAD = 4 }; /* How early a polygon is fetched. */

typedef struct ring {
    uint32_t *points;
    uint32_t count;
} ring;

typedef struct tjunc_work {
    const bsp_plane *planes;
    const bsp_polygon *const *polygons;
    uint32_t face_count;
    bsp_point_set set;
    bsp_box_tree near;
    ring *rings; /* By face: its own corners, and later the junctions too. */
} tjunc_work;

/* Only a shortcut, so it looks at no more than a quadrilateral's corners. */
static bool is_among_four_corners(ring corners, uint32_t point)
{
    const uint32_t *const own = corners.points;
    return (point == own[0]) | (point == own[1]) | (point == own[2]) |
           (point == own[corners.count - 1]);
}

static void repair_face(void *context, uint32_t face, const bsp_worker *worker)
{
    const tjunc_work *const self = context;
    const bsp_polygon *const polygon = self->polygons[face];
    bsp_polygon_prefetch(self->polygons[BSP_MIN(face + FACES_AHEAD, self->face_count - 1)]);
    const ring own = self->rings[face];
    const bsp_box box = bsp_box_grown(bsp_polygon_box(polygon), 2 * BSP_ROUNDING);
    bsp_indices near = {0};
    bsp_box_tree_find(worker->scratch, &self->near, &box, &near);
    if (near.count == own.count)
        return;

    bsp_keyed *const junctions = BSP_NEW(worker->scratch, bsp_keyed, near.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const uint32_t point = near.items[i];
        if (is_among_four_corners(own, point))
            continue;
        junctions[count] = (bsp_keyed){
            bsp_polygon_edge_under(self->planes, polygon, &self->set.points.items[point]), point};
        count += junctions[count].key != BSP_NONE;
    }
    if (count == 0)
        return;
    bsp_sort(worker->scratch, junctions, count);

    ring repaired = {BSP_NEW(worker->keep, uint32_t, own.count + count), 0};
    for (uint32_t edge = 0, first = 0; edge < own.count; edge++) {
        uint32_t end = first;
        while (end < count && junctions[end].key == edge)
            end++;
        bsp_point_set_order(worker->scratch, self->planes, &self->set, own.points[edge],
                            junctions + first, end - first);
        repaired.points[repaired.count++] = own.points[edge];
        for (; first < end; first++)
            repaired.points[repaired.count++] = junctions[first].item;
    }
    self->rings[face] = repaired;
}

static void number_corners(tjunc_work *self, bsp_arena *scratch)
{
    const uint32_t face_count = self->face_count;
    bsp_hash_reserve(scratch, &self->set.index, 2 * (size_t)face_count);
    for (uint32_t face = 0; face < face_count; face++) {
        const bsp_polygon *const polygon = self->polygons[face];
        bsp_polygon_prefetch(self->polygons[BSP_MIN(face + FACES_AHEAD, face_count - 1)]);
        const ring own = {BSP_NEW(scratch, uint32_t, polygon->count), polygon->count};
        for (uint32_t i = 0; i < own.count; i++)
            own.points[i] =
                bsp_point_set_add(scratch, self->planes, &self->set, bsp_polygon_point(polygon, i));
        self->rings[face] = own;
    }

    self->near = bsp_point_set_box_tree(scratch, &self->set);
}

void bsp_add_corners(const bsp_job *job, bsp_arena *scratch, const bsp_polygon *const *polygons,
                     bsp_range faces, bsp_level *level)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    tjunc_work self = {.planes = job->planes,
                       .polygons = polygons + faces.first,
                       .face_count = faces.count,
                       .rings = BSP_NEW(scratch, ring, faces.count)};
    number_corners(&self, scratch);
    bsp_parallel_for(scratch, faces.count < LEAST_FACES_FOR_THREADS ? 1 : job->workers, faces.count,
                     repair_face, &self);

    bsp_arena *const arena = level->scene.arena;
    const uint32_t first_vertex = level->vertices.count;
    bsp_vertex *const vertices = BSP_EXTEND(arena, level->vertices, self.set.points.count);
    for (uint32_t i = 0; i < self.set.points.count; i++) {
        const bsp_exact_point *const point = &self.set.points.items[i];
        vertices[i] =
            (bsp_vertex){bsp_scene_to_units(job->scene, point->corner.at), point->triple, 0};
    }
    for (uint32_t face = 0; face < faces.count; face++) {
        const ring done = self.rings[face];
        level->faces.items[faces.first + face].corners =
            (bsp_range){level->face_corners.count, done.count};
        uint32_t *const corners = BSP_EXTEND(arena, level->face_corners, done.count);
        for (uint32_t i = 0; i < done.count; i++)
            corners[i] = first_vertex + done.points[i];
    }
    bsp_arena_rewind(scratch, mark);
}
