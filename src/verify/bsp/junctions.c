/* Finds T-junctions, where the edge of a face runs on past a corner of its neighbour.
 *
 * Two faces that share a whole edge are drawn with no gap, whatever else touches them there. So
 * only boundary edges count: those that no other face has. */
#include "common/base/hash.h"
#include "formats/bsp/faces.h"
#include "verify/bsp/checks.h"

/* In units: how near an edge a vertex must be to count as on it. */
#define ON_EDGE 0.01

typedef struct face_edge {
    uint32_t vertices[2];
    uint32_t face;
} face_edge;

typedef BSP_ARRAY(face_edge) face_edges;

typedef struct junction_check {
    const verify_file *subject;
    face_edges boundary;
    bsp_box_tree bvh;
} junction_check;

static bsp_vec3 end_of(const verify_file *subject, face_edge edge, int end)
{
    return bsp_quake_point(subject->file->vertices.items[edge.vertices[end]].at);
}

static uint64_t hash_of(uint32_t from, uint32_t to)
{
    return bsp_hash_mix(bsp_hash_mix(0, from), to);
}

/* The two sides of a liquid's surface have the same edges, but are never seen together. */
static bool joins(const verify_file *subject, face_edge a, face_edge b)
{
    const double back_to_back = -1 + 1e-6;
    const verify_face *const faces = subject->faces;
    return a.vertices[0] == b.vertices[1] && a.vertices[1] == b.vertices[0] &&
           faces[a.face].model == faces[b.face].model &&
           bsp_vec3_dot(faces[a.face].plane.normal, faces[b.face].plane.normal) > back_to_back;
}

static face_edges find_boundary(bsp_arena *arena, const verify_file *subject)
{
    const bsp_quake_file *const file = subject->file;
    face_edges edges = {0};
    bsp_hash_index index = {0};
    bsp_hash_reserve(arena, &index, file->surfedges.count);
    for (uint32_t i = 0; i < file->faces.count; i++) {
        const bsp_quake_face *const face = &file->faces.items[i];
        const uint32_t count = subject->faces[i].polygon.count;
        for (uint32_t j = 0; j < count; j++) {
            const uint32_t from = bsp_quake_face_vertex(file, face, j);
            const uint32_t to = bsp_quake_face_vertex(file, face, bsp_ring_next(j, count));
            bsp_hash_add(arena, &index, hash_of(from, to), edges.count);
            BSP_PUSH(arena, edges, (face_edge){{from, to}, i});
        }
    }

    face_edges boundary = {0};
    for (uint32_t i = 0; i < edges.count; i++) {
        const face_edge edge = edges.items[i];
        bsp_hash_probe probe = bsp_hash_find(&index, hash_of(edge.vertices[1], edge.vertices[0]));
        uint32_t other = bsp_hash_next(&probe);
        while (other != BSP_NONE && !joins(subject, edge, edges.items[other]))
            other = bsp_hash_next(&probe);
        if (other == BSP_NONE)
            BSP_PUSH(arena, boundary, edge);
    }
    return boundary;
}

static void check_edge(const verify_job *job, uint32_t index)
{
    const double parallel = 0.999;
    const junction_check *const self = job->context;
    const verify_file *const subject = self->subject;
    const face_edge edge = self->boundary.items[index];
    const bsp_vec3 start = end_of(subject, edge, 0);
    const bsp_vec3 step = bsp_vec3_sub(end_of(subject, edge, 1), start);
    const bsp_vec3 direction = bsp_vec3_unit(step);
    const double length = bsp_vec3_length(step);
    bsp_indices near = {0};
    bsp_box_tree_find_along(job->scratch, &self->bvh, start, end_of(subject, edge, 1), ON_EDGE,
                            &near);
    for (uint32_t i = 0; i < 2 * near.count; i++) {
        const face_edge other = self->boundary.items[near.items[i / 2]];
        const bsp_vec3 point = end_of(subject, other, i % 2 != 0);
        const bsp_vec3 offset = bsp_vec3_sub(point, start);
        const double along = bsp_vec3_dot(offset, direction);
        const bsp_vec3 other_step =
            bsp_vec3_sub(end_of(subject, other, 0), end_of(subject, other, 1));
        if (along > VERIFY_TOLERANCE && along < length - VERIFY_TOLERANCE &&
            subject->faces[other.face].model == subject->faces[edge.face].model &&
            bsp_vec3_length(bsp_vec3_cross(offset, direction)) < ON_EDGE &&
            bsp_vec3_dot(bsp_vec3_unit(other_step), direction) > parallel)
            verify_report(job, BSP_NOTE, BSP_CHECK_JUNCTIONS, verify_at(point),
                          "vertex %u lies on an edge of face %u without being one of its corners, "
                          "which may sparkle",
                          other.vertices[i % 2], edge.face);
    }
}

void verify_file_junctions(const verify_file *self)
{
    verify_run run = self->run;
    run.arena = bsp_arena_child(run.arena);
    junction_check check = {self, .boundary = find_boundary(run.arena, self)};
    bsp_bounds *const bounds = BSP_NEW(run.arena, bsp_bounds, check.boundary.count);
    for (uint32_t i = 0; i < check.boundary.count; i++) {
        const face_edge edge = check.boundary.items[i];
        bsp_box box = {end_of(self, edge, 0), end_of(self, edge, 0)};
        bsp_box_add(&box, end_of(self, edge, 1));
        bounds[i] = bsp_bounds_around(&box);
    }
    check.bvh = bsp_box_tree_build(run.arena, bounds, check.boundary.count);
    verify_for_each(&run, check.boundary.count, check_edge, &check);
    verify_tally(&run, BSP_CHECK_JUNCTIONS, "vertices searched for T-junctions",
                 self->file->vertices.count);
    bsp_arena_free(run.arena);
}
