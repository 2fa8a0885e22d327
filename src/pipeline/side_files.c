#include "pipeline/side_files.h"

/* Editors join the points, but engines draw only dots, so these must lie close together. */
#define DOT_SPACING 4.0
#define MOST_DOTS_A_LEG 512.0

static const struct side_file {
    const char *ending;
    bsp_file_kind kind;
} side_files_of_bsp[] = {{".prt", BSP_FILE_PRT},
                         {".leak.prt", BSP_FILE_PRT},
                         {".lit", BSP_FILE_LIT},
                         {".lux", BSP_FILE_LIT},
                         {".texinfo.json", BSP_FILE_LIGHT_FLAGS},
                         {".content.json", BSP_FILE_LIGHT_FLAGS},
                         {".texinfo", BSP_FILE_OLD_LIGHT_FLAGS}};

static void add_dot(bsp_arena *arena, bsp_buffer *text, bsp_vec3 at)
{
    bsp_buffer_printf(arena, text, "%.3f %.3f %.3f\n", at.x, at.y, at.z);
}

static bsp_bytes pointfile_text(bsp_arena *arena, const bsp_level *level)
{
    bsp_buffer text = {0};
    for (const bsp_vec3 *from = level->leak.items; from < &BSP_LAST(level->leak); from++) {
        const double length = bsp_vec3_length(bsp_vec3_sub(from[1], from[0]));
        const int dots = (int)fmin(ceil(length / DOT_SPACING), MOST_DOTS_A_LEG);
        for (int i = 0; i < dots; i++)
            add_dot(arena, &text, bsp_vec3_lerp(from[0], from[1], (double)i / dots));
    }
    add_dot(arena, &text, BSP_LAST(level->leak));
    return bsp_buffer_bytes(&text);
}

bsp_status bsp_update_pointfile(bsp_transaction *transaction, const char *output,
                                const bsp_level *level, bsp_error *err)
{
    bsp_arena *const arena = transaction->arena;
    if (bsp_is_stream(arena, output))
        return BSP_OK;
    const bsp_output file = bsp_side_file(arena, output, ".pts", BSP_FILE_POINTFILE);
    if (level->leak.count > 0)
        return bsp_transaction_add(transaction, &file, pointfile_text(arena, level), err);
    if (bsp_scene_is_map(&level->scene))
        bsp_transaction_remove(transaction, file.path, file.kind);
    return BSP_OK;
}

void bsp_remove_stale_side_files(bsp_transaction *transaction, const char *path, bool keep_portals)
{
    for (size_t i = 0; i < BSP_COUNT_OF(side_files_of_bsp); i++) {
        const struct side_file *const side = &side_files_of_bsp[i];
        if (side->kind != BSP_FILE_PRT || !keep_portals)
            bsp_transaction_remove(transaction,
                                   bsp_path_with_extension(transaction->arena, path, side->ending),
                                   side->kind);
    }
}

void bsp_remove_unshared_side_files(bsp_transaction *transaction, const char *path,
                                    const char *original)
{
    bsp_arena *const arena = transaction->arena;
    if (bsp_is_stream(arena, path) ||
        bsp_is_same_file(bsp_file_stamp_of(path), bsp_file_stamp_of(original)))
        return;
    for (size_t i = 0; i < BSP_COUNT_OF(side_files_of_bsp); i++) {
        const struct side_file *const side = &side_files_of_bsp[i];
        const char *const own = bsp_path_with_extension(arena, path, side->ending);
        const char *const shared = bsp_path_with_extension(arena, original, side->ending);
        bsp_bytes contents;
        bsp_error ignored;
        if (bsp_file_stamp_of(shared).type != BSP_FILE_REGULAR ||
            bsp_file_read(arena, shared, &contents, &ignored) != BSP_OK ||
            !bsp_file_holds(arena, own, contents))
            bsp_transaction_remove(transaction, own, side->kind);
    }
}
