#include "tree/csg.h"

#include "tree/csg_rules.h"

typedef struct clipper {
    const bsp_job *job;
    const bsp_scene_polygons *source;
    const bsp_worker *worker;
    bsp_subject subject;
    const bsp_polygon *polygon;
    bsp_indices near;
    BSP_ARRAY(bsp_csg_neighbour) neighbours; /* Strongest first. */
    bsp_pieces *out;
} clipper;

static const bsp_surface *sides_of(const clipper *self, uint32_t brush, uint32_t *count)
{
    const bsp_scene *const scene = self->job->scene;
    *count = scene->brushes.items[brush].sides.count;
    return scene->surfaces.items + scene->brushes.items[brush].sides.first;
}

/* The part of a polygon within a brush, its surface included. With `outside`, the rest is added
 * to that list, and a polygon that the brush misses is added uncut. */
static const bsp_polygon *part_within(const clipper *self, const bsp_polygon *polygon,
                                      uint32_t brush, bsp_polygons *outside)
{
    const bsp_plane *const planes = self->job->planes;
    bsp_arena *const scratch = self->worker->scratch;
    uint32_t count = 0;
    const bsp_surface *const sides = sides_of(self, brush, &count);

    /* Most brushes miss, and one side usually shows it before anything is cut. */
    const bsp_polygon *inner = polygon;
    uint32_t first_cut = count;
    for (uint32_t i = count; inner && i-- > 0;) {
        const bsp_side side = bsp_polygon_side(planes, polygon, sides[i].plane);
        first_cut = side == BSP_SIDE_ACROSS ? i : first_cut;
        inner = side == BSP_SIDE_FRONT ? NULL : inner;
    }

    const uint32_t earlier = outside ? outside->count : 0;
    for (uint32_t i = first_cut; inner && i < count; i++) {
        const bsp_polygon *parts[2] = {NULL, inner};
        if (!outside)
            parts[BSP_BACK] = bsp_polygon_clip(scratch, planes, inner, sides[i].plane);
        else if (!bsp_plane_same(sides[i].plane, inner->plane))
            bsp_polygon_split(scratch, planes, inner, sides[i].plane, parts);
        if (parts[BSP_FRONT])
            BSP_PUSH(scratch, *outside, parts[BSP_FRONT]);
        inner = parts[BSP_BACK];
    }
    if (!inner && outside) {
        outside->count = earlier;
        BSP_PUSH(scratch, *outside, polygon);
    }
    return inner;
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

/* Most neighbours only share an edge with a polygon, which their boxes show. */
static bool may_share_area(const bsp_box *polygon, const bsp_box *brush)
{
    bool may = true;
    for (int axis = 0; axis < 3; axis++) {
        const double depth = BSP_MIN(polygon->max.v[axis], brush->max.v[axis]) -
                             BSP_MAX(polygon->min.v[axis], brush->min.v[axis]);
        may &= (depth > 0) | (depth == polygon->max.v[axis] - polygon->min.v[axis]);
    }
    return may;
}

/* Returns false as soon as one brush is seen to remove the subject altogether. */
static bool find_neighbours(clipper *self)
{
    const bsp_box box = bsp_polygon_outer_box(self->polygon);
    const bsp_indices near = self->near;
    for (uint32_t i = 0; i < near.count; i++) {
        if (!may_share_area(&box, &self->source->brush_boxes[near.items[i]]))
            continue;
        bsp_csg_neighbour other;
        const bsp_csg_result result = bsp_csg_effects(self->job->scene, &self->subject,
                                                      self->polygon->plane, near.items[i], &other);
        const bsp_polygon *const overlap =
            result == BSP_CSG_UNAFFECTED ? NULL
                                         : part_within(self, self->polygon, other.brush, NULL);
        if (overlap == self->polygon && result == BSP_CSG_REMOVED)
            return false;
        if (overlap)
            add_neighbour(self, other);
    }
    return true;
}

static bool is_wholly_covered(const clipper *self, const bsp_polygon *polygon, bsp_purpose purpose)
{
    bsp_polygons bare = {0};
    BSP_PUSH(self->worker->scratch, bare, polygon);
    for (uint32_t i = 0; i < self->neighbours.count; i++) {
        const bsp_csg_neighbour *const other = &self->neighbours.items[i];
        if (other->effects[purpose] != BSP_EFFECT_COVER)
            continue;
        bsp_polygons rest = {0};
        for (uint32_t j = 0; j < bare.count; j++)
            part_within(self, bare.items[j], other->brush, &rest);
        bare = rest;
    }
    return bare.count == 0;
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
        while (part.next < self->neighbours.count) {
            const bsp_csg_neighbour *const other = &self->neighbours.items[part.next++];
            if (other->effects[purpose] != BSP_EFFECT_MARK || !(other->marks & ~part.marks))
                continue;
            outside.count = 0;
            const bsp_polygon *const inner =
                part_within(self, part.polygon, other->brush, &outside);
            if (!inner)
                continue;
            for (uint32_t i = 0; i < outside.count; i++)
                BSP_PUSH(scratch, pending, (marked_part){outside.items[i], part.marks, part.next});
            part.polygon = inner;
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
    bsp_polygons left = {0};
    bsp_polygons next = {0};
    bool covers = false;
    bool marks = false;
    BSP_PUSH(self->worker->scratch, left, self->polygon);
    for (uint32_t i = 0; i < self->neighbours.count; i++) {
        const bsp_csg_neighbour *const other = &self->neighbours.items[i];
        const bsp_effect effect = other->effects[purpose];
        covers |= effect == BSP_EFFECT_COVER;
        marks |= effect == BSP_EFFECT_MARK;
        if (effect != BSP_EFFECT_REMOVE && effect != BSP_EFFECT_ADJOIN)
            continue;
        for (uint32_t j = 0; j < left.count; j++) {
            const bsp_polygon *const inner = part_within(self, left.items[j], other->brush, &next);
            if (inner && effect == BSP_EFFECT_ADJOIN)
                emit(self, inner, roles, other->contents);
        }
        const bsp_polygons spent = left;
        left = next;
        next = spent;
        next.count = 0;
    }
    for (uint32_t i = 0; i < left.count; i++) {
        if (covers && is_wholly_covered(self, left.items[i], purpose))
            continue;
        if (marks)
            emit_unless_marked(self, left.items[i], purpose, roles);
        else
            emit(self, left.items[i], roles, BSP_CONTENTS_EMPTY);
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
    clipper self = {.job = all->job, .source = all->source, .worker = worker};
    self.near = brushes_near(&self, all->source->brush_boxes[number], number,
                             scene->objects.items[brush->object].model);
    bool near_kept_faces = false;
    for (uint32_t i = 0; i < self.near.count && !bsp_brush_type_is_opaque(brush->type); i++)
        near_kept_faces |= scene->brushes.items[self.near.items[i]].flags & BSP_BRUSH_KEEPS_FACES;
    for (uint32_t side = brush->sides.first; side < bsp_range_end(brush->sides); side++) {
        self.subject = bsp_subject_of_surface(scene, side);
        self.subject.near_kept_faces = near_kept_faces;
        self.polygon = all->source->polygons[side];
        self.out = &all->results[side];
        if (self.polygon)
            clip_subject(self);
    }
}

static void clip_loose(const csg_job *all, const bsp_worker *worker, bsp_subject subject,
                       const bsp_polygon *polygon, bsp_pieces *out)
{
    clipper self = {all->job, all->source, worker, subject, polygon, .out = out};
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
