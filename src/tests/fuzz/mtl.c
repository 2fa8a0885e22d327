/* Reads any bytes as the material library of an OBJ file. */
#include <stdlib.h>
#include <string.h>

#include "formats/mtl.h"
#include "targets/mesh/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bsp_status load_input(void *context, bsp_arena *arena, const char *path, bsp_bytes *out,
                             bsp_error *err)
{
    (void)arena, (void)path, (void)err;
    *out = *(const bsp_bytes *)context;
    return BSP_OK;
}

/* Having a receiver makes the warnings be formatted. */
static void ignore_warning(void *context, const void *kind, const bsp_error *warning)
{
    (void)context, (void)kind, (void)warning;
}

static bool is_share(double value)
{
    return value >= 0 && value <= 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    char *const text = memcpy(BSP_NEW_ZEROED(arena, char, size + 1), data, size);
    bsp_bytes input = {(const uint8_t *)text, size};
    bsp_error err;
    mesh_reading obj;
    mesh_reading_start(&obj, arena, "input.obj", &err);
    obj.options.loader = (bsp_loader){load_input, &input};
    obj.warnings.receive = ignore_warning;

    /* The first line also stands for the names in the OBJ file. */
    bsp_mtl_library library = {0};
    bsp_read_mtl(&obj.reading, bsp_alloc_printf(arena, "%.*s", (int)strcspn(text, "\n"), text),
                 &library);
    for (uint32_t i = 0; i < library.materials.count; i++) {
        const bsp_mtl_material *const material = &library.materials.items[i];
        for (int j = 0; j < 3; j++)
            if (!is_share(material->diffuse.v[j]) || !is_share(material->emissive.v[j]) ||
                !is_share(material->opacity))
                abort();
    }
    bsp_arena_free(arena);
    return 0;
}
