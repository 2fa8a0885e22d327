/* bsp-query: one question a line in, one JSON object a line out. */
#include <stdio.h>
#include <string.h>

#include "common/base/json.h"
#include "common/level/storage.h"
#include "tools/cli/lines.h"
#include "tools/cli/tool.h"
#include "tools/query/commands.h"

static void declare(tool_options *options, void *model)
{
    tool_add(options, "model=N", tool_whole_number(model, 0, BSP_NONE - 1),
             "ask about model N (default: 0, the world)");
}

static const tool_spec spec = {
    .name = "bsp-query",
    .usage = "FILE.bspz",
    .help = "Answer questions about a compiled level: one a line on the standard input, and one\n"
            "JSON object a line on the standard output.\n\n"
            "  locate X Y Z                the leaf, cluster and contents at a point\n"
            "  visible X Y Z X Y Z         whether the PVS lets one point see another\n"
            "  trace X Y Z X Y Z [RADIUS]  where a ray or a moving sphere first hits\n"
            "  collide X Y Z RADIUS        how deep a resting sphere sinks in\n"
            "  order X Y Z                 the faces that face an eye, far to near\n"
            "  view X Y Z X Y Z FOV        the same toward a target, culled by frustum and PVS",
    .example = "  echo 'trace 0 0 40 0 0 -100 16' | bsp-query level.bspz\n",
    .declare = declare,
};

static bsp_status answer_all(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    const uint32_t model = *(const uint32_t *)context;
    bsp_level level;
    bsp_status status = bsp_level_load(arena, input, 1, &level, err);
    if (status == BSP_OK)
        status = bsp_check_model(&level, model, err);
    if (status != BSP_OK)
        return status;
    const bsp_index index = bsp_index_of(arena, &level);

    bsp_arena *const line_arena = bsp_arena_child(arena);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    for (tool_line line = {0}; tool_read_line(line_arena, &line);) {
        puts(bsp_json_text(arena, bsp_answer(arena, &index, model, line.items, line.count)));
        bsp_arena_rewind(arena, mark);
        if (fflush(stdout) != 0)
            return BSP_OK; /* tool_finish reports it. */
    }
    return feof(stdin) ? BSP_OK : bsp_fail_errno(err, spec.name, "read the standard input");
}

int main(int argc, char **argv)
{
    uint32_t model = 0;
    const tool_call call = tool_start(&spec, &model, argc, argv);
    return tool_finish(tool_run_each(&call, answer_all, &model));
}
