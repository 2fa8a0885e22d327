/* Checks that each face is a convex polygon, the union of its fragments, with every vertex that it
 * touches. */
#include "verify/proof.h"

enum { PLUG_FLAGS = BSP_SURFACE_COLLIDES | BSP_SURFACE_OCCLUDES };

typedef struct face_check {
    const verify_task *task;
    const verify_proof *proof;
    uint32_t index;
    uint32_t model, layer;
    const bsp_face *face;
    const uint32_t *corners; /* Vertices. */
    bsp_plane_ref *edges;    /* The one that leaves each corner. */
} face_check;

static void place_vertex(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_vertex *const vertex = &proof->level->vertices.items[index];
    bsp_corner corner = {0};
    verify_location location = VERIFY_NOWHERE;
    location.located = true;
    location.at = bsp_scene_to_steps(&proof->level->scene, vertex->at);
    if (!bsp_corner_meet(proof->planes, vertex->exact, &corner) ||
        fabs(corner.at.v[bsp_vec3_major_axis(corner.at)]) > BSP_GRID_LIMIT) {
        verify_fail(task, BSP_CHECK_VERTICES, location,
                    "the planes of vertex %u meet in no point of the grid", index);
        return;
    }
    proof->vertices[index] = corner;
    const double distance = bsp_vec3_length(bsp_vec3_sub(corner.at, location.at));
    if (distance > bsp_scene_rounding(&proof->level->scene) / proof->level->scene.precision.step)
        verify_fail(task, BSP_CHECK_VERTICES, location,
                    "vertex %u lies %g from where its planes meet", index,
                    distance * proof->level->scene.precision.step);
}

static void shape_fragment(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_fragment *const fragment = &proof->level->fragments.items[index];
    const uint32_t *const owner_counts = task->context;
    proof->fragments[index] = bsp_ring_polygon(task->keep, proof->level, &fragment->ring);
    if (!proof->fragments[index])
        verify_fail(task, BSP_CHECK_FACES, verify_location_of(proof, fragment->surface, NULL),
                    "the planes of fragment %u enclose no convex shape", index);
    else if (owner_counts[index] != 1)
        verify_fail(task, BSP_CHECK_FACES,
                    verify_location_of(proof, fragment->surface, proof->fragments[index]),
                    "fragment %u belongs to %u faces", index, owner_counts[index]);
}

static verify_location face_location(const face_check *self)
{
    return verify_location_of(self->proof, self->face->surface,
                              self->proof->fragments[self->face->fragments.first]);
}

static bool fail(const face_check *self, const char *fault)
{
    verify_fail(self->task, BSP_CHECK_FACES, face_location(self), "face %u %s", self->index, fault);
    return false;
}

static bool looks_alike(const face_check *self, uint32_t surface)
{
    const bsp_scene *const scene = &self->proof->level->scene;
    const bsp_face *const face = self->face;
    if (surface == BSP_NONE || face->surface == BSP_NONE)
        return surface == face->surface && face->flags == PLUG_FLAGS && self->model == 0;
    const bsp_surface *const own = &scene->surfaces.items[face->surface];
    const bsp_surface *const other = &scene->surfaces.items[surface];
    return other->material == own->material && other->mapping == own->mapping &&
           other->flags == face->flags && verify_surface_model(scene, surface) == self->model &&
           verify_surface_layer(self->proof, surface) == self->layer;
}

/* Returns false too if an earlier check found that a part of the face has no shape. */
static bool check_parts(const face_check *self)
{
    const bsp_face *const face = self->face;
    const bsp_fragment *const fragments = self->proof->level->fragments.items;
    if (fragments[face->fragments.first].surface != face->surface)
        fail(self, "does not name the surface of its first fragment");
    for (uint32_t i = face->fragments.first; i < bsp_range_end(face->fragments); i++) {
        if (!self->proof->fragments[i])
            return false;
        if (fragments[i].ring.plane != face->plane)
            return fail(self, "has a fragment in another plane");
        if (!looks_alike(self, fragments[i].surface))
            fail(self,
                 "differs from a fragment in material, mapping, flags, model or mobile object");
    }
    for (uint32_t i = 0; i < face->corners.count; i++)
        if (self->proof->vertices[self->corners[i]].denominator == 0)
            return false;
    return true;
}

static int vertex_side(const verify_proof *proof, uint32_t vertex, bsp_plane_ref plane)
{
    return bsp_corner_side(proof->planes, &proof->vertices[vertex],
                           proof->level->vertices.items[vertex].exact, plane);
}

/* For two vertices on the line of an edge: 1 if the edge runs from a to b, -1 if it runs from b to
 * a, and 0 if they coincide. */
static int order_along(const face_check *self, bsp_plane_ref edge, uint32_t a, uint32_t b)
{
    /* Of the three planes that fix a, at least one crosses the line. */
    const bsp_plane_ref *const fixing = self->proof->level->vertices.items[a].exact.planes;
    for (int i = 0; i < 3; i++) {
        const int side = vertex_side(self->proof, b, fixing[i]);
        if (side != 0)
            return side * bsp_triple_handedness(self->proof->planes,
                                                (bsp_triple){{self->face->plane, edge, fixing[i]}});
    }
    return 0;
}

static bool leads(const face_check *self, bsp_plane_ref edge, uint32_t from, uint32_t to)
{
    return vertex_side(self->proof, to, edge) == 0 && vertex_side(self->proof, from, edge) == 0 &&
           order_along(self, edge, from, to) > 0;
}

/* Finds among the fragments' edges one that leads from each corner to the next. */
static bool find_edges(const face_check *self)
{
    const bsp_face *const face = self->face;
    bsp_indices known = {0};
    for (uint32_t i = face->fragments.first; i < bsp_range_end(face->fragments); i++)
        for (uint32_t j = 0; j < self->proof->fragments[i]->count; j++)
            BSP_PUSH(self->task->scratch, known, self->proof->fragments[i]->corners[j].edge);

    uint32_t next = 0; /* Going on from the last match keeps one plane along a straight run. */
    for (uint32_t i = 0; i < face->corners.count; i++) {
        const uint32_t from = self->corners[i];
        const uint32_t to = self->corners[bsp_ring_next(i, face->corners.count)];
        if (vertex_side(self->proof, from, face->plane) != 0)
            return fail(self, "has a corner off its plane");
        uint32_t tries = 0;
        for (; tries < known.count && !leads(self, known.items[next], from, to); tries++)
            next = bsp_ring_next(next, known.count);
        if (tries == known.count)
            return fail(self, "does not follow the edges of its fragments counter-clockwise");
        self->edges[i] = known.items[next];
    }
    return true;
}

static const bsp_polygon *outline(const face_check *self)
{
    const uint32_t count = self->face->corners.count;
    bsp_indices turning = {0};
    for (uint32_t i = 0; i < count; i++) {
        const bsp_plane_ref before = self->edges[bsp_ring_previous(i, count)];
        if (!leads(self, before, self->corners[i], self->corners[bsp_ring_next(i, count)]))
            BSP_PUSH(self->task->scratch, turning, self->edges[i]);
    }
    return bsp_polygon_from_edges(self->task->keep, self->proof->planes, self->face->plane,
                                  turning.items, turning.count);
}

static void check_union(const face_check *self, const bsp_polygon *whole)
{
    const verify_proof *const proof = self->proof;
    bsp_arena *const scratch = self->task->scratch;
    const bsp_range own = self->face->fragments;
    verify_covers covers = {0};
    for (uint32_t i = own.first; i < bsp_range_end(own); i++) {
        if (!verify_lies_within(proof->planes, proof->fragments[i], whole))
            fail(self, "leaves out part of a fragment");
        BSP_PUSH(scratch, covers, verify_cover_of(scratch, proof->fragments[i], 1));
    }
    if (verify_find_uncovered(scratch, proof->planes, whole, &covers))
        fail(self, "covers more than its fragments");
}

static void check_junctions(const face_check *self, uint32_t corner)
{
    const verify_proof *const proof = self->proof;
    const verify_bvh *const vertices = &proof->used_vertices[self->layer];
    const bsp_plane_ref edge = self->edges[corner];
    const uint32_t from = self->corners[corner];
    const uint32_t to = self->corners[bsp_ring_next(corner, self->face->corners.count)];
    bsp_indices found = {0};
    bsp_box_tree_find_along(self->task->scratch, &vertices->tree, proof->vertices[from].at,
                            proof->vertices[to].at, 1, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t vertex = vertices->items[found.items[i]];
        if (vertex == from || vertex == to || vertex_side(proof, vertex, edge) != 0 ||
            vertex_side(proof, vertex, self->face->plane) != 0 ||
            order_along(self, edge, from, vertex) < 0 || order_along(self, edge, vertex, to) < 0)
            continue;
        verify_location location = face_location(self);
        location.at = proof->vertices[vertex].at;
        verify_fail(self->task, BSP_CHECK_JUNCTIONS, location,
                    "vertex %u lies on an edge of face %u, but is not one of its corners", vertex,
                    self->index);
    }
}

static void check_face(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_face *const face = &proof->level->faces.items[index];
    const face_check self = {
        .task = task,
        .proof = proof,
        .index = index,
        .model = proof->face_models[index],
        .layer = verify_surface_layer(proof, face->surface),
        .face = face,
        .corners = proof->level->face_corners.items + face->corners.first,
        .edges = BSP_NEW(task->scratch, bsp_plane_ref, face->corners.count),
    };
    if (!check_parts(&self) || !find_edges(&self))
        return;
    proof->faces[index] = outline(&self);
    if (!proof->faces[index]) {
        fail(&self, "is not convex");
        return;
    }
    check_union(&self, proof->faces[index]);
    for (uint32_t corner = 0; corner < face->corners.count; corner++)
        check_junctions(&self, corner);
}

static bsp_bounds vertex_bounds(const verify_proof *proof, uint32_t vertex)
{
    const bsp_vec3 at = proof->vertices[vertex].at;
    return bsp_bounds_around(&(bsp_box){at, at});
}

static void sort_by_layer(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    uint32_t *const last_user = bsp_alloc_nones(proof->arena, level->vertices.count);
    verify_members used = {0};
    proof->face_models = BSP_NEW(proof->arena, uint32_t, level->faces.count);
    for (uint32_t face = 0, model = 0; face < level->faces.count; face++) {
        while (face >= bsp_range_end(level->models.items[model].faces))
            model++;
        proof->face_models[face] = model;
        const uint32_t layer = verify_surface_layer(proof, level->faces.items[face].surface);
        const bsp_range corners = level->faces.items[face].corners;
        for (uint32_t i = corners.first; i < bsp_range_end(corners); i++) {
            const uint32_t vertex = level->face_corners.items[i];
            if (last_user[vertex] != layer && proof->vertices[vertex].denominator != 0)
                BSP_PUSH(proof->arena, used, (bsp_keyed){layer, vertex});
            last_user[vertex] = layer;
        }
    }
    proof->used_vertices = verify_layer_bvhs(proof, &used, vertex_bounds);
}

void verify_faces(verify_proof *proof)
{
    const bsp_level *const level = proof->level;
    proof->vertices = BSP_NEW_ZEROED(proof->arena, bsp_corner, level->vertices.count);
    verify_each(proof, level->vertices.count, place_vertex, NULL);
    sort_by_layer(proof);

    uint32_t *const owner_counts = BSP_NEW_ZEROED(proof->arena, uint32_t, level->fragments.count);
    for (uint32_t face = 0; face < level->faces.count; face++) {
        const bsp_range own = level->faces.items[face].fragments;
        for (uint32_t i = own.first; i < bsp_range_end(own); i++)
            owner_counts[i]++;
    }
    proof->fragments = BSP_NEW(proof->arena, const bsp_polygon *, level->fragments.count);
    verify_each(proof, level->fragments.count, shape_fragment, owner_counts);

    proof->faces = BSP_NEW_ZEROED(proof->arena, const bsp_polygon *, level->faces.count);
    verify_each(proof, level->faces.count, check_face, NULL);
}
