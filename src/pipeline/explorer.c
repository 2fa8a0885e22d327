#include "pipeline/explorer.h"

#include "common/base/file.h"
#include "formats/bsp/layout.h"
#include "inspect/explorer/hull_tables.h"
#include "inspect/explorer/level_tables.h"
#include "inspect/explorer/page.h"
#include "inspect/explorer/texture_tables.h"
#include "pipeline/compile.h"
#include "pipeline/split_choices.h"
#include "targets/quake/quake.h"

/* A .bspz stores no hulls, so a map gets those that an export would give it. */
static void add_exported_hulls(bsp_payload *payload, const bsp_explorer_request *request)
{
    bsp_arena *const scratch = bsp_arena_child(payload->arena);
    const bsp_export_options options = {
        .input = request->path, .workers = request->workers, .quake.no_pixels = true};
    bsp_export_files files = {0};
    bsp_quake_file file;
    bsp_error ignored;
    const bsp_level *const solid =
        bsp_solid_level(scratch, &request->file->level, request->workers, &ignored);
    if (solid && bsp_export_bsp(scratch, solid, "", &options, &files, &ignored) == BSP_OK &&
        bsp_quake_read(scratch, files.items[0].contents, &file, &ignored) == BSP_OK)
        bsp_payload_add_hulls(payload, &file, bsp_game_of(BSP_GAME_QUAKE));
    bsp_arena_free(scratch);
}

static void add_compiled_parts(bsp_payload *payload, const bsp_explorer_request *request)
{
    if (bsp_scene_is_map(&request->file->level.scene))
        add_exported_hulls(payload, request);
    json_t *const choices = bsp_split_choices(payload->arena, &request->file->level);
    if (choices)
        bsp_payload_set(payload, "choices", json_incref(choices));
}

bsp_bytes bsp_explore(bsp_arena *arena, const bsp_explorer_request *request)
{
    const bsp_inspected *const file = request->file;
    bsp_payload payload = bsp_payload_start(arena);
    bsp_payload_set(&payload, "name", bsp_json_name(arena, bsp_path_name(request->path)));
    bsp_payload_add_level(&payload, file);
    if (request->faults)
        bsp_payload_set(&payload, "faults", json_incref(request->faults));
    if (file->kind == BSP_INSPECTED_BSPZ)
        add_compiled_parts(&payload, request);
    if (file->kind == BSP_INSPECTED_QUAKE)
        bsp_payload_add_hulls(&payload, file->quake,
                              bsp_game_of(bsp_quake_game(file->quake->dialect)));
    if (file->kind == BSP_INSPECTED_QUAKE && file->hull == 0)
        bsp_payload_add_textures(&payload, file);
    return bsp_explorer_page(&payload);
}
