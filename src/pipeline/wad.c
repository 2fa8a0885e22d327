#include "pipeline/wad.h"

#include "common/base/bytes.h"
#include "common/base/text.h"
#include "common/level/meta.h"
#include "formats/doom/level.h"

static bool same_lump(const bsp_doom_wad *const wads[2], const uint32_t levels[2], const char *name)
{
    const bsp_lump *const a = bsp_doom_wad_lump(wads[0], levels[0], name);
    const bsp_lump *const b = bsp_doom_wad_lump(wads[1], levels[1], name);
    return a && b ? bsp_bytes_equal(a->contents, b->contents) : a == b;
}

static const char *level_name(const bsp_doom_wad *wad, uint32_t level)
{
    return wad->lumps.items[wad->levels.items[level].first].name;
}

/* The lumps that a mapper makes, and that a node builder leaves alone. */
static const char *const authored_lumps[] = {"THINGS", "LINEDEFS", "SIDEDEFS", "SECTORS",
                                             "TEXTMAP"};

/* Whether one level of each has the same name and a lump in common, as two versions of a WAD do. */
static bool are_related(const bsp_doom_wad *a, const bsp_doom_wad *b)
{
    enum { MOST_LEVELS_TRIED = 100 };
    bsp_error ignored;
    for (uint32_t levels[2] = {0}; levels[0] < BSP_MIN(a->levels.count, MOST_LEVELS_TRIED);
         levels[0]++) {
        if (bsp_doom_wad_find_level(b, level_name(a, levels[0]), &levels[1], &ignored) != BSP_OK)
            continue;
        for (size_t i = 0; i < BSP_COUNT_OF(authored_lumps); i++)
            if (bsp_doom_wad_lump(a, levels[0], authored_lumps[i]) &&
                same_lump((const bsp_doom_wad *const[]){a, b}, levels, authored_lumps[i]))
                return true;
    }
    return false;
}

static bool have_same_first_level(bsp_arena *scratch, const bsp_doom_wad *const wads[2])
{
    for (size_t i = 0; i < BSP_COUNT_OF(authored_lumps); i++)
        if (!same_lump(wads, (const uint32_t[]){0, 0}, authored_lumps[i]))
            return false;
    bsp_bytes vertices[2];
    for (int i = 0; i < 2; i++) {
        bsp_doom_level level;
        bsp_error ignored;
        if (bsp_doom_level_read(scratch, wads[i], 0, &level, &ignored) != BSP_OK)
            return false;
        vertices[i] = (bsp_bytes){(const uint8_t *)level.vertices.items,
                                  level.vertices.count * sizeof *level.vertices.items};
    }
    return bsp_bytes_equal(vertices[0], vertices[1]);
}

static bool survives_rebuild(bsp_arena *arena, bsp_bytes file, const bsp_wad_job *job,
                             const char *level)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_build_options build = *job->build;
    build.warnings = (bsp_warnings){0};
    bsp_doom_result result;
    bsp_error ignored;
    bool same =
        bsp_doom_rebuild(scratch, file, level, &build, job->doom, &result, &ignored) == BSP_OK;
    if (same) {
        const bsp_buffer rebuilt = bsp_encoded_join(scratch, result.file);
        same = bsp_bytes_equal(file, bsp_buffer_bytes(&rebuilt));
    }
    bsp_arena_free(scratch);
    return same;
}

/* A WAD cannot record which program wrote it. It counts as ours if building its nodes again
 * changes no byte. */
static bool is_generated(bsp_arena *scratch, bsp_bytes file, const bsp_doom_wad *wad,
                         const bsp_wad_job *job)
{
    const char *const level = job->level_name ? job->level_name : level_name(wad, 0);
    if (survives_rebuild(scratch, file, job, level))
        return true;
    for (bsp_node_format format = BSP_NODES_VANILLA; format <= BSP_NODES_GL; format++) {
        for (int compressed = 0; compressed < 2; compressed++) {
            const bsp_doom_options doom = {.format = format, .compressed = compressed};
            if (survives_rebuild(scratch, file, &(bsp_wad_job){.build = job->build, .doom = &doom},
                                 level))
                return true;
        }
    }
    return false;
}

static bool has_name_of_source(bsp_arena *scratch, const bsp_level *level, const char *path)
{
    const char *const name = bsp_path_name(bsp_path_resolve(scratch, path));
    return level &&
           bsp_text_equal(bsp_level_source_name(scratch, level), bsp_text_utf8(scratch, name));
}

static const char *reason_to_keep(const bsp_transaction *transaction, bsp_arena *scratch,
                                  const char *path, const bsp_wad_job *job)
{
    bsp_bytes file;
    bsp_doom_wad existing;
    bsp_doom_wad source;
    bsp_error ignored;
    if (bsp_file_read(scratch, path, &file, &ignored) != BSP_OK ||
        bsp_doom_wad_open(scratch, file, &existing, &ignored) != BSP_OK ||
        bsp_doom_wad_open(scratch, job->source, &source, &ignored) != BSP_OK)
        return NULL; /* The gate deals with a bad output, and the build with a bad source. */

    if (has_name_of_source(scratch, transaction->level, path)) {
        /* The file has the source's name, but may be an export. An export of this level has the
         * same geometry, and one of an earlier build is older than the level's file. */
        const bool is_older =
            bsp_file_stamp_of(path).modified <= bsp_file_stamp_of(transaction->level_path).modified;
        const bool is_export =
            existing.levels.count == 1 && existing.levels.items[0].first == 0 &&
            (is_older ||
             have_same_first_level(scratch, (const bsp_doom_wad *const[]){&existing, &source})) &&
            is_generated(scratch, file, &existing, job);
        return is_export ? NULL : "it is the source that the level was built from";
    }
    return are_related(&existing, &source) || is_generated(scratch, file, &existing, job)
               ? NULL
               : "it holds other levels, and was not written by these tools";
}

static bsp_status check_output(const bsp_transaction *transaction, const bsp_output *output,
                               const bsp_wad_job *job, bsp_error *err)
{
    const bsp_status status = bsp_transaction_check(transaction, output, err);
    if (status != BSP_OK || transaction->force || bsp_is_stream(transaction->arena, output->path))
        return status;
    bsp_arena *const scratch = bsp_arena_child(transaction->arena);
    const char *const reason = reason_to_keep(transaction, scratch, output->path, job);
    bsp_arena_free(scratch);
    return reason ? bsp_refuse_output(output->path, reason, err) : BSP_OK;
}

bsp_status bsp_add_rebuilt_wad(bsp_transaction *transaction, const bsp_output *output,
                               const bsp_wad_job *job, bsp_doom_result *result, bsp_error *err)
{
    bsp_status status = check_output(transaction, output, job, err);
    if (status == BSP_OK)
        status = bsp_doom_rebuild(transaction->arena, job->source, job->level_name, job->build,
                                  job->doom, result, err);
    return status == BSP_OK ? bsp_transaction_add_parts(transaction, output, result->file, err)
                            : status;
}
