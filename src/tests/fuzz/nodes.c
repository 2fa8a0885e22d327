/* Reads the stored nodes, blockmap and REJECT of any bytes as a Doom WAD, and checks them. */
#include "verify/doom/verify.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_doom_wad wad;
    bsp_error err;
    if (bsp_doom_wad_open(arena, (bsp_bytes){data, size}, &wad, &err) == BSP_OK)
        bsp_verify_wad(arena, &wad, BSP_NONE, &(bsp_verify_options){1, 20});
    bsp_arena_free(arena);
    return 0;
}
