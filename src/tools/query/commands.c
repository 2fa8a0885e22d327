#include "tools/query/commands.h"

#include <string.h>

#include "common/base/text.h"
#include "query/camera.h"
#include "query/collide.h"
#include "query/locate.h"
#include "query/order.h"
#include "query/trace.h"

#define BLANKS " \t\r\n\v\f"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MOST_NUMBERS = 7 };

typedef struct inquiry {
    bsp_arena *arena;
    const bsp_index *index;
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

static json_t *index_or_null(uint32_t index)
{
    return index == BSP_NONE ? json_null() : json_integer(index);
}

/* The first or second point of the question. */
static bsp_vec3 point(const inquiry *self, size_t which)
{
    const double *const numbers = self->numbers + 3 * which;
    return bsp_vec3_of(numbers[0], numbers[1], numbers[2]);
}

static void answer_locate(const inquiry *self)
{
    const bsp_location location = bsp_locate(self->index, self->model, point(self, 0));
    put(self, "leaf", json_integer(location.leaf));
    put(self, "cluster", index_or_null(location.cluster));
    put(self, "contents", json_string(bsp_contents_name(location.contents)));
    const uint32_t *const regions = self->index->leaf_regions;
    if (regions)
        put(self, "region",
            index_or_null(bsp_contents_is_open(location.contents) ? regions[location.leaf]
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

static bool is_radius(const inquiry *self, double radius)
{
    if (radius < 0)
        refuse(self, "the radius is negative");
    return radius >= 0;
}

static void answer_trace(const inquiry *self)
{
    bsp_body body = bsp_ray_between(point(self, 0), point(self, 1));
    body.radius = self->numbers[6];
    if (!is_radius(self, body.radius))
        return;
    bsp_hit hit;
    const bool hits = bsp_trace(self->index, self->model, &body, BSP_MASK_CLOSED, &hit);
    put(self, "hit", json_boolean(hits));
    put(self, "fraction", json_real(hit.fraction + 0.0));
    if (hits) {
        put_normal(self, hit.normal);
        put(self, "face", index_or_null(hit.face));
        put(self, "stuck", json_boolean(hit.stuck));
    }
}

static void answer_collide(const inquiry *self)
{
    const bsp_vec3 centre = point(self, 0);
    const double radius = self->numbers[3];
    if (!is_radius(self, radius))
        return;
    bsp_collision collision;
    const bool hits =
        bsp_collide(self->index, self->model, &centre, radius, BSP_MASK_CLOSED, &collision);
    put(self, "hit", json_boolean(hits));
    if (hits) {
        put(self, "depth", json_real(collision.depth));
        put_normal(self, collision.normal);
        put(self, "face", index_or_null(collision.face));
    }
}

static void put_faces(const inquiry *self, const bsp_view *view)
{
    const uint32_t room = self->index->models[self->model].drawn.count;
    uint32_t *const faces = BSP_NEW(self->arena, uint32_t, room);
    const uint32_t count = bsp_order(self->index, self->model, view, faces, room);
    json_t *const list = json_array();
    put(self, "faces", list);
    for (uint32_t i = 0; i < count; i++)
        bsp_json_append(self->arena, list, json_integer(faces[i]));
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
    char *const word = *text + strspn(*text, BLANKS);
    *text = word + strcspn(word, BLANKS);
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

json_t *bsp_answer(bsp_arena *arena, const bsp_index *index, uint32_t model, const char *line,
                   size_t length)
{
    inquiry self = {arena, index, model, {0}, bsp_json_own(arena, json_object())};
    if (strlen(line) != length) {
        refuse(&self, "the line holds a NUL: questions are UTF-8 text, not UTF-16");
        return self.answer;
    }
    char *text = bsp_alloc_copy(arena, line, length + 1, 1);
    if (bsp_text_starts_with(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);

    const char *const name = next_word(&text);
    for (size_t i = 0; i < BSP_COUNT_OF(questions); i++) {
        if (bsp_text_equal(name, questions[i].name)) {
            ask(&self, &questions[i], text);
            return self.answer;
        }
    }
    const char *reason = bsp_alloc_printf(arena, "'%.40s' is no question; ask one of:", name);
    for (size_t i = 0; i < BSP_COUNT_OF(questions); i++)
        reason = bsp_alloc_printf(arena, "%s %s", reason, questions[i].name);
    refuse(&self, reason);
    return self.answer;
}
