/* Reads any bytes as a .bsp, and gives it a PVS as bsp-vis would. The result must read again. */
#include <stdlib.h>

#include "targets/quake/visibility.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void revise(bsp_arena *arena, bsp_quake_file *file)
{
    static const uint8_t rows[] = {1, 3};
    const uint32_t leaf_count = bsp_quake_last_world_leaf(arena, file);
    uint32_t *const clusters = BSP_NEW(arena, uint32_t, leaf_count);
    for (uint32_t i = 0; i < leaf_count; i++)
        clusters[i] = i % 3 == 2 ? BSP_NONE : i % 3;

    bsp_prt prt = {{.cluster_count = sizeof rows}, leaf_count, clusters};
    BSP_PUSH(arena, prt.graph.corners, bsp_vec3_of(0, 0, 0));
    BSP_PUSH(arena, prt.graph.portals, (bsp_graph_portal){.corners = {0, 1}, .clusters = {0, 1}});
    bsp_error err;
    bsp_quake_check_portals(arena, file, &prt, &err);

    bsp_quake_set_visibility(arena, file, &(bsp_quake_pvs){rows, sizeof rows, clusters, leaf_count},
                             0);
    bsp_quake_file again;
    if (bsp_quake_file_read(arena, bsp_quake_file_bytes(arena, file), &again, &err) != BSP_OK ||
        again.extras.count != file->extras.count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bsp_arena *const arena = bsp_arena_new();
    bsp_quake_file file;
    bsp_error err;
    if (bsp_quake_file_read(arena, (bsp_bytes){data, size}, &file, &err) == BSP_OK)
        revise(arena, &file);
    bsp_arena_free(arena);
    return 0;
}
