#include "tools/quake/revis.h"

#include <stdio.h>

#include "pipeline/side_files.h"
#include "targets/quake/visibility.h"

static bsp_status load_portals(bsp_arena *arena, const char *path, const bsp_quake_file *file,
                               bsp_prt *prt, bsp_error *err)
{
    if (bsp_file_stamp_of(path).type == BSP_FILE_ABSENT)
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

static bsp_status load_silent_texinfos(bsp_transaction *transaction, const char *input,
                                       const bsp_quake_file *file, const bool **silent,
                                       bsp_error *err)
{
    bsp_arena *const arena = transaction->arena;
    const char *const path = bsp_path_with_extension(arena, input, ".texinfo.json");
    if (bsp_file_stamp_of(path).type != BSP_FILE_REGULAR)
        return BSP_OK;
    bsp_bytes json;
    bsp_status status = bsp_file_read(arena, path, &json, err);
    if (status == BSP_OK)
        status = bsp_quake_read_silent_texinfos(arena, file, json, silent, err);
    if (status != BSP_OK)
        snprintf(err->file, sizeof err->file, "%s", path);
    return status;
}

bsp_status tool_revis(bsp_transaction *transaction, const char *input, const bsp_output *output,
                      const bsp_pvs_options *options, unsigned muted, tool_vis_result *result,
                      bsp_error *err)
{
    bsp_arena *const arena = transaction->arena;
    const char *const portals = bsp_path_with_extension(arena, input, ".prt");
    bsp_transaction_rewrites(transaction, input);
    bsp_transaction_reads(transaction, portals);
    bsp_quake_file file;
    bsp_prt prt = {0};
    bsp_status status = bsp_quake_load(arena, input, &file, err);
    if (status == BSP_OK)
        status = bsp_transaction_check(transaction, output, err);
    if (status == BSP_OK)
        status = load_portals(arena, portals, &file, &prt, err);
    bsp_quake_silence silence = {.kinds = muted};
    if (status == BSP_OK)
        status = load_silent_texinfos(transaction, input, &file, &silence.texinfos, err);
    if (status != BSP_OK)
        return status;

    *result = (tool_vis_result){
        prt.graph.cluster_count, prt.graph.portals.count,
        options->driver.run(options->driver.context, arena, &prt.graph, &options->solver)};
    const bsp_quake_pvs pvs = {result->rows.items, prt.graph.cluster_count, prt.leaf_clusters,
                               prt.leaf_count};
    bsp_quake_set_visibility(arena, &file, &pvs, &silence);
    status = bsp_transaction_add(transaction, output, bsp_quake_encode(arena, &file), err);
    bsp_remove_unshared_side_files(transaction, output->path, input);
    return status;
}
