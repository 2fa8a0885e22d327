#include "pipeline/light.h"

static bsp_status update_side_file(bsp_transaction *transaction, const bsp_output *side,
                                   bsp_bytes contents, bsp_error *err)
{
    if (contents.data)
        return bsp_transaction_add(transaction, side, contents, err);
    bsp_transaction_remove(transaction, side->path, side->kind);
    return BSP_OK;
}

bsp_status bsp_add_lit_file(bsp_transaction *transaction, const bsp_output *output, bsp_bytes bsp,
                            bsp_bytes texinfo_flags, const bsp_light_options *options,
                            const bsp_warnings *warnings, bsp_light_result *result, bsp_error *err)
{
    bsp_arena *const arena = transaction->arena;
    bsp_quake_file file;
    bsp_status status = bsp_quake_read(arena, bsp, &file, err);
    if (status == BSP_OK)
        status = bsp_light(arena, &file, texinfo_flags, options, warnings, result, err);
    if (status == BSP_OK && !options->only_lit)
        status = bsp_transaction_add(transaction, output, bsp_quake_encode(arena, &file), err);
    if (status != BSP_OK || options->only_entities || bsp_is_stream(arena, output->path))
        return status;
    const bsp_output lit = bsp_side_file(arena, output->path, ".lit", BSP_FILE_LIT);
    const bsp_output lux = bsp_side_file(arena, output->path, ".lux", BSP_FILE_LIT);
    status = update_side_file(transaction, &lit, result->lit, err);
    /* With -litonly the lightmaps keep their places, so an earlier .lux still fits them. */
    if (status == BSP_OK && (result->lux.data || !options->only_lit))
        status = update_side_file(transaction, &lux, result->lux, err);
    return status;
}

static bool lies_beside(bsp_arena *arena, const char *path, const char *ending)
{
    return bsp_file_stamp_of(bsp_path_with_extension(arena, path, ending)).type == BSP_FILE_REGULAR;
}

/* Leaves the text empty if there is no such file. */
static bsp_status read_beside(bsp_transaction *transaction, const char *bsp, const char *ending,
                              bsp_bytes *text, bsp_error *err)
{
    if (!lies_beside(transaction->arena, bsp, ending))
        return BSP_OK;
    const char *const path = bsp_path_with_extension(transaction->arena, bsp, ending);
    bsp_transaction_reads(transaction, path);
    return bsp_file_read(transaction->arena, path, text, err);
}

bsp_status bsp_relight_file(bsp_transaction *transaction, const bsp_output *output,
                            const bsp_light_options *options, const bsp_warnings *warnings,
                            bsp_light_result *result, bsp_error *err)
{
    bsp_arena *const arena = transaction->arena;
    bsp_transaction_rewrites(transaction, output->path);
    bsp_bytes bsp;
    bsp_bytes flags = {0};
    bsp_light_options own = *options;
    bsp_status status = bsp_file_read(arena, output->path, &bsp, err);
    if (status == BSP_OK)
        status = read_beside(transaction, output->path, ".texinfo.json", &flags, err);
    if (status == BSP_OK)
        status = read_beside(transaction, output->path, ".content.json", &own.leaf_contents, err);
    if (status != BSP_OK)
        return status;
    if (!flags.data && lies_beside(arena, output->path, ".texinfo"))
        bsp_warn(warnings, BSP_NOWHERE,
                 "ignoring the .texinfo of an older qbsp, with the keys of groups and detail");
    if (lies_beside(arena, output->path, ".rad"))
        bsp_warn(warnings, BSP_NOWHERE, "ignoring the .rad; give a light \"_surface\" instead");
    return bsp_add_lit_file(transaction, output, bsp, flags, &own, warnings, result, err);
}
