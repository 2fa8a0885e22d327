#include "tree/csg.h"

#include "tree/csg_rules.h"
#include "tree/csg_subtract.h"

typedef struct clipper {
    const bsp_job *job;
    const bsp_scene_polygons *source;
    const bsp_worker *worker;
    bsp_subtractor subtractor;
    bsp_subject subject;
    const bsp_polygon *polygon;
    bsp_indices near;
    BSP_ARRAY(bsp_csg_neighbour) neighbours; /* Strongest first. */
    bsp_pieces *out;
} clipper;

static clipper clipper_of(const bsp_job *job, const bsp_scene_polygons *source,
                          const bsp_worker *worker)
{
    return (clipper){job, source, worker,
                     .subtractor = {job, source->brush_boxes, worker->scratch}};
}

static void add_neighbour(clipper *self, bsp_csg_neighbour added)
{
    BSP_PUSH(self->worker->scratch, self->neighbours, added);
    bsp_csg_neighbour *at = &BSP_LAST(self->neighbours);
    for (; at > self->neighbours.items && at[-1].rank < added.rank; at--)
        at[0] = at[-1];
    *at = added;
}

/* The other brushes of a model whose boxes touch this one. */
static bsp_indices brushes_near(const clipper *self, bsp_box box, uint32_t own_brush,
                                uint32_t model)
{
    const bsp_scene *const scene = self->job->scene;
    bsp_indices near = {0};
    bsp_box_tree_find(self->worker->scratch, &self->source->volumes, &box, &near);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const uint32_t brush = near.items[kept] = near.items[i];
        kept += brush != own_brush &&
                scene->objects.items[scene->brushes.items[brush].object].model == model;
    }
    near.count = kept;
    return near;
}

/* Returns false as soon as one brush is seen to remove the subject altogether. */
static bool find_neighbours(clipper *self)
{
    /* Among more than this, it is quicker to leave the tests to the subtraction. */
    enum { MOST_TO_TEST = 8 };
    const bsp_box box = bsp_polygon_outer_box(self->polygon);
    const bsp_area_test test = bsp_area_test_of(&box);
    const bsp_indices near = self->near;
    for (uint32_t i = 0; i < near.count; i++) {
        if (!bsp_may_share_area(&test, &self->source->brush_boxes[near.items[i]]))
            continue;
        bsp_csg_neighbour other;
        const bsp_csg_result result = bsp_csg_effects(self->job->scene, &self->subject,
                                                      self->polygon->plane, near.items[i], &other);
        if (result == BSP_CSG_REMOVED) {
            const bsp_side side =
                self->neighbours.count >= MOST_TO_TEST
                    ? BSP_SIDE_ACROSS
                    : bsp_side_of_brush(&self->subtractor, self->polygon, &box, other.brush);
            if (side == BSP_SIDE_BACK)
                return false;
            if (side == BSP_SIDE_ACROSS)
                add_neighbour(self, other);
        } else if (result == BSP_CSG_MIXED &&
                   bsp_part_within_brush(&self->subtractor, self->polygon, &box, other.brush,
                                         NULL)) {
            add_neighbour(self, other);
        }
    }
    return true;
}

typedef BSP_ARRAY(bsp_subtrahend) subtrahends;

static bool is_wholly_covered(const clipper *self, const bsp_polygon *polygon, subtrahends covers)
{
    return bsp_subtract_brushes(&self->subtractor, polygon, covers.items, covers.count).count == 0;
}

static void emit(const clipper *self, const bsp_polygon *polygon, unsigned roles,
                 bsp_contents front)
{
    const bsp_subject *const subject = &self->subject;
    bsp_arena *const keep = self->worker->keep;
    bsp_piece piece = {.surface = subject->surface,
                       .roles = (uint8_t)(roles & ~(unsigned)BSP_ROLE_BACK_FACE),
                       .leads = subject->flags & BSP_SURFACE_HELPER,
                       .contents = {(uint8_t)front, (uint8_t)subject->contents}};
    if (piece.roles)
        bsp_pieces_add_like(keep, self->out, &piece, bsp_polygon_copy(keep, polygon));

    piece.roles = (uint8_t)bsp_roles_of_back(subject, roles);
    piece.contents[BSP_FRONT] = (uint8_t)subject->contents;
    piece.contents[BSP_BACK] = (uint8_t)front;
    if (piece.roles)
        bsp_pieces_add_like(keep, self->out, &piece, bsp_polygon_flip(keep, polygon));
}

/* A part of a face, with the marks of the neighbours before `next` that lie on it. */
typedef struct marked_part {
    const bsp_polygon *polygon;
    uint32_t marks;
    uint32_t next;
} marked_part;

/* Cuts a face by the neighbours that mark it, and emits the parts that their marks do not hide. If
 * they hide none, it stays whole. */
static void emit_unless_marked(const clipper *self, const bsp_polygon *polygon, bsp_purpose purpose,
                               unsigned roles)
{
    bsp_arena *const scratch = self->worker->scratch;
    BSP_ARRAY(marked_part) pending = {0};
    bsp_polygons outside = {0};
    bsp_polygons visible = {0};
    bool is_whole = true;
    BSP_PUSH(scratch, pending, (marked_part){.polygon = polygon});
    while (pending.count > 0) {
        marked_part part = BSP_POP(pending);
        bsp_box box = bsp_polygon_outer_box(part.polygon);
        bsp_area_test test = bsp_area_test_of(&box);
        while (part.next < self->neighbours.count) {
            const bsp_csg_neighbour *const other = &self->neighbours.items[part.next++];
            if (other->effects[purpose] != BSP_EFFECT_MARK || !(other->marks & ~part.marks) ||
                !bsp_may_share_area(&test, &self->source->brush_boxes[other->brush]))
                continue;
            outside.count = 0;
            const bsp_polygon *const inner = bsp_part_within_brush(&self->subtractor, part.polygon,
                                                                   &box, other->brush, &outside);
            if (!inner)
                continue;
            for (uint32_t i = 0; i < outside.count; i++)
                BSP_PUSH(scratch, pending, (marked_part){outside.items[i], part.marks, part.next});
            part.polygon = inner;
            box = bsp_polygon_outer_box(inner);
            test = bsp_area_test_of(&box);
            part.marks |= other->marks;
        }
        if (bsp_csg_marks_hide(&self->subject, part.marks))
            is_whole = false;
        else
            BSP_PUSH(scratch, visible, part.polygon);
    }
    for (uint32_t i = 0; i < (is_whole ? 1 : visible.count); i++)
        emit(self, is_whole ? polygon : visible.items[i], roles, BSP_CONTENTS_EMPTY);
}

/* The strongest brush at a place decides, so a part that one has clipped skips the weaker ones. */
static void clip_for(const clipper *self, bsp_purpose purpose, unsigned roles)
{
    bsp_arena *const scratch = self->worker->scratch;
    subtrahends cutting = {0};
    subtrahends covers = {0};
    bool marks = false;
    for (uint32_t i = 0; i < self->neighbours.count; i++) {
        const bsp_csg_neighbour *const other = &self->neighbours.items[i];
        const bsp_effect effect = other->effects[purpose];
        marks |= effect == BSP_EFFECT_MARK;
        if (effect == BSP_EFFECT_COVER)
            BSP_PUSH(scratch, covers, (bsp_subtrahend){other->brush, BSP_NONE});
        else if (effect == BSP_EFFECT_REMOVE || effect == BSP_EFFECT_ADJOIN)
            BSP_PUSH(scratch, cutting,
                     (bsp_subtrahend){other->brush,
                                      effect == BSP_EFFECT_ADJOIN ? other->contents : BSP_NONE});
    }
    const bsp_tagged_polygons parts =
        cutting.count > 0
            ? bsp_subtract_brushes(&self->subtractor, self->polygon, cutting.items, cutting.count)
            : (bsp_tagged_polygons){&(bsp_tagged_polygon){self->polygon, BSP_NONE}, 1, 1};
    for (uint32_t i = 0; i < parts.count; i++) {
        const bsp_tagged_polygon part = parts.items[i];
        if (part.tag != BSP_NONE)
            emit(self, part.polygon, roles, part.tag);
        else if (covers.count > 0 && is_wholly_covered(self, part.polygon, covers))
            continue;
        else if (marks)
            emit_unless_marked(self, part.polygon, purpose, roles);
        else
            emit(self, part.polygon, roles, BSP_CONTENTS_EMPTY);
    }
}

static bool have_same_effects(const clipper *self, bsp_purpose a, bsp_purpose b)
{
    for (uint32_t i = 0; i < self->neighbours.count; i++)
        if (self->neighbours.items[i].effects[a] != self->neighbours.items[i].effects[b])
            return false;
    return true;
}

static void clip_subject(clipper self)
{
    unsigned *const roles = self.subject.roles;
    if (!bsp_subject_has_role(&self.subject) || !find_neighbours(&self))
        return;
    for (bsp_purpose purpose = 0; purpose < BSP_PURPOSE_COUNT; purpose++) {
        if (!roles[purpose])
            continue;
        for (bsp_purpose other = purpose + 1; other < BSP_PURPOSE_COUNT; other++) {
            if (roles[other] && have_same_effects(&self, purpose, other)) {
                roles[purpose] |= roles[other];
                roles[other] = 0;
            }
        }
        clip_for(&self, purpose, roles[purpose]);
    }
}

typedef struct csg_job {
    const bsp_job *job;
    const bsp_scene_polygons *source;
    const bsp_polygons *plugs;
    bsp_pieces *results;
} csg_job;

static void clip_brush(void *context, uint32_t number, const bsp_worker *worker)
{
    const csg_job *const all = context;
    const bsp_scene *const scene = all->job->scene;
    const bsp_brush *const brush = &scene->brushes.items[number];
    clipper self = clipper_of(all->job, all->source, worker);
    self.near = brushes_near(&self, all->source->brush_boxes[number], number,
                             scene->objects.items[brush->object].model);
    bool near_kept_faces = false;
    for (uint32_t i = 0; i < self.near.count && !bsp_brush_type_is_opaque(brush->type); i++)
        near_kept_faces |= scene->brushes.items[self.near.items[i]].flags & BSP_BRUSH_KEEPS_FACES;
    for (uint32_t side = brush->sides.first; side < bsp_range_end(brush->sides); side++) {
        self.polygon = all->source->polygons[side];
        if (!self.polygon)
            continue;
        self.subject = bsp_subject_of_surface(scene, side);
        self.subject.near_kept_faces = near_kept_faces;
        self.out = &all->results[side];
        const bsp_arena_mark mark = bsp_arena_here(worker->scratch);
        clip_subject(self);
        bsp_arena_rewind(worker->scratch, mark);
    }
}

static void clip_loose(const csg_job *all, const bsp_worker *worker, bsp_subject subject,
                       const bsp_polygon *polygon, bsp_pieces *out)
{
    clipper self = clipper_of(all->job, all->source, worker);
    self.subject = subject;
    self.polygon = polygon;
    self.out = out;
    self.near = brushes_near(&self, bsp_polygon_outer_box(polygon), BSP_NONE, subject.model);
    clip_subject(self);
    if (subject.flags & BSP_SURFACE_TWO_SIDED) {
        self.polygon = bsp_polygon_flip(worker->scratch, polygon);
        clip_subject(self);
    }
}

static void clip_polygon(void *context, uint32_t surface, const bsp_worker *worker)
{
    const csg_job *const all = context;
    const bsp_scene *const scene = all->job->scene;
    if (scene->surfaces.items[surface].brush == BSP_NONE && all->source->polygons[surface])
        clip_loose(all, worker, bsp_subject_of_surface(scene, surface),
                   all->source->polygons[surface], &all->results[surface]);
}

bsp_pieces *bsp_csg_scene(const bsp_job *job, bsp_arena *arena, const bsp_scene_polygons *source)
{
    const bsp_scene *const scene = job->scene;
    bsp_arena *const scratch = bsp_arena_child(arena);
    csg_job all = {job, source, NULL, BSP_NEW_ZEROED(scratch, bsp_pieces, scene->surfaces.count)};
    bsp_parallel_for(arena, job->workers, scene->brushes.count, clip_brush, &all);
    if (scene->edges.count > 0)
        bsp_parallel_for(arena, job->workers, scene->surfaces.count, clip_polygon, &all);

    bsp_pieces *const by_model = BSP_NEW_ZEROED(arena, bsp_pieces, scene->model_count);
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const uint32_t model = scene->objects.items[scene->surfaces.items[i].object].model;
        bsp_pieces_join(&by_model[model], all.results[i]);
    }
    bsp_arena_free(scratch);
    return by_model;
}

static void clip_plug(void *context, uint32_t plug, const bsp_worker *worker)
{
    const csg_job *const all = context;
    clip_loose(all, worker, bsp_subject_of_plug(), all->plugs->items[plug], &all->results[plug]);
}

bsp_pieces bsp_csg_plugs(const bsp_job *job, bsp_arena *arena, const bsp_scene_polygons *source,
                         const bsp_polygons *plugs)
{
    csg_job all = {job, source, plugs, BSP_NEW_ZEROED(arena, bsp_pieces, plugs->count)};
    bsp_parallel_for(arena, job->workers, plugs->count, clip_plug, &all);
    bsp_pieces pieces = {0};
    for (uint32_t i = 0; i < plugs->count; i++)
        bsp_pieces_join(&pieces, all.results[i]);
    return pieces;
}
