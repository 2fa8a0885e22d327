#include "tools/quake/revis.h"

#include <stdio.h>
#include <unistd.h>

#include "common/base/file.h"
#include "targets/quake/visibility.h"
#include "tools/cli/save.h"

static bsp_status load_portals(bsp_arena *arena, const char *path, const bsp_quake_file *file,
                               bsp_prt *prt, bsp_error *err)
{
    if (access(path, F_OK) != 0)
        return bsp_fail(err, BSP_BAD_INPUT, (bsp_place){path, 0},
                        "the portal file is missing; a compiler writes none if the map leaks");
    bsp_bytes text;
    bsp_status status = bsp_file_read(arena, path, &text, err);
    if (status == BSP_OK)
        status = bsp_prt_read(arena, text, prt, err);
    if (status == BSP_OK)
        status = bsp_quake_check_portals(arena, file, prt, err);
    if (status != BSP_OK)
        snprintf(err->file, sizeof err->file, "%s", path);
    return status;
}

bsp_status tool_revis(bsp_arena *arena, const char *input, const char *output,
                      const tool_vis_options *options, unsigned muted, tool_revised *result,
                      bsp_error *err)
{
    bsp_quake_file file;
    bsp_prt prt = {0};
    bsp_status status = bsp_quake_file_load(arena, input, &file, err);
    if (status == BSP_OK)
        status =
            load_portals(arena, bsp_path_with_extension(arena, input, ".prt"), &file, &prt, err);
    if (status != BSP_OK)
        return status;

    *result = (tool_revised){prt.graph.cluster_count, prt.graph.portals.count,
                             tool_vis_graph(arena, &prt.graph, output, options)};
    const bsp_quake_pvs pvs = {result->rows.items, prt.graph.cluster_count, prt.leaf_clusters,
                               prt.leaf_count};
    bsp_quake_set_visibility(arena, &file, &pvs, muted);
    return tool_save(arena, output, bsp_quake_file_bytes(arena, &file), err);
}
