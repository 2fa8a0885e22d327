/* Exports a level as a Quake .bsp, by running the stages of this folder in order. */
#include "common/base/file.h"
#include "common/level/about_zero.h"
#include "formats/bsp/textures.h"
#include "targets/quake/brush_list.h"
#include "targets/quake/clipnodes.h"
#include "targets/quake/entities.h"
#include "targets/quake/faces.h"
#include "targets/quake/fences.h"
#include "targets/quake/limits.h"
#include "targets/quake/models.h"
#include "targets/quake/quake.h"
#include "targets/quake/settings.h"
#include "targets/quake/texinfos.h"
#include "targets/quake/tree.h"
#include "targets/quake/upright.h"
#include "targets/quake/visibility.h"

static void add_file(bsp_arena *arena, bsp_export_files *files, const char *path,
                     const char *extension, bsp_bytes contents)
{
    BSP_PUSH(arena, *files,
             (bsp_export_file){bsp_path_with_extension(arena, path, extension), contents});
}

bsp_status bsp_export_bsp(bsp_arena *arena, const bsp_level *level, const char *path,
                          const bsp_export_options *options, bsp_export_files *files,
                          bsp_error *err)
{
    const bsp_vec3 origin = level->scene.precision.origin;
    if (bsp_vec3_length(origin) > 0)
        bsp_warn(&options->warnings, BSP_NOWHERE,
                 "the level is too far away for a .bsp, so (%.15g %.15g %.15g) becomes its zero",
                 origin.x, origin.y, origin.z);
    level = bsp_level_about_zero(arena, level);
    const bsp_export_options with_keys = bsp_quake_options_for(&level->scene, options);
    options = &with_keys;
    bsp_quake_warn_of_ignored_keys(&level->scene, &options->warnings);
    bsp_quake_textures textures;
    bsp_status status = bsp_quake_find_textures(arena, level, options, &textures, err);
    if (status != BSP_OK)
        return status;

    bsp_quake_tables tables = {.arena = arena, .level = level, .options = options};
    const bsp_quake_face_texinfos texinfos = bsp_quake_add_texinfos(&tables, &textures);
    const uint32_t *face_starts = NULL;
    status = bsp_quake_add_faces(&tables, texinfos.texinfos, &face_starts, err);
    if (status != BSP_OK)
        return status;
    const bsp_quake_numbering numbering = bsp_quake_number(arena, level);
    bsp_quake_add_trees(&tables, &numbering, face_starts);
    bsp_quake_add_clipnodes(&tables);
    bsp_quake_set_model_bounds(&tables);
    if (options->quake.brush_list)
        bsp_quake_add_brush_list(&tables);
    bsp_quake_make_upright(arena, &level->scene, &tables.file);

    bsp_quake_file *const file = &tables.file;
    status = bsp_quake_choose_dialect(&tables, err);
    if (status != BSP_OK)
        return status;
    file->entity_text = bsp_quake_entity_lump(arena, &level->scene, &options->warnings);
    bsp_quake_set_textures(arena, file, &textures.list, !options->quake.no_pixels);
    const bsp_quake_pvs pvs = {level->pvs.items, level->clusters.count, numbering.clusters.items,
                               numbering.clusters.count};
    if (level->pvs.count > 0)
        bsp_quake_set_visibility(arena, file, &pvs,
                                 &(bsp_quake_silence){.texinfos = texinfos.silent});

    BSP_PUSH(arena, *files, (bsp_export_file){path, bsp_quake_encode(arena, file)});
    add_file(arena, files, path, ".texinfo.json", texinfos.json);
    add_file(arena, files, path, ".content.json", bsp_quake_content_json(arena, level, &numbering));
    /* Remove any that another compiler left, since older light tools would apply it. */
    add_file(arena, files, path, ".texinfo", (bsp_bytes){NULL, 0});
    return BSP_OK;
}
