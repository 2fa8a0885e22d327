/* Checks that each face is a flat, convex polygon with area, whose corners run clockwise. */
#include "formats/bsp/faces.h"
#include "verify/bsp/checks.h"

static void check_edges_join(const verify_job *job, uint32_t index, verify_polygon polygon)
{
    const bsp_quake_file *const file = ((const verify_file *)job->context)->file;
    const int32_t *const surfedges =
        file->surfedges.items + file->faces.items[index].surfedges.first;
    for (uint32_t i = 0; i < polygon.count; i++) {
        const int32_t edge = surfedges[i];
        const uint32_t vertex = file->edges.items[edge < 0 ? -edge : edge].vertices[edge >= 0];
        const bsp_vec3 end = bsp_quake_point(file->vertices.items[vertex].at);
        const double gap =
            bsp_vec3_length(bsp_vec3_sub(end, polygon.points[bsp_ring_next(i, polygon.count)]));
        if (gap > VERIFY_TOLERANCE)
            verify_report(job, verify_severity_at(gap), BSP_CHECK_FACES, verify_at(end),
                          "edge %u of face %u ends %.3g units from the start of the next", i, index,
                          gap);
    }
}

/* The least height of a triangle if it runs counter-clockwise from the front, and else 0. */
static double reversal(bsp_vec3 a, bsp_vec3 b, bsp_vec3 c, bsp_vec3 normal)
{
    const bsp_vec3 sides[3] = {bsp_vec3_sub(b, a), bsp_vec3_sub(c, b), bsp_vec3_sub(a, c)};
    const double doubled_area = bsp_vec3_dot(bsp_vec3_cross(sides[0], sides[1]), normal);
    if (doubled_area <= 0)
        return 0;
    return doubled_area / fmax(bsp_vec3_length(sides[0]),
                               fmax(bsp_vec3_length(sides[1]), bsp_vec3_length(sides[2])));
}

/* Every corner must turn clockwise, and so must every triangle of the fan that engines draw. */
static void check_convex(const verify_job *job, uint32_t index, const verify_face *face)
{
    const bsp_vec3 *const points = face->polygon.points;
    const uint32_t count = face->polygon.count;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_vec3 next = points[bsp_ring_next(i, count)];
        const double depth =
            fmax(reversal(points[bsp_ring_previous(i, count)], points[i], next, face->plane.normal),
                 reversal(points[0], points[i], next, face->plane.normal));
        if (depth > VERIFY_TOLERANCE)
            verify_report(job, verify_severity_at(depth), BSP_CHECK_FACES, verify_at(points[i]),
                          "face %u is not convex and clockwise: it turns %.3g units the other way",
                          index, depth);
    }
}

static void check_flat(const verify_job *job, uint32_t index, const verify_face *face)
{
    for (uint32_t i = 0; i < face->polygon.count; i++) {
        const bsp_vec3 point = face->polygon.points[i];
        const double distance = fabs(verify_height(face->plane, point));
        if (distance > VERIFY_TOLERANCE)
            verify_report(job, verify_severity_at(distance), BSP_CHECK_FACES, verify_at(point),
                          "a corner of face %u lies %.3g units off its plane", index, distance);
    }
}

static void check_face(const verify_job *job, uint32_t index)
{
    enum { MOST_CORNERS = 64 };
    const double least_area = 1e-6;
    const verify_file *const self = job->context;
    const bsp_quake_face *const stored = &self->file->faces.items[index];
    bsp_vec3 *const points = BSP_NEW(job->keep, bsp_vec3, stored->surfedges.count);
    for (uint32_t i = 0; i < stored->surfedges.count; i++)
        points[i] = bsp_quake_face_corner(self->file, stored, i);
    const verify_polygon polygon = {points, stored->surfedges.count};
    const verify_position position = {polygon.count > 0, .at = verify_polygon_centre(polygon)};

    verify_face *const face = &self->faces[index];
    face->plane = verify_file_plane(self->file, stored->plane);
    if (stored->side)
        face->plane = verify_plane_flipped(face->plane);
    if (polygon.count < 3) {
        verify_report(job, BSP_NOTE, BSP_CHECK_FACES, position, "face %u has only %u corners",
                      index, polygon.count);
        return;
    }
    face->polygon = polygon;
    face->shape = verify_shape_over(job->keep, polygon, face->plane.normal);
    check_flat(job, index, face);
    check_edges_join(job, index, polygon);
    check_convex(job, index, face);
    if (bsp_loop_area(points, polygon.count) < least_area)
        verify_report(job, BSP_NOTE, BSP_CHECK_FACES, position, "face %u has no area", index);
    if (polygon.count > MOST_CORNERS)
        verify_report(job, BSP_NOTE, BSP_CHECK_FACES, position,
                      "face %u has %u corners, and older engines take at most %d", index,
                      polygon.count, MOST_CORNERS);
}

void verify_file_faces(verify_file *self)
{
    const bsp_quake_file *const file = self->file;
    self->faces = BSP_NEW(self->run.arena, verify_face, file->faces.count);
    for (uint32_t i = 0; i < file->faces.count; i++)
        self->faces[i] = (verify_face){.shape.box = bsp_box_empty(), .model = BSP_NONE};
    for (uint32_t model = file->models.count; model-- > 0;)
        for (uint32_t i = 0; i < file->models.items[model].faces.count; i++)
            self->faces[file->models.items[model].faces.first + i].model = model;
    verify_for_each(&self->run, file->faces.count, check_face, self);
    verify_tally(&self->run, BSP_CHECK_FACES, "flat, convex faces", file->faces.count);

    bsp_bounds *const bounds = BSP_NEW(self->run.arena, bsp_bounds, file->faces.count);
    for (uint32_t i = 0; i < file->faces.count; i++)
        bounds[i] = bsp_bounds_around(&self->faces[i].shape.box);
    self->face_bvh = bsp_box_tree_build(self->run.arena, bounds, file->faces.count);
}

void verify_find_faces(bsp_arena *arena, const verify_file *self, uint32_t model,
                       verify_polygon polygon, verify_plane plane, verify_shapes *shapes)
{
    const bsp_box box = bsp_box_grown(verify_polygon_box(polygon), VERIFY_NOTICEABLE);
    bsp_indices near = {0};
    bsp_box_tree_find(arena, &self->face_bvh, &box, &near);
    for (uint32_t i = 0; i < near.count; i++) {
        const verify_face *const face = &self->faces[near.items[i]];
        if (face->model == model &&
            bsp_vec3_dot(face->plane.normal, plane.normal) > VERIFY_LIKE_NORMALS &&
            (verify_polygon_deviation(face->polygon, plane) <= VERIFY_NOTICEABLE ||
             verify_polygon_deviation(polygon, face->plane) <= VERIFY_NOTICEABLE))
            BSP_PUSH(arena, *shapes, face->shape);
    }
}
