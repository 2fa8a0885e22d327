#include "light/smoothing.h"

#include "common/geometry/angle.h"
#include "formats/bsp/faces.h"

/* No sound level has more faces at one vertex. The rest are not searched. */
enum { MOST_USES = 256 };

/* A face's corner at some vertex. */
typedef struct use {
    uint32_t face, corner;
    uint32_t previous, next; /* The vertices on either side. */
    uint32_t link;           /* To another use of the vertex, or BSP_NONE. */
} use;

typedef struct mesh {
    light_job *job;
    use *uses;          /* Parallel to the job's corners. */
    uint32_t *firsts;   /* By vertex. */
    float (*limits)[2]; /* By face: the cosine of its Phong angle, convex and concave. */
} mesh;

static void list_uses(mesh *self, uint32_t number, uint32_t *counts)
{
    const bsp_quake_file *const file = self->job->file;
    const bsp_quake_face *const stored = &file->faces.items[number];
    const light_face *const face = &self->job->faces[number];
    const uint32_t count = face->corners.count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = bsp_quake_face_vertex(file, stored, i);
        self->uses[face->corners.first + i] = (use){
            number, i, bsp_quake_face_vertex(file, stored, bsp_ring_previous(i, count)),
            bsp_quake_face_vertex(file, stored, bsp_ring_next(i, count)), self->firsts[vertex]};
        if (counts[vertex]++ < MOST_USES)
            self->firsts[vertex] = face->corners.first + i;
    }
    if (face->phong_angle > 0) {
        const double concave = face->keys->phong_angle_concave;
        const double convex = (double)face->phong_angle;
        self->limits[number][0] = (float)bsp_turn_of(fmin(convex, 180)).cosine;
        self->limits[number][1] =
            (float)bsp_turn_of(fmin(concave > 0 ? concave : convex, 180)).cosine;
    }
}

static bool are_smoothed(const mesh *self, uint32_t one, uint32_t other)
{
    const light_face *const a = &self->job->faces[one];
    const light_face *const b = &self->job->faces[other];
    if (a->phong_angle == 0 || b->phong_angle == 0 ||
        a->keys->phong_group != b->keys->phong_group || a->has_lightmap != b->has_lightmap)
        return false;
    const bool is_concave = light_face_height(a, b->centre) > 0.1f;
    return light_dot(a->normal, b->normal) >=
           BSP_MAX(self->limits[one][is_concave], self->limits[other][is_concave]);
}

static bool are_coplanar(const light_face *a, const light_face *b)
{
    return a->model == b->model && light_dot(a->normal, b->normal) > 0.99999f;
}

/* In radians, to within 1e-4 (Abramowitz and Stegun, 4.4.45). libm's bits differ by system. */
static float arc_cosine(float cosine)
{
    const float x = BSP_MIN(fabsf(cosine), 1);
    const float angle =
        sqrtf(1 - x) * (1.5707288f + x * (-0.2121144f + x * (0.074261f - 0.0187293f * x)));
    return cosine < 0 ? (float)M_PI - angle : angle;
}

/* The face's normal, weighted by its area and by its angle at the corner. */
static quad weighted_normal(const light_job *job, const use *at)
{
    const light_face *const face = &job->faces[at->face];
    const light_corner *const corners = job->corners + face->corners.first;
    const quad before = corners[bsp_ring_previous(at->corner, face->corners.count)].along;
    return face->normal * (face->area * arc_cosine(-light_dot(before, corners[at->corner].along)));
}

static void smooth_corner(const mesh *self, uint32_t number, uint32_t vertex)
{
    const light_job *const job = self->job;
    const use *const own = &self->uses[number];
    light_face *const face = &job->faces[own->face];
    light_corner *const corner = &job->corners[number];
    quad sum = face->phong_angle > 0 ? weighted_normal(job, own) : face->normal;
    for (uint32_t i = self->firsts[vertex]; i != BSP_NONE; i = self->uses[i].link) {
        const use *const other = &self->uses[i];
        /* A face that runs the same way along an edge is the inside of a two-sided neighbour. */
        if (other->face == own->face || other->next == own->next ||
            other->previous == own->previous)
            continue;
        const bool is_smoothed = are_smoothed(self, own->face, other->face);
        if (is_smoothed)
            sum += weighted_normal(job, other);
        if (other->previous == own->next &&
            (is_smoothed || are_coplanar(face, &job->faces[other->face])))
            corner->neighbour = other->face;
    }
    if (face->phong_angle == 0 || job->world.phong <= 0 || light_length(sum) == 0)
        return;
    const quad normal = sum / light_length(sum);
    if (light_length(normal - face->normal) > 1e-4f) {
        corner->normal = normal;
        face->is_smoothed = true;
    }
}

void light_smooth_faces(light_job *job)
{
    const bsp_quake_file *const file = job->file;
    const uint32_t count = file->faces.count;
    const bsp_arena_mark mark = bsp_arena_here(job->arena);
    mesh self = {job,
                 BSP_NEW(job->arena, use, count ? bsp_range_end(job->faces[count - 1].corners) : 0),
                 bsp_alloc_nones(job->arena, file->vertices.count),
                 bsp_alloc(job->arena, count, sizeof *self.limits)};
    uint32_t *const counts = BSP_NEW_ZEROED(job->arena, uint32_t, file->vertices.count);
    for (uint32_t i = 0; i < count; i++)
        if (job->faces[i].model != BSP_NONE)
            list_uses(&self, i, counts);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; job->faces[i].model != BSP_NONE && j < job->faces[i].corners.count;
             j++)
            smooth_corner(&self, job->faces[i].corners.first + j,
                          bsp_quake_face_vertex(file, &file->faces.items[i], j));
    bsp_arena_rewind(job->arena, mark);
}
