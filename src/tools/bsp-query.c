/* bsp-query: one question a line in, one JSON object a line out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/json.h"
#include "common/level/storage.h"
#include "query/questions.h"
#include "tools/cli/tool.h"

static const tool_spec spec = {
    .name = "bsp-query",
    .usage = "FILE.bspz",
    .help = "Answer questions about a compiled level: one a line on the standard input, and one\n"
            "JSON object a line on the standard output.\n\n"
            "  locate X Y Z                  the leaf, cluster and contents at a point\n"
            "  visible X Y Z X Y Z           whether the PVS lets one point see another\n\n",
    .example = "  echo 'locate 0 0 40' | bsp-query level.bspz\n",
};

static void free_line(void *line)
{
    free(*(char **)line);
}

static bsp_status answer_all(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    (void)context;
    bsp_level level;
    const bsp_status status = bsp_level_load(arena, input, 1, &level, err);
    if (status != BSP_OK)
        return status;
    const bsp_index index = bsp_index_of(arena, &level);

    char **const line = BSP_NEW_ZEROED(arena, char *, 1);
    bsp_arena_defer(arena, free_line, line);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    size_t capacity = 0;
    for (ssize_t length; (length = getline(line, &capacity, stdin)) >= 0;) {
        puts(bsp_json_text(arena, bsp_answer(arena, &index, 0, *line, (size_t)length)));
        bsp_arena_rewind(arena, mark);
        if (fflush(stdout) != 0)
            return BSP_OK; /* tool_finish reports it. */
    }
    return feof(stdin) ? BSP_OK : bsp_fail_errno(err, spec.name, "read the standard input");
}

int main(int argc, char **argv)
{
    const tool_call call = tool_start(&spec, NULL, argc, argv);
    return tool_finish(tool_run_each(&call, answer_all, NULL));
}
