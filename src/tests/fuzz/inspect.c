/* Opens any bytes as a .bsp or a WAD, and puts them through what bsp-stat, bsp-dump, bsp-query and
 * bsp-render do. The last byte chooses the hull or the kind of nodes. */
#include <string.h>

#include "inspect/dump.h"
#include "inspect/statistics.h"
#include "pipeline/explorer.h"
#include "render/render.h"
#include "render/viewpoint.h"
#include "tools/query/commands.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void describe(bsp_arena *arena, const bsp_inspected *file)
{
    const bsp_statistics statistics = bsp_statistics_of(arena, file, 2);
    bsp_buffer out = {0};
    bsp_statistics_json(arena, &statistics, "", &out);
    bsp_statistics_text(arena, &statistics, "", &out);
    bsp_statistics_row(arena, &statistics, file->kind, "", &out);
    bsp_dump_options options = bsp_dump_defaults();
    options.format = file->bytes.size % BSP_DUMP_META;
    bsp_bytes text;
    bsp_error err;
    bsp_dump(arena, file, &options, &text, &err);
    if (file->kind != BSP_INSPECTED_BSPZ && file->bytes.size % 4 == 0) /* It takes the longest. */
        bsp_explore(arena, &(bsp_explorer_request){"", file, NULL, 1});
}

static void ask(bsp_arena *arena, const bsp_inspected *file)
{
    static const char *const questions[] = {
        "locate 8 8 8",     "visible -100 0 0 100 0 0", "trace -100 3 5 200 40 -200",
        "collide 0 0 0 40", "trace 9 9 9 -300 7 7 16",  "view -100 0 0 0 9 0 90"};
    const bsp_query_subject subject = bsp_query_subject_of(arena, file, 0, BSP_MASK_CLOSED);
    for (size_t i = 0; i < BSP_COUNT_OF(questions); i++)
        bsp_answer(arena, &subject, questions[i], strlen(questions[i]));

    const bsp_viewpoint start = bsp_default_viewpoint(subject.faces, 0);
    bsp_shot shot = {.width = 8,
                     .height = 8,
                     .cull = true,
                     .method = file->quake3 ? BSP_METHOD_DEPTH : BSP_METHOD_TREE};
    if (bsp_camera_aim(&shot.camera, start.eye, start.forward, bsp_level_up(&file->level), 90, 1))
        bsp_render(arena, subject.faces, &shot);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    bsp_arena *const arena = bsp_arena_new();
    const bsp_bytes bytes = {data, size};
    const bool is_odd = data[size - 1] % 2;
    const bsp_open_options options = {.hull = is_odd && bsp_quake_recognises(bytes),
                                      .gl_nodes = is_odd && data[0] == 'P'};
    bsp_inspected file;
    bsp_error err;
    if (bsp_inspect_bytes(arena, bytes, "", &options, &file, &err) == BSP_OK) {
        describe(arena, &file);
        ask(arena, &file);
    }
    bsp_arena_free(arena);
    return 0;
}
