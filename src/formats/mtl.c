#include "formats/mtl.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/text.h"
#include "formats/cursor.h"
#include "formats/linked_file.h"

typedef struct mtl_reader {
    const bsp_reading *reading;
    const char *name; /* The library's path from the main input's folder. */
    bsp_cursor cursor;
    bsp_mtl_material *material; /* NULL before the first. */
    bool has_opacity;           /* The material has had a "d". */
} mtl_reader;

static bool ends_word(char next)
{
    return !bsp_is_visible(next) || next == '#';
}

/* Returns how many numbers there are, up to `most`. Each is clamped to lie from 0 to 1. */
static int read_numbers(bsp_cursor *cursor, double *numbers, int most)
{
    int count = 0;
    for (const char *end; count < most; count++, cursor->at = end) {
        bsp_cursor_skip_blanks(cursor);
        double number = 0;
        end = bsp_text_number(cursor->at, &number);
        if (!end || !ends_word(*end))
            break;
        numbers[count] = number > 0 ? fmin(number, 1) : 0;
    }
    return count;
}

static void read_colour(mtl_reader *self, const char *keyword, bsp_vec3 *colour)
{
    bsp_vec3 given;
    const int count = read_numbers(&self->cursor, given.v, 3);
    if (count == 3)
        *colour = given;
    else if (count == 1 && ends_word(bsp_cursor_skip_blanks(&self->cursor)))
        *colour = bsp_vec3_of(given.x, given.x, given.x);
    else
        bsp_warn(self->reading->warnings, self->cursor.place,
                 "ignoring %s: it needs one number or three, such as 0.5", keyword);
}

/* Most programs write "Tr" as 1 minus "d", but some as "d" itself. So "d" prevails. */
static void read_opacity(mtl_reader *self, const char *keyword)
{
    double given = 0;
    if (read_numbers(&self->cursor, &given, 1) == 0) {
        bsp_warn(self->reading->warnings, self->cursor.place,
                 "ignoring %s: it needs a number, such as 0.5", keyword);
    } else if (bsp_text_equal(keyword, "d")) {
        self->material->opacity = given;
        self->has_opacity = true;
    } else if (!self->has_opacity) {
        self->material->opacity = 1 - given;
    }
}

/* All the rest of the line, since names hold spaces. */
static const char *read_name(mtl_reader *self)
{
    bsp_cursor_skip_blanks(&self->cursor);
    const char *const start = self->cursor.at;
    size_t length = strcspn(start, "\n");
    while (length > 0 && !bsp_is_visible(start[length - 1]))
        length--;
    return bsp_alloc_printf(self->reading->scratch, "%.*s", (int)length, start);
}

/* A path without the quotes and the backslashes that programs on Windows give it. */
static const char *plain_path(bsp_arena *arena, const char *text, size_t length)
{
    const bool is_quoted = length >= 2 && text[0] == '"' && text[length - 1] == '"';
    char *const path =
        bsp_alloc_printf(arena, "%.*s", (int)length - 2 * is_quoted, text + is_quoted);
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

static void read_texture(mtl_reader *self)
{
    bsp_cursor *const cursor = &self->cursor;
    while (bsp_cursor_skip_blanks(cursor) == '-') {
        const int length = (int)bsp_word_length(cursor->at);
        bsp_warn(self->reading->warnings, cursor->place, "ignoring the texture option %.*s", length,
                 cursor->at);
        cursor->at += length;
        double unused[3];
        if (read_numbers(cursor, unused, 3) == 0)
            cursor->at += bsp_word_length(cursor->at);
    }
    bsp_arena *const arena = self->reading->scratch;
    const char *const name = read_name(self);
    self->material->texture =
        *name ? bsp_path_beside(arena, self->name, plain_path(arena, name, strlen(name))) : NULL;
}

static void read_statement(mtl_reader *self, bsp_mtl_library *library)
{
    bsp_arena *const arena = self->reading->scratch;
    bsp_cursor *const cursor = &self->cursor;
    bsp_cursor_skip_blanks(cursor);
    const char *const keyword =
        bsp_alloc_printf(arena, "%.*s", (int)bsp_word_length(cursor->at), cursor->at);
    cursor->at += strlen(keyword);
    if (bsp_text_equal(keyword, "newmtl")) {
        bsp_string_map_add(arena, &library->by_name, read_name(self), library->materials.count);
        BSP_PUSH(arena, library->materials, BSP_MTL_DEFAULT);
        self->material = &BSP_LAST(library->materials);
        self->has_opacity = false;
    }
    if (!self->material)
        return;
    if (bsp_text_equal(keyword, "Kd"))
        read_colour(self, keyword, &self->material->diffuse);
    else if (bsp_text_equal(keyword, "Ke"))
        read_colour(self, keyword, &self->material->emissive);
    else if (bsp_text_equal(keyword, "d") || bsp_text_equal(keyword, "Tr"))
        read_opacity(self, keyword);
    else if (bsp_text_equal(keyword, "map_Kd"))
        read_texture(self);
    else if (bsp_text_starts_with(keyword, "map_") || bsp_text_equal(keyword, "bump") ||
             bsp_text_equal(keyword, "norm"))
        bsp_warn(self->reading->warnings, cursor->place, "ignoring %.32s: only map_Kd is kept",
                 keyword);
}

static void read_file(const bsp_reading *reading, const char *name, bsp_mtl_library *library)
{
    bsp_bytes contents;
    bsp_error cause;
    if (bsp_load_linked_file(reading, name, &contents, &cause) != BSP_OK) {
        bsp_warn(reading->warnings, BSP_NOWHERE, "the materials stay plain: %s", cause.message);
        return;
    }
    const char *const path =
        bsp_path_beside(reading->scratch, reading->source->paths.items[0], name);
    mtl_reader self = {reading, name,
                       .cursor = bsp_cursor_open(reading->scratch, path, contents, &cause)};
    bsp_cursor *const cursor = &self.cursor;
    if (cursor->failed)
        bsp_warn(reading->warnings, cursor->place, "its materials stay plain: %s", cause.message);
    for (; cursor->at < cursor->end; cursor->place.line++) {
        read_statement(&self, library);
        bsp_cursor_skip_line(cursor);
        cursor->at += *cursor->at == '\n';
    }
    if (!self.material && !cursor->failed)
        bsp_warn(reading->warnings, (bsp_place){path, 0}, "it defines no material");
}

/* A name may hold spaces too, so only a word that ends in ".mtl" ends one. */
static size_t first_name_length(const char *names)
{
    for (const char *at = names; *at; at++) {
        if (!bsp_text_starts_with(at, ".mtl"))
            continue;
        const char *const end = at + strlen(".mtl") + (at[strlen(".mtl")] == '"');
        if (!bsp_is_visible(*end))
            return (size_t)(end - names);
    }
    return strlen(names);
}

void bsp_read_mtl(const bsp_reading *reading, const char *names, bsp_mtl_library *library)
{
    while (*names && *names != '#') {
        const size_t length = first_name_length(names);
        read_file(reading, plain_path(reading->scratch, names, length), library);
        names += length + strspn(names + length, " \t");
    }
}
