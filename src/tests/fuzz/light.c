/* Lights any bytes that are a valid .bsp. The size chooses the options. */
#include "light/light.h"
#include "formats/bsp/faces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_light_options options = bsp_light_defaults();
    options.workers = 1;
    options.sun_samples = 8;
    options.supersampling = size & 1 ? 2 : 1;
    options.blur = size >> 1 & 1;
    options.outputs = size & 4 ? BSP_LIGHT_LUX : 0;
    options.only_lit = size % 7 == 0;
    bsp_quake_set_value(arena, &options.overrides, "bounce", "1");
    bsp_quake_set_value(arena, &options.overrides, "dirt", "1");
    bsp_quake_file file;
    bsp_error err;
    bool is_small = bsp_quake_read(arena, (bsp_bytes){data, size}, &file, &err) == BSP_OK;
    for (uint32_t i = 0; is_small && i < file.faces.count; i++) {
        /* Larger faces are lawful, but take the fuzzer's time. */
        const bsp_quake_extents extents = bsp_quake_face_extents(&file, &file.faces.items[i]);
        is_small = extents.size[0] < 64 && extents.size[1] < 64;
    }
    if (is_small && bsp_light(arena, &file, (bsp_bytes){0}, &options, &(bsp_warnings){0},
                              &(bsp_light_result){0}, &err) == BSP_OK)
        bsp_quake_encode(arena, &file);
    bsp_arena_free(arena);
    return 0;
}
