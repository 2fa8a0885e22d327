/* Exports a level as a Quake .bsp, by running the stages of this folder in order. */
#include "common/base/file.h"
#include "formats/bsp/textures.h"
#include "targets/quake/clipnodes.h"
#include "targets/quake/entities.h"
#include "targets/quake/faces.h"
#include "targets/quake/fences.h"
#include "targets/quake/quake.h"
#include "targets/quake/texinfos.h"
#include "targets/quake/tree.h"
#include "targets/quake/visibility.h"

static bsp_status choose_dialect(const bsp_quake_tables *tables, bsp_quake_file *file,
                                 bsp_error *err)
{
    const bsp_export_options *const options = tables->options;
    const char *const excess = options->quake.bsp2 ? NULL : bsp_quake_needs_bsp2(tables);
    if (excess && options->quake.only_bsp29)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "BSP29 cannot hold %s", excess);
    if (excess)
        bsp_warn(&options->warnings, BSP_NOWHERE, "writing BSP2, since BSP29 cannot hold %s",
                 excess);
    file->dialect = excess || options->quake.bsp2 ? BSP_QUAKE_BSP2 : BSP_QUAKE_BSP29;
    return BSP_OK;
}

static void warn_of_unsupported(const bsp_level *level, const bsp_warnings *warnings)
{
    const bsp_scene *const scene = &level->scene;
    if (scene->up != BSP_UP_Z)
        bsp_warn(warnings, BSP_NOWHERE, "the level has Y up, so it will lie on its side in Quake");
    for (uint32_t i = 0; i < scene->entities.count; i++)
        if (scene->entities.items[i].model != BSP_NONE && bsp_scene_value(scene, i, "_hulls"))
            bsp_warn(warnings, bsp_scene_entity_place(scene, i),
                     "entity %u: ignoring \"_hulls\": its brushes go into every hull", i);
}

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
    warn_of_unsupported(level, &options->warnings);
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

    bsp_quake_file *const file = &tables.file;
    status = choose_dialect(&tables, file, err);
    if (status != BSP_OK)
        return status;
    file->entity_text = bsp_quake_entity_lump(arena, &level->scene, &options->warnings);
    bsp_quake_set_textures(arena, file, &textures.list, !options->quake.no_pixels);
    const bsp_quake_pvs pvs = {level->pvs.items, level->clusters.count, numbering.clusters.items,
                               numbering.clusters.count};
    if (level->pvs.count > 0)
        bsp_quake_set_visibility(arena, file, &pvs, 0);

    BSP_PUSH(arena, *files, (bsp_export_file){path, bsp_quake_encode(arena, file)});
    add_file(arena, files, path, ".texinfo.json", texinfos.json);
    add_file(arena, files, path, ".content.json", bsp_quake_content_json(arena, level, &numbering));
    /* Remove any that another compiler left, since older light tools would apply it. */
    add_file(arena, files, path, ".texinfo", (bsp_bytes){NULL, 0});
    return BSP_OK;
}
