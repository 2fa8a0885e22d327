#include "pipeline/export.h"

#include <string.h>

#include "pipeline/compile.h"
#include "pipeline/light.h"
#include "pipeline/side_files.h"
#include "pipeline/wad.h"
#include "targets/mesh/mesh.h"
#include "targets/quake/quake.h"

const char *const bsp_level_format_names[BSP_FILE_KIND_COUNT] = {
    [BSP_FILE_BSPZ] = "bspz", [BSP_FILE_BSP] = "bsp", [BSP_FILE_PRT] = "prt",
    [BSP_FILE_OBJ] = "obj",   [BSP_FILE_GLB] = "glb", [BSP_FILE_WAD] = "wad"};

bsp_status bsp_check_level_output(const bsp_transaction *transaction, const bsp_output *output,
                                  bsp_error *err)
{
    bsp_arena *const arena = transaction->arena;
    const bsp_status status = bsp_transaction_check(transaction, output, err);
    if (status != BSP_OK || bsp_is_stream(arena, output->path) ||
        (output->kind != BSP_FILE_OBJ && output->kind != BSP_FILE_BSP))
        return status;
    const bsp_output side =
        output->kind == BSP_FILE_OBJ
            ? bsp_side_file(arena, output->path, ".mtl", BSP_FILE_MTL)
            : bsp_side_file(arena, output->path, ".texinfo.json", BSP_FILE_LIGHT_FLAGS);
    return bsp_transaction_check(transaction, &side, err);
}

static bsp_output side_file_at(const char *path)
{
    const bsp_file_kind kind = bsp_file_kind_by_name(path);
    return (bsp_output){path, kind == BSP_FILE_JSON ? BSP_FILE_LIGHT_FLAGS : kind, BSP_OUTPUT_SIDE};
}

static bsp_bytes side_file_ending(const bsp_export_files *files, const char *ending)
{
    for (uint32_t i = 1; i < files->count; i++) {
        const char *const path = files->items[i].path;
        if (strlen(path) >= strlen(ending) && !strcmp(path + strlen(path) - strlen(ending), ending))
            return files->items[i].contents;
    }
    return (bsp_bytes){0};
}

static bsp_status add_lit(bsp_transaction *transaction, const bsp_output *output,
                          const bsp_export_files *files, const bsp_export_options *options,
                          bsp_error *err)
{
    bsp_light_options light = *options->light;
    light.workers = options->workers;
    light.leaf_contents = side_file_ending(files, ".content.json");
    const bsp_bytes flags = side_file_ending(files, ".texinfo.json");
    return bsp_add_lit_file(transaction, output, files->items[0].contents, flags, &light,
                            &options->warnings, &(bsp_light_result){0}, err);
}

static bsp_status add_written(bsp_transaction *transaction, const bsp_output *output,
                              bsp_export_writer *write, const bsp_level *level,
                              const bsp_export_options *options, bsp_error *err)
{
    bsp_source own = {0};
    bsp_export_options noting = *options;
    noting.source = options->source ? options->source : &own;
    bsp_export_files files = {0};
    bsp_status status = write(transaction->arena, level, output->path, &noting, &files, err);
    bsp_transaction_reads_source(transaction, noting.source);

    const uint32_t count = bsp_is_stream(transaction->arena, output->path) ? 1 : files.count;
    for (uint32_t i = 0; status == BSP_OK && i < count; i++) {
        const bsp_output file = i == 0 ? *output : side_file_at(files.items[i].path);
        if (i == 0 && output->kind == BSP_FILE_BSP && options->light)
            status = add_lit(transaction, output, &files, options, err);
        else if (files.items[i].contents.data)
            status = bsp_transaction_add(transaction, &file, files.items[i].contents, err);
    }
    return status;
}

/* Whether the .prt beside the .bsp was exported from this very level, and so is not stale. */
static bool has_own_portal_file(const bsp_transaction *transaction, const char *bsp,
                                const bsp_level *level, const bsp_export_options *options)
{
    const char *const path = bsp_path_with_extension(transaction->arena, bsp, ".prt");
    if (bsp_transaction_has(transaction, path) || bsp_file_stamp_of(path).type != BSP_FILE_REGULAR)
        return false;
    bsp_arena *const scratch = bsp_arena_child(transaction->arena);
    bsp_export_options variant = *options;
    variant.warnings = (bsp_warnings){0};
    bool is_own = false;
    for (int opaque = 0; opaque < 2 && !is_own; opaque++) {
        variant.quake.opaque_liquids = opaque;
        bsp_export_files files = {0};
        bsp_error ignored;
        is_own = bsp_export_prt(scratch, level, path, &variant, &files, &ignored) == BSP_OK &&
                 bsp_file_holds(scratch, path, files.items[0].contents);
    }
    bsp_arena_free(scratch);
    return is_own;
}

static bsp_status add_quake_file(bsp_transaction *transaction, const bsp_output *output,
                                 const bsp_level *level, const bsp_export_options *options,
                                 bsp_error *err)
{
    level = bsp_solid_level(transaction->arena, level, options->workers, err);
    if (!level)
        return BSP_BAD_INPUT;
    if (output->kind == BSP_FILE_PRT)
        return add_written(transaction, output, bsp_export_prt, level, options, err);
    const bsp_status status = add_written(transaction, output, bsp_export_bsp, level, options, err);
    if (status != BSP_OK || bsp_is_stream(transaction->arena, output->path))
        return status;
    bsp_remove_stale_side_files(transaction, output->path,
                                has_own_portal_file(transaction, output->path, level, options));
    return bsp_update_pointfile(transaction, output->path, level, err);
}

static bsp_status add_wad(bsp_transaction *transaction, const bsp_output *output,
                          const bsp_level *level, const bsp_export_options *options, bsp_error *err)
{
    if (level->scene.doom_wad.count == 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "only a level that was compiled from a WAD can be written as one");
    bsp_build_options build = bsp_restore_options(transaction->arena, level).build;
    build.workers = options->workers;
    build.warnings = options->warnings;
    bsp_doom_options doom = options->doom;
    doom.reject |= level->pvs.count > 0;
    const bsp_wad_job job = {bsp_buffer_bytes(&level->scene.doom_wad), NULL, &build, &doom};
    bsp_doom_result result;
    return bsp_add_rebuilt_wad(transaction, output, &job, &result, err);
}

bsp_status bsp_add_level(bsp_transaction *transaction, const bsp_output *output,
                         const bsp_level *level, const bsp_export_options *options, bsp_error *err)
{
    switch (output->kind) {
    case BSP_FILE_BSP:
    case BSP_FILE_PRT:
        return add_quake_file(transaction, output, level, options, err);
    case BSP_FILE_OBJ:
        return add_written(transaction, output, bsp_export_obj, level, options, err);
    case BSP_FILE_GLB:
        return add_written(transaction, output, bsp_export_glb, level, options, err);
    case BSP_FILE_WAD:
        return add_wad(transaction, output, level, options, err);
    default:
        return bsp_transaction_add_level(transaction, output, level, options->workers, err);
    }
}
