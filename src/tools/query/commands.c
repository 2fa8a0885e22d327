#include "tools/query/commands.h"

#include <string.h>

#include "common/base/text.h"
#include "formats/bsp/tree.h"
#include "inspect/describe.h"
#include "inspect/open/boundary.h"
#include "query/camera.h"
#include "query/collide.h"
#include "query/locate.h"
#include "query/order.h"
#include "query/sweep.h"
#include "tools/cli/lines.h"

enum { MOST_NUMBERS = 7 };

typedef struct inquiry {
    bsp_arena *arena;
    const bsp_query_subject *subject;
    const bsp_index *index; /* Of its faces. */
    uint32_t model;
    double numbers[MOST_NUMBERS]; /* Zero where left out. */
    json_t *answer;
} inquiry;

static void put(const inquiry *self, const char *key, json_t *value)
{
    bsp_json_set(self->arena, self->answer, key, value);
}

static void refuse(const inquiry *self, const char *reason)
{
    put(self, "error", bsp_json_name(self->arena, reason));
}

/* The first or second point of the question. */
static bsp_vec3 point(const inquiry *self, size_t which)
{
    const double *const numbers = self->numbers + 3 * which;
    return bsp_vec3_of(numbers[0], numbers[1], numbers[2]);
}

static void answer_locate(const inquiry *self)
{
    const bsp_inspected *const file = self->subject->file;
    bsp_location location = bsp_locate(self->index, self->model, point(self, 0));
    const uint32_t leaf = bsp_shown_number(file, location.leaf | BSP_LEAF_BIT);
    if (file->quake3 && location.contents == BSP_CONTENTS_EMPTY)
        location.contents =
            bsp_contents_of_bits(bsp_quake3_brush_contents(file->quake3, leaf, point(self, 0)));
    put(self, "leaf", bsp_json_index(leaf));
    put(self, "cluster", bsp_json_index(location.cluster));
    put(self, "contents", json_string(bsp_contents_name(location.contents)));
    const uint32_t *const regions = self->index->leaf_regions;
    if (regions)
        put(self, "region",
            bsp_json_index(bsp_contents_is_open(location.contents) ? regions[location.leaf]
                                                                   : BSP_NONE));
}

static void answer_visible(const inquiry *self)
{
    put(self, "visible", json_boolean(bsp_may_see(self->index, point(self, 0), point(self, 1))));
}

static void put_normal(const inquiry *self, bsp_vec3 normal)
{
    /* Adding zero turns -0 into 0. */
    put(self, "normal", json_pack("[fff]", normal.x + 0.0, normal.y + 0.0, normal.z + 0.0));
}

static uint32_t level_face(const inquiry *self, uint32_t number)
{
    return (uint32_t)(bsp_drawn_trace_face(self->index, self->model, number) -
                      self->index->trace_faces);
}

/* The clipnode in whose plane a face of a hull lies. */
static uint32_t clipnode_of(const bsp_inspected *file, uint32_t face)
{
    uint32_t node = 0;
    for (uint32_t stride = BSP_LEAF_BIT; stride > 0; stride /= 2)
        if (node + stride < file->level.nodes.count &&
            file->level.nodes.items[node + stride].first_face <= face)
            node += stride;
    return bsp_shown_number(file, node);
}

/* Reports the face that was touched at the point. `number` counts the faces of subject->solid. In
 * a .bsp those are not the drawn faces, so the nearest drawn face is looked up. */
static void put_face(const inquiry *self, uint32_t number, bsp_vec3 point, bsp_vec3 normal)
{
    const double reach = 0.125; /* In units; more than a .bsp's faces stray from their planes. */
    const bsp_query_subject *const subject = self->subject;
    if (subject->solid != subject->faces) {
        const bsp_vec3 viewer = bsp_vec3_add(point, normal);
        const bsp_trace_face *const nearest =
            bsp_nearest_face(self->index, self->model, &point, reach, BSP_MASK_CLOSED, &viewer)
                .trace_face;
        number = nearest ? nearest->number : BSP_NONE;
    }
    const uint32_t face = number == BSP_NONE ? BSP_NONE : level_face(self, number);
    put(self, "face", bsp_json_index(face == BSP_NONE ? face : subject->shown[face]));
    if (subject->file->hull > 0)
        put(self, "clipnode",
            bsp_json_index(face == BSP_NONE ? face : clipnode_of(subject->file, face)));
}

static bool is_radius(const inquiry *self, double radius)
{
    if (radius < 0)
        refuse(self, "the radius is negative");
    return radius >= 0;
}

static bsp_blockers blockers_of(const bsp_query_subject *subject)
{
    return (bsp_blockers){subject->solid, &subject->clips, 1, subject->mask, BSP_NONE};
}

static void answer_trace(const inquiry *self)
{
    bsp_body body = bsp_ray_between(point(self, 0), point(self, 1));
    body.radius = self->numbers[6];
    if (!is_radius(self, body.radius))
        return;
    const bsp_blockers blockers = blockers_of(self->subject);
    bsp_touch touch = BSP_NO_TOUCH;
    if (blockers.mask & BSP_MASK_CLIPS)
        touch = bsp_sweep(&blockers, self->model, &body);
    else
        touch.found = bsp_trace(blockers.index, self->model, &body, blockers.mask, &touch.hit);
    const bsp_hit hit = touch.hit;
    const bool hits = touch.found;
    put(self, "hit", json_boolean(hits));
    put(self, "fraction", json_real(hit.fraction + 0.0));
    if (hits) {
        put_normal(self, hit.normal);
        const bsp_vec3 centre = bsp_body_at(&body, hit.fraction);
        put_face(self, hit.face, bsp_vec3_sub(centre, bsp_vec3_scale(hit.normal, body.radius)),
                 hit.normal);
        put(self, "stuck", json_boolean(hit.stuck));
    }
}

static void answer_collide(const inquiry *self)
{
    const bsp_vec3 centre = point(self, 0);
    const double radius = self->numbers[3];
    if (!is_radius(self, radius))
        return;
    const bsp_blockers blockers = blockers_of(self->subject);
    const bsp_touch touch =
        bsp_overlap(&blockers, self->model, &(bsp_body){.from = centre, .radius = radius});
    put(self, "hit", json_boolean(touch.found));
    if (touch.found) {
        const bsp_vec3 normal = touch.hit.normal;
        put(self, "depth", json_real(touch.depth));
        put_normal(self, normal);
        put_face(self, touch.hit.face,
                 bsp_vec3_add(centre, bsp_vec3_scale(normal, touch.depth - radius)), normal);
    }
}

static void put_faces(const inquiry *self, const bsp_view *view)
{
    /* Quake 3 lists a face in every leaf that it touches. It goes where it is met first. */
    const uint32_t drawn = self->index->models[self->model].drawn.count;
    const uint32_t room = BSP_MAX(drawn, self->index->level->leaf_faces.count);
    bool *const listed = BSP_NEW_ZEROED(self->arena, bool, drawn);
    uint32_t *const faces = BSP_NEW(self->arena, uint32_t, room);
    const uint32_t count = bsp_order(self->index, self->model, view, faces, room);
    json_t *const list = json_array();
    put(self, "faces", list);
    for (uint32_t i = 0; i < count; i++) {
        if (!listed[faces[i]])
            bsp_json_append(self->arena, list,
                            json_integer(self->subject->shown[level_face(self, faces[i])]));
        listed[faces[i]] = true;
    }
}

static void answer_order(const inquiry *self)
{
    put_faces(self, &(bsp_view){.eye = point(self, 0)});
}

static void answer_view(const inquiry *self)
{
    const bsp_vec3 eye = point(self, 0);
    bsp_camera camera;
    if (!bsp_camera_aim(&camera, eye, bsp_vec3_sub(point(self, 1), eye),
                        bsp_level_up(self->index->level), self->numbers[6], 1)) {
        refuse(self, "view takes a target apart from the eye, and a field between 0 and 180");
        return;
    }
    bsp_halfspace planes[BSP_FRUSTUM_PLANES];
    bsp_camera_frustum(&camera, planes);
    put_faces(self, &(bsp_view){.eye = eye,
                                .forward = camera.forward,
                                .planes = planes,
                                .plane_count = BSP_FRUSTUM_PLANES,
                                .pvs_row = bsp_pvs_row_at(self->index, self->model, eye)});
}

static const struct question {
    const char *name;
    const char *usage;
    uint32_t fewest, most; /* Numbers. */
    void (*answer)(const inquiry *);
} questions[] = {
    {"locate", "X Y Z", 3, 3, answer_locate},
    {"visible", "X Y Z X Y Z", 6, 6, answer_visible},
    {"trace", "X Y Z X Y Z [RADIUS]", 6, 7, answer_trace},
    {"collide", "X Y Z RADIUS", 4, 4, answer_collide},
    {"order", "X Y Z", 3, 3, answer_order},
    {"view", "X Y Z X Y Z FOV", 7, 7, answer_view},
};

/* Cuts the next word out of the text; it is empty at the end. */
static const char *next_word(char **text)
{
    char *const word = *text + strspn(*text, TOOL_BLANKS);
    *text = word + strcspn(word, TOOL_BLANKS);
    if (**text)
        *(*text)++ = '\0';
    return word;
}

static void ask(inquiry *self, const struct question *question, char *text)
{
    uint32_t count = 0;
    const char *word = next_word(&text);
    for (; *word && count < question->most; word = next_word(&text), count++) {
        const char *const end = bsp_text_number(word, &self->numbers[count]);
        if (!end || *end || !bsp_is_usable(self->numbers[count])) {
            refuse(self, bsp_alloc_printf(self->arena, "'%.40s' is no number from -%g to %g", word,
                                          BSP_LARGEST_ARGUMENT, BSP_LARGEST_ARGUMENT));
            return;
        }
    }
    if (*word || count < question->fewest)
        refuse(self, bsp_alloc_printf(self->arena, "%s takes %s", question->name, question->usage));
    else
        question->answer(self);
}

static const bsp_index *new_index(bsp_arena *arena, const bsp_inspected *file)
{
    bsp_index *const index = BSP_NEW(arena, bsp_index, 1);
    *index = bsp_inspected_index(arena, file);
    return index;
}

bsp_query_subject bsp_query_subject_of(bsp_arena *arena, const bsp_inspected *file, uint32_t model,
                                       bsp_mask mask)
{
    const bsp_index *const faces = new_index(arena, file);
    bsp_query_subject subject = {file,        model, faces, faces, bsp_shown_faces(arena, file),
                                 .mask = mask};
    if (mask & BSP_MASK_CLIPS)
        subject.clips = bsp_clip_brushes_of(arena, &file->level.scene, true);
    if (file->kind == BSP_INSPECTED_QUAKE && file->hull == 0) {
        bsp_inspected *const boundary = BSP_NEW(arena, bsp_inspected, 1);
        *boundary = bsp_boundary_of(arena, file);
        subject.solid = new_index(arena, boundary);
    }
    return subject;
}

json_t *bsp_answer(bsp_arena *arena, const bsp_query_subject *subject, const char *line,
                   size_t length)
{
    inquiry self = {arena,          subject, subject->faces,
                    subject->model, {0},     bsp_json_own(arena, json_object())};
    bsp_error err;
    line = tool_line_text(line, length, &err);
    if (!line) {
        refuse(&self, err.message);
        return self.answer;
    }
    char *text = bsp_alloc_copy(arena, line, strlen(line) + 1, 1);
    const char *const name = next_word(&text);
    for (size_t i = 0; i < BSP_COUNT_OF(questions); i++) {
        if (bsp_text_equal(name, questions[i].name)) {
            ask(&self, &questions[i], text);
            return self.answer;
        }
    }
    const char *reason = *name
                             ? bsp_alloc_printf(arena, "'%.40s' is no question; ask one of:", name)
                             : "the line is empty; ask one of:";
    for (size_t i = 0; i < BSP_COUNT_OF(questions); i++)
        reason = bsp_alloc_printf(arena, "%s %s", reason, questions[i].name);
    refuse(&self, reason);
    return self.answer;
}
