/* Reads any bytes as a TGA image, and as the header of a PNG. */
#include "formats/textures/tga.h"
#include "formats/textures/png.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_image image;
    bsp_png_size((bsp_bytes){data, size}, &image);
    bsp_tga_decode(arena, (bsp_bytes){data, size}, &image);
    bsp_arena_free(arena);
    return 0;
}
