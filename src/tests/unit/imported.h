/* For tests of the readers: imports a text or a file, and keeps all that came of it. */
#ifndef BSP_TESTS_UNIT_IMPORTED_H
#define BSP_TESTS_UNIT_IMPORTED_H

#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/scene/shape.h"
#include "formats/source.h"

typedef struct imported {
    bsp_status status;
    bsp_scene scene;
    bsp_source source;
    bsp_error err;
    uint32_t warning_count;
    bsp_error warning; /* The last. */
} imported;

static inline void note_warning(void *context, const void *kind, const bsp_error *warning)
{
    (void)kind;
    imported *const result = context;
    result->warning_count++;
    result->warning = *warning;
}

static inline imported *import_with(bsp_arena *arena, const char *path, const char *text,
                                    bsp_import_options options)
{
    imported *const result = BSP_NEW_ZEROED(arena, imported, 1);
    options.finish.warnings = (bsp_warnings){note_warning, result};
    result->status = bsp_import_bytes(arena, path, (bsp_bytes){(const uint8_t *)text, strlen(text)},
                                      &options, &result->scene, &result->source, &result->err);
    return result;
}

static inline imported *import_text(bsp_arena *arena, const char *path, const char *text)
{
    return import_with(arena, path, text, bsp_import_defaults());
}

/* Expects no error and no warning. */
static inline const bsp_scene *scene_of(bsp_arena *arena, const char *path, const char *text)
{
    const imported *const result = import_text(arena, path, text);
    assert_string_equal(result->err.message, "");
    assert_string_equal(result->warning.message, "");
    assert_int_equal(result->status, BSP_OK);
    return &result->scene;
}

static inline const char *sample_path(bsp_arena *arena, const char *name)
{
    const char *const top = getenv("SOURCE_DIR");
    return bsp_alloc_printf(arena, "%s/testdata/import/%s", top ? top : ".", name);
}

static inline const char *sample_text(bsp_arena *arena, const char *name)
{
    bsp_bytes contents;
    bsp_error err;
    assert_int_equal(bsp_file_read(arena, sample_path(arena, name), &contents, &err), BSP_OK);
    return (const char *)contents.data;
}

static inline const bsp_scene *sample(bsp_arena *arena, const char *name)
{
    return scene_of(arena, sample_path(arena, name), sample_text(arena, name));
}

static inline void assert_message(const bsp_error *message, uint32_t line, const char *part)
{
    if (!strstr(message->message, part) || message->line != line)
        fail_msg("wanted \"%s\" at line %u, not \"%s\" at %u", part, line, message->message,
                 message->line);
}

static inline void assert_refused(const imported *result, uint32_t line, const char *part)
{
    assert_message(&result->err, line, part);
    assert_int_equal(result->status, BSP_BAD_INPUT);
}

static inline void assert_near(double value, double wanted)
{
    if (!(fabs(value - wanted) < 1e-9))
        fail_msg("wanted %.17g, not %.17g", wanted, value);
}

static inline const char *material_of(const bsp_scene *scene, uint32_t surface)
{
    return bsp_scene_material_name(scene, scene->surfaces.items[surface].material);
}

static inline void assert_maps(const bsp_scene *scene, uint32_t surface, bsp_vec3 point, double s,
                               double t)
{
    for (int row = 0; row < 2; row++) {
        const double *const terms =
            scene->mappings.items[scene->surfaces.items[surface].mapping].rows[row];
        assert_near(bsp_vec3_dot(bsp_vec3_of(terms[0], terms[1], terms[2]), point) + terms[3],
                    row == 0 ? s : t);
    }
}

#define ASSERT_SAME_ARRAY(a, b, name)                                                              \
    (assert_int_equal((a)->name.count, (b)->name.count),                                           \
     assert_memory_equal((a)->name.items, (b)->name.items,                                         \
                         (a)->name.count * sizeof *(a)->name.items))

/* Apart from line numbers. */
static inline void assert_same_scene(const bsp_scene *a, const bsp_scene *b)
{
    ASSERT_SAME_ARRAY(a, b, text);
    ASSERT_SAME_ARRAY(a, b, pairs);
    ASSERT_SAME_ARRAY(a, b, objects);
    ASSERT_SAME_ARRAY(a, b, mappings);
    ASSERT_SAME_ARRAY(a, b, points);
    assert_int_equal(a->surfaces.count, b->surfaces.count);
    for (uint32_t i = 0; i < a->surfaces.count; i++) {
        bsp_surface surface = b->surfaces.items[i];
        surface.line = a->surfaces.items[i].line;
        assert_memory_equal(&a->surfaces.items[i], &surface, sizeof surface);
    }
}

static inline const char *replaced(bsp_arena *arena, const char *text, const char *from,
                                   const char *to)
{
    bsp_buffer copy = {0};
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from))
        bsp_buffer_printf(arena, &copy, "%.*s%s", (int)(found - text), text, to);
    bsp_buffer_printf(arena, &copy, "%s", text);
    return (const char *)copy.items;
}

#endif
