/* Reading a .bsp: its dialect, its header and its BSPX directory. */
#include <stdio.h>
#include <string.h>

#include "common/base/bytes.h"
#include "common/base/file.h"
#include "formats/bsp/layout.h"
#include "formats/bsp/textures.h"
#include "formats/bsp/validate.h"

/* The first dialect with that magic, or BSP_QUAKE_DIALECTS. */
static bsp_quake_dialect dialect_by_magic(bsp_bytes bytes)
{
    bsp_quake_dialect dialect = BSP_QUAKE_BSP29;
    for (; dialect < BSP_QUAKE_DIALECTS; dialect++) {
        const bsp_bytes magic = bsp_quake_magic(dialect);
        if (bytes.size >= magic.size && memcmp(bytes.data, magic.data, magic.size) == 0)
            break;
    }
    return dialect;
}

bool bsp_quake_recognises(bsp_bytes bytes)
{
    return dialect_by_magic(bytes) != BSP_QUAKE_DIALECTS;
}

bool bsp_quake_follow_entry(bsp_bytes file, const uint8_t *entry, bsp_bytes *part)
{
    const size_t size = bsp_load32(entry + 4);
    const size_t offset = size > 0 ? bsp_load32(entry) : 0;
    if (offset > file.size || size > file.size - offset)
        return false;
    *part = (bsp_bytes){file.data + offset, size};
    return true;
}

/* The share of the models whose head and faces are in range when read in that dialect, or -1 if the
 * lump is not whole records of it. */
static double plausibility(bsp_arena *arena, const bsp_bytes *lumps, bsp_quake_dialect dialect)
{
    const bsp_bytes models = lumps[BSP_QUAKE_MODELS];
    if (models.size == 0 || models.size % bsp_quake_record_size(dialect, BSP_QUAKE_MODELS) != 0)
        return -1;
    const size_t nodes =
        lumps[BSP_QUAKE_NODES].size / bsp_quake_record_size(dialect, BSP_QUAKE_NODES);
    const size_t faces =
        lumps[BSP_QUAKE_FACES].size / bsp_quake_record_size(dialect, BSP_QUAKE_FACES);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    bsp_quake_file trial = {.dialect = dialect};
    bsp_quake_decode_lump(arena, &trial, BSP_QUAKE_MODELS, models);
    double plausible = 0;
    for (uint32_t i = 0; i < trial.models.count; i++) {
        const bsp_quake_model *const model = &trial.models.items[i];
        plausible += (uint32_t)model->heads[0] < nodes && (i == 0 || model->heads[0] > 0) &&
                     (uint64_t)model->faces.first + model->faces.count <= faces;
    }
    bsp_arena_rewind(arena, mark);
    return plausible / trial.models.count;
}

/* Hexen 2 differs from Quake only in its models, and four of those are as long as five of Quake's.
 */
static bsp_quake_dialect quake_or_hexen2(bsp_arena *arena, const bsp_bytes *lumps,
                                         bsp_quake_dialect quake)
{
    const bsp_quake_dialect hexen2 = (bsp_quake_dialect)(BSP_QUAKE_HEXEN2 + quake);
    return plausibility(arena, lumps, hexen2) > plausibility(arena, lumps, quake) ? hexen2 : quake;
}

/* The directory, if there is one, follows the last of the ordinary lumps, which ends at `end`. */
static bsp_status read_bspx(bsp_arena *arena, bsp_bytes bytes, size_t end, bsp_quake_file *file,
                            bsp_error *err)
{
    enum { ENTRY_SIZE = BSP_QUAKE_BSPX_NAME_SIZE + BSP_QUAKE_ENTRY_SIZE };
    const size_t start = (end + 3) / 4 * 4;
    const size_t first_entry = start + 8;
    if (first_entry > bytes.size || memcmp(bytes.data + start, "BSPX", 4) != 0)
        return BSP_OK;
    const uint32_t count = bsp_load32(bytes.data + start + 4);
    if (count > (bytes.size - first_entry) / ENTRY_SIZE)
        return BSP_QUAKE_DAMAGED(err, "the BSPX directory runs past the end");
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *const entry = bytes.data + first_entry + i * ENTRY_SIZE;
        bsp_quake_bspx_lump lump = {0};
        memcpy(lump.name, entry, BSP_QUAKE_BSPX_NAME_SIZE);
        if (!bsp_quake_follow_entry(bytes, entry + BSP_QUAKE_BSPX_NAME_SIZE, &lump.contents))
            return BSP_QUAKE_DAMAGED(err, "BSPX lump %zu runs past the end", i);
        if ((total += lump.contents.size) > bytes.size)
            return BSP_QUAKE_DAMAGED(err, "BSPX lump %zu overlaps others", i);
        BSP_PUSH(arena, file->bspx, lump);
    }
    return BSP_OK;
}

bsp_status bsp_quake_decode(bsp_arena *arena, bsp_bytes bytes, bsp_quake_file *file, bsp_error *err)
{
    *file = (bsp_quake_file){.dialect = dialect_by_magic(bytes)};
    if (file->dialect == BSP_QUAKE_DIALECTS)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "not a .bsp file of Quake, Hexen 2, Half-Life or Quake 2");
    const uint32_t lump_count = bsp_quake_lump_count(file->dialect);
    const size_t first_entry = bsp_quake_magic(file->dialect).size;
    size_t end = first_entry + (size_t)BSP_QUAKE_ENTRY_SIZE * lump_count;
    if (bytes.size < end)
        return BSP_QUAKE_DAMAGED(err, "it ends within its header");

    bsp_bytes lumps[BSP_QUAKE_LUMPS] = {{0}};
    for (uint32_t place = 0; place < lump_count; place++) {
        const bsp_quake_lump lump = bsp_quake_lump_at(file->dialect, place);
        const uint8_t *const entry =
            bytes.data + first_entry + (size_t)BSP_QUAKE_ENTRY_SIZE * place;
        if (!bsp_quake_follow_entry(bytes, entry, &lumps[lump]))
            return BSP_QUAKE_DAMAGED(
                err,
                "the lump of %s runs past the end: %u bytes from offset %u, in a file "
                "of %zu",
                bsp_quake_lump_name(lump), bsp_load32(entry + 4), bsp_load32(entry), bytes.size);
        end = BSP_MAX(end, (size_t)(lumps[lump].data - bytes.data) + lumps[lump].size);
    }
    if (file->dialect < BSP_QUAKE_HEXEN2)
        file->dialect = quake_or_hexen2(arena, lumps, file->dialect);
    for (bsp_quake_lump lump = 0; lump < BSP_QUAKE_LUMPS; lump++) {
        const size_t record_size = bsp_quake_record_size(file->dialect, lump);
        if (lumps[lump].size % record_size != 0)
            return BSP_QUAKE_DAMAGED(err, "the lump of %s ends within record %zu",
                                     bsp_quake_lump_name(lump), lumps[lump].size / record_size);
        bsp_quake_decode_lump(arena, file, lump, lumps[lump]);
    }
    const char *const fault = bsp_quake_decode_textures(arena, file);
    return fault ? BSP_QUAKE_DAMAGED(err, "%s", fault) : read_bspx(arena, bytes, end, file, err);
}

bsp_status bsp_quake_read(bsp_arena *arena, bsp_bytes bytes, bsp_quake_file *file, bsp_error *err)
{
    const bsp_status status = bsp_quake_decode(arena, bytes, file, err);
    return status == BSP_OK ? bsp_quake_validate(arena, file, err) : status;
}

bsp_status bsp_quake_load(bsp_arena *arena, const char *path, bsp_quake_file *file, bsp_error *err)
{
    bsp_bytes bytes;
    bsp_status status = bsp_file_read(arena, path, &bytes, err);
    if (status == BSP_OK)
        status = bsp_quake_read(arena, bytes, file, err);
    if (status != BSP_OK)
        snprintf(err->file, sizeof err->file, "%s", path);
    return status;
}

const bsp_quake_bspx_lump *bsp_quake_find_bspx(const bsp_quake_file *file, const char *name)
{
    for (uint32_t i = 0; i < file->bspx.count; i++)
        if (strcmp(file->bspx.items[i].name, name) == 0)
            return &file->bspx.items[i];
    return NULL;
}
