#include "light/occluders.h"

#include "formats/bsp/tree.h"
#include "light/faces.h"
#include "light/outlines.h"

/* In units. Each occluder is this much larger all round, so that no ray slips between two. */
#define OVERLAP 0.01

typedef struct builder {
    light_job *job;
    bsp_arena *scratch;
    BSP_ARRAY(light_occluder) shapes;
    BSP_ARRAY(light_occluder_info) infos;
    BSP_ARRAY(bsp_bounds) bounds;
    bsp_indices sky, others;
    bsp_box whole;
} builder;

static void set_plane(light_occluder *shape, uint32_t lane, bsp_vec3 normal, double offset)
{
    light_set_lane(&shape->normals, lane, light_quad(normal));
    shape->offsets[lane] = (float)offset;
}

/* The corners run clockwise. A polygon with too many is cut into a fan of smaller ones. */
static void add_polygon(builder *self, light_winding winding, bsp_vec3 normal,
                        light_occluder_info info, bool is_sky)
{
    for (uint32_t first = 1; first + 1 < winding.count; first += LIGHT_MOST_EDGES - 2) {
        info.edges = (uint8_t)BSP_MIN(winding.count - first + 1, LIGHT_MOST_EDGES);
        bsp_vec3 corners[LIGHT_MOST_EDGES] = {winding.items[0]};
        for (uint32_t i = 1; i < info.edges; i++)
            corners[i] = winding.items[first + i - 1];
        const light_winding piece = {corners, info.edges, info.edges};
        const bsp_box box = bsp_box_grown(light_winding_box(piece), 2 * OVERLAP);
        /* Far from the origin, floats need more. */
        const double overlap = OVERLAP + 0x1p-22 * bsp_vec3_length(corners[0]);

        light_occluder shape = {.offsets = {1, 1, 1, 1, 1, 1, 1, 1}};
        for (uint32_t i = 0; i < info.edges; i++) {
            const bsp_vec3 edge = bsp_vec3_sub(corners[bsp_ring_next(i, info.edges)], corners[i]);
            const bsp_vec3 inward = bsp_vec3_unit(bsp_vec3_cross(edge, normal));
            set_plane(&shape, i, inward, overlap - bsp_vec3_dot(inward, corners[i]));
        }
        set_plane(&shape, LIGHT_OWN_PLANE, normal, -bsp_vec3_dot(normal, light_mean_corner(piece)));
        bsp_indices *const group = is_sky ? &self->sky : &self->others;
        BSP_PUSH(self->scratch, *group, self->shapes.count);
        BSP_PUSH(self->scratch, self->shapes, shape);
        BSP_PUSH(self->scratch, self->infos, info);
        BSP_PUSH(self->scratch, self->bounds, bsp_bounds_around(&box));
        bsp_box_add_box(&self->whole, &box);
    }
}

static bool casts_shadow(const light_job *job, const light_face *face)
{
    if (face->model == BSP_NONE || face->keys->no_shadow > 0)
        return false;
    const light_brush_keys *const model = &job->model_keys[face->model];
    if (face->model == 0)
        return !face->is_liquid || light_face_alpha(job, face) < 1;
    return model->shadow > 0 || model->shadowself > 0 || model->shadowworldonly > 0 ||
           model->switchableshadow > 0 || face->channels != LIGHT_USUAL_CHANNEL;
}

static bool is_opaque(const light_job *job, const light_face *face)
{
    if (!casts_shadow(job, face))
        return false;
    const light_brush_keys *const model = &job->model_keys[face->model];
    return model->shadow > 0 && model->switchableshadow <= 0 && !face->is_fence &&
           face->channels == LIGHT_USUAL_CHANNEL && light_face_alpha(job, face) >= 1;
}

static void add_faces(builder *self)
{
    const light_job *const job = self->job;
    const uint32_t count = job->file->faces.count;
    for (uint32_t i = 0; i < count; i++)
        job->faces[i].is_opaque = is_opaque(job, &job->faces[i]);
    const light_winding *const outlines = light_join_outlines(self->scratch, job);
    for (uint32_t i = 0; i < count; i++) {
        const light_face *const face = &job->faces[i];
        const light_occluder_info info = {
            .face = i,
            .plane = face->model == 0 ? job->file->faces.items[i].plane : BSP_NONE,
            .is_opaque = face->is_opaque};
        if (casts_shadow(job, face))
            add_polygon(self, outlines[i], light_vec3(face->normal), info,
                        face->is_sky && face->is_opaque);
    }
}

/* A node of a submodel's tree, as it was reached. */
typedef struct step {
    int32_t child;
    uint32_t parent; /* An earlier step, or BSP_NONE. */
    bsp_vec3 inward; /* The parent's plane, facing the child. */
    double distance;
} step;

static void add_leaf(builder *self, const step *steps, uint32_t leaf, double size)
{
    for (const step *side = &steps[leaf]; side->parent != BSP_NONE; side = &steps[side->parent]) {
        const uint32_t axis = bsp_ring_next(bsp_vec3_major_axis(side->inward), 3);
        const bsp_vec3 u = bsp_vec3_unit(
            bsp_vec3_cross(side->inward, bsp_vec3_of(axis == 0, axis == 1, axis == 2)));
        const bsp_vec3 v = bsp_vec3_cross(side->inward, u);
        bsp_vec3 corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = bsp_vec3_add(bsp_vec3_scale(side->inward, side->distance),
                                      bsp_vec3_scale(i % 2 ? v : u, i < 2 ? size : -size));
        light_winding winding = {corners, 4, 4};
        for (const step *by = &steps[leaf]; by->parent != BSP_NONE && winding.count > 0;
             by = &steps[by->parent])
            if (by != side)
                winding = light_clip_winding(self->scratch, winding, by->inward, by->distance);
        light_drop_straight_corners(&winding);
        add_polygon(self, winding, bsp_vec3_negate(side->inward),
                    (light_occluder_info){BSP_NONE, BSP_NONE, 0, true}, false);
    }
}

/* A submodel that is all "skip" has no faces, so its solid leaves cast its shadow. */
static void add_invisible_model(builder *self, uint32_t model)
{
    const bsp_quake_file *const file = self->job->file;
    const bsp_vec3 origin = light_model_origin(self->job, model);
    BSP_ARRAY(step) steps = {0};
    BSP_PUSH(self->scratch, steps, (step){file->models.items[model].heads[0], .parent = BSP_NONE});
    for (uint32_t i = 0; i < steps.count; i++) {
        const int32_t child = steps.items[i].child;
        if (child < 0) {
            if (file->leaves.items[bsp_quake_child_leaf(child)].contents == BSP_QUAKE_SOLID)
                add_leaf(self, steps.items, i, 1e6);
            continue;
        }
        const bsp_quake_node *const node = &file->nodes.items[child];
        const bsp_quake_plane *const plane = &file->planes.items[node->plane];
        const bsp_vec3 normal = bsp_vec3_unit(bsp_quake_point(plane->normal));
        const double distance = (double)plane->distance + bsp_vec3_dot(normal, origin);
        if (fabs(distance) > 1e6)
            continue;
        BSP_PUSH(self->scratch, steps, (step){node->children[0], i, normal, distance});
        BSP_PUSH(self->scratch, steps,
                 (step){node->children[1], i, bsp_vec3_negate(normal), -distance});
    }
}

void light_make_occluders(light_job *job)
{
    builder self = {job, bsp_arena_child(job->arena), .whole = {{.v = {0}}, {.v = {0}}}};
    light_occluders *const made = &job->occluders;
    BSP_RESERVE(self.scratch, self.shapes, job->file->faces.count);
    add_faces(&self);
    for (uint32_t model = 1; model < job->file->models.count; model++) {
        const light_brush_keys *const keys = &job->model_keys[model];
        if (keys->shadow > 0 && keys->switchableshadow <= 0 &&
            job->file->models.items[model].faces.count == 0)
            add_invisible_model(&self, model);
    }
    light_occluder *const shapes = bsp_alloc_lines(job->arena, self.shapes.count, sizeof *shapes);
    for (uint32_t i = 0; i < self.shapes.count; i++)
        shapes[i] = self.shapes.items[i];
    made->shapes = shapes;
    made->infos =
        bsp_alloc_copy(job->arena, self.infos.items, self.infos.count, sizeof *made->infos);
    made->sky = bsp_bvh_of(job->arena, self.bounds.items, self.sky);
    made->others = bsp_bvh_of(job->arena, self.bounds.items, self.others);
    made->diameter = (float)bsp_vec3_length(bsp_vec3_sub(self.whole.max, self.whole.min)) + 1;
    bsp_arena_free(self.scratch);
}
