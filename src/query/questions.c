#include "query/questions.h"

#include <string.h>

#include "common/base/text.h"
#include "query/locate.h"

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
}

static void answer_visible(const inquiry *self)
{
    put(self, "visible", json_boolean(bsp_may_see(self->index, point(self, 0), point(self, 1))));
}

static const struct question {
    const char *name;
    const char *usage;
    uint32_t fewest, most; /* Numbers. */
    void (*answer)(const inquiry *);
} questions[] = {
    {"locate", "X Y Z", 3, 3, answer_locate},
    {"visible", "X Y Z X Y Z", 6, 6, answer_visible},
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
    const char *reason = bsp_alloc_printf(arena, "'%.40s' is no question; ask one of:", name);
    for (size_t i = 0; i < BSP_COUNT_OF(questions); i++) {
        if (bsp_text_equal(name, questions[i].name)) {
            ask(&self, &questions[i], text);
            return self.answer;
        }
    }
    for (size_t i = 0; i < BSP_COUNT_OF(questions); i++)
        reason = bsp_alloc_printf(arena, "%s %s", reason, questions[i].name);
    refuse(&self, reason);
    return self.answer;
}
