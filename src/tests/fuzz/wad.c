/* Reads any bytes as a WAD, and copies out every pixel of the textures that it finds. */
#include "formats/textures/wad.h"
#include "formats/bsp/textures.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_miptexes textures = {0};
    bsp_error err;
    if (bsp_wad_read(arena, (bsp_bytes){data, size}, "input.wad", &textures, &err) == BSP_OK)
        bsp_quake_set_textures(arena, &(bsp_quake_file){0}, &textures, true);
    bsp_arena_free(arena);
    return 0;
}
