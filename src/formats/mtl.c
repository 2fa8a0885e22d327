#include "formats/mtl.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/text.h"
#include "formats/cursor.h"
#include "formats/linked_file.h"

/* Returns how many numbers there are, up to `most`. */
static int read_numbers(bsp_cursor *cursor, double *numbers, int most)
{
    int count = 0;
    for (const char *end; count < most; count++, cursor->at = end) {
        bsp_cursor_skip_blanks(cursor);
        double number = 0;
        end = bsp_text_number(cursor->at, &number);
        if (!end || bsp_is_visible(*end))
            break;
        numbers[count] = fmin(fmax(number, 0), 1);
    }
    return count;
}

static void read_colour(bsp_cursor *cursor, bsp_vec3 *colour)
{
    if (read_numbers(cursor, colour->v, 3) == 1)
        colour->y = colour->z = colour->x;
}

static char *read_rest(bsp_arena *arena, bsp_cursor *cursor)
{
    bsp_cursor_skip_blanks(cursor);
    size_t length = strcspn(cursor->at, "\n");
    while (length > 0 && !bsp_is_visible(cursor->at[length - 1]))
        length--;
    return bsp_alloc_printf(arena, "%.*s", (int)length, cursor->at);
}

static const char *read_texture(const bsp_reading *reading, bsp_cursor *cursor, const char *library)
{
    while (bsp_cursor_skip_blanks(cursor) == '-') {
        const int length = (int)bsp_word_length(cursor->at);
        bsp_warn(reading->warnings, cursor->place, "ignoring the texture option %.*s", length,
                 cursor->at);
        cursor->at += length;
        double unused[3];
        if (read_numbers(cursor, unused, 3) == 0)
            cursor->at += bsp_word_length(cursor->at);
    }
    char *const name = read_rest(reading->scratch, cursor);
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
    return bsp_path_beside(reading->scratch, library, name);
}

static void read_statement(const bsp_reading *reading, bsp_cursor *cursor, const char *name,
                           bsp_mtl_library *library)
{
    bsp_arena *const arena = reading->scratch;
    bsp_cursor_skip_blanks(cursor);
    const char *const keyword =
        bsp_alloc_printf(arena, "%.*s", (int)bsp_word_length(cursor->at), cursor->at);
    cursor->at += strlen(keyword);
    if (bsp_text_equal(keyword, "newmtl")) {
        bsp_string_map_add(arena, &library->by_name, read_rest(arena, cursor),
                           library->materials.count);
        BSP_PUSH(arena, library->materials, BSP_MTL_DEFAULT);
    }
    if (library->materials.count == 0)
        return;
    bsp_mtl_material *const material = &BSP_LAST(library->materials);
    if (bsp_text_equal(keyword, "Kd"))
        read_colour(cursor, &material->diffuse);
    else if (bsp_text_equal(keyword, "Ke"))
        read_colour(cursor, &material->emissive);
    else if (bsp_text_equal(keyword, "d"))
        read_numbers(cursor, &material->opacity, 1);
    else if (bsp_text_equal(keyword, "Tr") && read_numbers(cursor, &material->opacity, 1))
        material->opacity = 1 - material->opacity;
    else if (bsp_text_equal(keyword, "map_Kd"))
        material->texture = read_texture(reading, cursor, name);
    else if (bsp_text_starts_with(keyword, "map_") || bsp_text_equal(keyword, "bump") ||
             bsp_text_equal(keyword, "norm"))
        bsp_warn(reading->warnings, cursor->place, "ignoring %.32s: only map_Kd is kept", keyword);
}

void bsp_read_mtl(const bsp_reading *reading, const char *name, bsp_mtl_library *library)
{
    bsp_bytes contents;
    bsp_error cause;
    if (bsp_load_linked_file(reading, name, &contents, &cause) != BSP_OK) {
        bsp_warn(reading->warnings, BSP_NOWHERE, "the materials stay plain: %s", cause.message);
        return;
    }
    const char *const path =
        bsp_path_beside(reading->scratch, reading->source->paths.items[0], name);
    bsp_cursor cursor = bsp_cursor_open(reading->scratch, path, contents, &cause);
    if (cursor.failed)
        bsp_warn(reading->warnings, cursor.place, "its materials stay plain: %s", cause.message);
    for (; cursor.at < cursor.end; cursor.place.line++) {
        read_statement(reading, &cursor, name, library);
        bsp_cursor_skip_line(&cursor);
        cursor.at += *cursor.at == '\n';
    }
}
