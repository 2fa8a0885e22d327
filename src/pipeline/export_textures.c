#include "pipeline/export_textures.h"

#include "common/base/file.h"
#include "common/base/string_map.h"
#include "common/base/text.h"
#include "formats/bsp/decoded.h"
#include "formats/textures/wad.h"

static bsp_status check_nothing_is_lost(bsp_arena *arena, const char *path,
                                        const bsp_miptexes *textures, bsp_error *err)
{
    bsp_bytes bytes;
    bsp_error unreadable; /* The gate deals with that. */
    if (bsp_is_stream(arena, path) || bsp_file_read(arena, path, &bytes, &unreadable) != BSP_OK ||
        bsp_file_kind_by_contents(bytes) != BSP_FILE_TEXTURE_WAD)
        return BSP_OK;
    bsp_miptexes old = {0};
    if (bsp_wad_read(arena, bytes, path, &old, &unreadable) != BSP_OK || old.count == 0)
        return bsp_refuse_output(path, "it holds something other than Quake's textures", err);
    bsp_string_map kept = {0};
    for (uint32_t i = 0; i < textures->count; i++)
        bsp_string_map_add(arena, &kept, textures->items[i].name, i);
    for (uint32_t i = 0; i < old.count; i++)
        if (bsp_string_map_find(&kept, old.items[i].name) == BSP_NONE)
            return bsp_refuse_output(path,
                                     bsp_alloc_printf(arena, "its texture %s is not in the .bsp",
                                                      bsp_text_printable(arena, old.items[i].name)),
                                     err);
    return BSP_OK;
}

bsp_status bsp_add_texture_wad(bsp_transaction *transaction, const bsp_output *output,
                               bsp_bytes bsp, const bsp_warnings *warnings, bsp_error *err)
{
    bsp_arena *const arena = transaction->arena;
    bsp_quake_file file;
    bsp_status status = bsp_quake_read(arena, bsp, &file, err);
    if (status != BSP_OK)
        return status;
    bsp_miptexes embedded = {0};
    for (uint32_t i = 0; i < file.textures.count; i++) {
        const bsp_miptex *const texture = &file.textures.items[i];
        if (texture->levels[0])
            BSP_PUSH(arena, embedded, *texture);
        else if (texture->name[0])
            bsp_warn(warnings, BSP_NOWHERE,
                     "leaving out texture %s, whose pixels are not in the .bsp", texture->name);
    }
    if (embedded.count == 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "no textures are embedded in it");
    if (!transaction->force)
        status = check_nothing_is_lost(arena, output->path, &embedded, err);
    return status == BSP_OK
               ? bsp_transaction_add(transaction, output, bsp_wad_write(arena, &embedded), err)
               : status;
}
