#include "pipeline/export_wad.h"

bsp_status bsp_export_wad(bsp_arena *arena, const bsp_level *level, const char *path,
                          const bsp_export_options *options, bsp_export_files *files,
                          bsp_error *err)
{
    if (level->scene.doom_wad.count == 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "only a level that was compiled from a WAD can be written as one");
    bsp_build_options build = bsp_build_defaults();
    build.workers = options->workers;
    build.warnings = options->warnings;
    bsp_doom_options doom = options->doom;
    doom.reject |= level->pvs.count > 0;

    bsp_doom_result result;
    const bsp_status status = bsp_doom_rebuild(arena, bsp_buffer_bytes(&level->scene.doom_wad),
                                               NULL, &build, &doom, &result, err);
    if (status != BSP_OK)
        return status;
    const bsp_buffer file = bsp_encoded_join(arena, result.file);
    BSP_PUSH(arena, *files, (bsp_export_file){path, bsp_buffer_bytes(&file)});
    return BSP_OK;
}
