/* What the fuzz targets for source formats share. */
#ifndef BSP_TESTS_FUZZ_SOURCE_H
#define BSP_TESTS_FUZZ_SOURCE_H

#include <stdlib.h>
#include <string.h>

#include "common/scene/shape.h"
#include "dynamic/build.h"
#include "formats/source.h"

/* Larger scenes would spend the time on building, not reading. */
enum { MOST_SURFACES_BUILT = 48 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* No file is opened: each that the input names holds what follows the input's form feed. */
static bsp_status load_from_input(void *context, bsp_arena *arena, const char *path, bsp_bytes *out,
                                  bsp_error *err)
{
    (void)arena, (void)path, (void)err;
    const bsp_bytes *const input = context;
    const uint8_t *const form_feed = memchr(input->data, '\f', input->size);
    const size_t start = form_feed ? (size_t)(form_feed - input->data) : 0;
    *out = (bsp_bytes){input->data + start, input->size - start};
    return BSP_OK;
}

/* Having a receiver makes the warnings be formatted. */
static void ignore_warning(void *context, const void *kind, const bsp_error *warning)
{
    (void)context, (void)kind, (void)warning;
}

static void check_scene(bsp_arena *arena, const bsp_scene *scene)
{
    for (uint32_t i = 0; i < scene->mappings.count; i++)
        if (!bsp_mapping_is_finite(&scene->mappings.items[i]))
            abort();
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        if (scene->surfaces.items[i].brush == BSP_NONE && !bsp_surface_polygon(arena, scene, i))
            abort();
}

static void fuzz_source(const char *path, const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    uint8_t *const text = BSP_NEW_ZEROED(arena, uint8_t, size + 1);
    memcpy(text, data, size);
    bsp_bytes input = {text, size};
    bsp_import_options options = bsp_import_defaults();
    options.loader = (bsp_loader){load_from_input, &input};
    options.finish.workers = 1;
    options.finish.warnings.receive = ignore_warning;

    bsp_scene scene;
    bsp_source source;
    bsp_error err;
    if (bsp_import_bytes(arena, path, input, &options, &scene, &source, &err) == BSP_OK) {
        check_scene(arena, &scene);
        bsp_build_options build = bsp_build_defaults();
        build.tree = size % 2 ? BSP_TREE_SECTOR : BSP_TREE_SOLID;
        build.allow_leak = true;
        build.workers = 1;
        bsp_level level;
        if (scene.surfaces.count <= MOST_SURFACES_BUILT)
            bsp_build(&scene, &build, &level, &err);
    }
    bsp_arena_free(arena);
}

#endif
