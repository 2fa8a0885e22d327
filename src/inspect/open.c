#include "inspect/open.h"

#include <string.h>

#include "common/base/file.h"
#include "common/level/meta.h"
#include "common/level/storage.h"
#include "formats/file_kind.h"
#include "inspect/open/builder.h"

static bsp_status find_kind(bsp_inspected *file, bsp_error *err)
{
    const bsp_file_kind kind = bsp_file_kind_by_contents(file->bytes);
    if (bsp_quake_recognises(file->bytes))
        file->kind = BSP_INSPECTED_QUAKE;
    else if (bsp_quake3_recognises(file->bytes))
        file->kind = BSP_INSPECTED_QUAKE3;
    else if (file->bytes.size >= 4 && memcmp(file->bytes.data + 1, "WAD", 3) == 0)
        file->kind = BSP_INSPECTED_DOOM; /* Its reader says why, if it has no level. */
    else if (kind == BSP_FILE_BSP)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "a .bsp, but not of Quake, Hexen 2, Half-Life, Quake 2 or Quake 3");
    else if (kind != BSP_FILE_BSPZ)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "not a .bspz file, a .bsp or a Doom WAD");
    return BSP_OK;
}

static bsp_status check_options(bsp_inspected_kind kind, const bsp_open_options *options,
                                bsp_error *err)
{
    if (options->hull > 0 && kind != BSP_INSPECTED_QUAKE)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "--hull is for a .bsp of Quake, Hexen 2 or Half-Life");
    if ((options->level || options->gl_nodes) && kind != BSP_INSPECTED_DOOM)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "--%s is for a Doom WAD",
                        options->level ? "level" : "gl-nodes");
    return BSP_OK;
}

static void record_name(bsp_arena *arena, bsp_inspected *file, const char *name)
{
    if (file->kind == BSP_INSPECTED_DOOM)
        name = bsp_alloc_printf(arena, "%s %s", name, file->doom.level.name);
    json_t *const meta = json_pack("{ss s{so}}", "format", file->format, "source", "name",
                                   bsp_json_name(arena, name));
    bsp_level_set_meta(&file->level, bsp_json_own(arena, meta));
}

bsp_status bsp_inspect_bytes(bsp_arena *arena, bsp_bytes bytes, const char *name,
                             const bsp_open_options *options, bsp_inspected *file, bsp_error *err)
{
    *file = (bsp_inspected){BSP_INSPECTED_BSPZ, "bspz", bytes, .hull = options->hull};
    bsp_status status = find_kind(file, err);
    if (status == BSP_OK)
        status = check_options(file->kind, options, err);
    if (status != BSP_OK)
        return status;
    if (file->kind == BSP_INSPECTED_BSPZ)
        return bsp_level_decode(arena, bytes, BSP_MAX(options->workers, 1), &file->level, err);
    if (file->kind == BSP_INSPECTED_DOOM)
        status = bsp_open_doom(arena, options, file, err);
    else
        status = bsp_open_quake(arena, file, err);
    if (status == BSP_OK)
        record_name(arena, file, name);
    return status;
}

bsp_status bsp_inspect_file(bsp_arena *arena, const char *path, const bsp_open_options *options,
                            bsp_inspected *file, bsp_error *err)
{
    bsp_bytes bytes;
    const bsp_status status = bsp_file_read(arena, path, &bytes, err);
    return status == BSP_OK
               ? bsp_inspect_bytes(arena, bytes, bsp_path_name(path), options, file, err)
               : status;
}

bsp_index bsp_inspected_index(bsp_arena *arena, const bsp_inspected *file)
{
    bsp_index index = bsp_index_of(arena, &file->level);
    if (file->kind == BSP_INSPECTED_DOOM) {
        uint32_t *const sectors = BSP_NEW(arena, uint32_t, file->level.leaves.count);
        for (uint32_t i = 0; i < file->level.leaves.count; i++)
            sectors[i] = bsp_doom_subsector_sector(&file->doom.level, &file->doom.nodes,
                                                   file->numbers.leaves.items[i]);
        index.leaf_regions = sectors;
    }
    return index;
}

uint32_t bsp_node_shown_as(const bsp_inspected *file, uint32_t model, uint32_t number)
{
    const bsp_range nodes = model == BSP_NONE ? (bsp_range){0, file->level.nodes.count}
                                              : file->level.models.items[model].nodes;
    for (uint32_t node = nodes.first; node < bsp_range_end(nodes); node++)
        if (bsp_shown_number(file, node) == number)
            return node;
    return BSP_NONE;
}

const uint32_t *bsp_shown_faces(bsp_arena *arena, const bsp_inspected *file)
{
    const bsp_level *const level = &file->level;
    const bool in_file_order = file->kind == BSP_INSPECTED_QUAKE && file->hull == 0;
    uint32_t *const shown = bsp_alloc_nones(arena, level->faces.count);
    for (uint32_t model = 0; model < level->models.count; model++) {
        const bsp_range faces = level->models.items[model].faces;
        uint32_t next = 0;
        for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
            if (in_file_order)
                shown[i] =
                    file->numbers.faces.items[i] - file->quake->models.items[model].faces.first;
            else if (bsp_face_is_drawn(&level->faces.items[i]))
                shown[i] = next++;
        }
    }
    return shown;
}
