/* Rebuilds any bytes as a Doom WAD, binary or UDMF. The file's length chooses the options. */
#include <stdlib.h>
#include <string.h>

#include "targets/doom/rebuild.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_build_options build = bsp_build_defaults();
    build.workers = 1;
    const bsp_doom_options options = {(bsp_node_format)(size % 3), size % 7 == 0, size % 5 == 0,
                                      size % 11 == 0, size % 2 == 0};
    bsp_doom_result result;
    bsp_error err;
    if (bsp_doom_rebuild(arena, (bsp_bytes){data, size}, NULL, &build, &options, &result, &err) !=
            BSP_OK &&
        strstr(err.message, "fail their check"))
        abort();
    bsp_arena_free(arena);
    return 0;
}
