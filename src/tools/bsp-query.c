/* bsp-query: locates, traces and culls in a compiled level, by commands on the standard input. */
#include <stdio.h>
#include <string.h>

#include "common/base/json.h"
#include "tools/cli/inspect.h"
#include "tools/cli/lines.h"
#include "tools/query/commands.h"

typedef struct settings {
    bsp_open_options open;
    uint32_t model;
    bsp_mask mask;
} settings;

static bsp_status take_mask(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    static const char *const names_by_bit[] = {"solid", "sky",        "water",       "slime",
                                               "lava",  "playerclip", "monsterclip", "shotclip"};
    bsp_mask *const mask = value->target;
    *mask = 0;
    tool_argument word = *argument;
    for (const char *rest = argument->text;; rest++) {
        const size_t length = strcspn(rest, ",");
        word.text = bsp_alloc_printf(argument->arena, "%.*s", (int)length, rest);
        uint32_t bit = 0;
        if (strcmp(word.text, "clip") == 0)
            *mask |= BSP_MASK_CLIPS;
        else if (tool_parse(TOOL_CHOICE(&bit, names_by_bit), &word, err) == BSP_OK)
            *mask |= 1U << bit;
        else
            return BSP_BAD_CALL;
        rest += length;
        if (!*rest)
            return BSP_OK;
    }
}

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    tool_add(options, "model=N", tool_whole_number(&self->model, 0, BSP_NONE - 1),
             "ask about model N (default: 0, the world)");
    tool_add(options, "mask=A,B", tool_custom(take_mask, &self->mask),
             "what blocks (default: solid,sky); also water, slime, lava,\n"
             "clip, or only playerclip, monsterclip or shotclip");
    tool_declare_open_options(options, &self->open);
}

static const tool_spec spec = {
    .name = "bsp-query",
    .usage = "FILE",
    .help = "Answer questions about a .bspz, a .bsp or a WAD's level: one a line on the standard\n"
            "input, and one JSON object a line on the standard output.\n\n"
            "  locate X Y Z                the leaf, cluster and contents at a point\n"
            "  visible X Y Z X Y Z         whether the PVS lets one point see another\n"
            "  trace X Y Z X Y Z [RADIUS]  where a ray or a moving sphere first hits\n"
            "  collide X Y Z RADIUS        how deep a resting sphere sinks in\n"
            "  order X Y Z                 the faces that face an eye, far to near\n"
            "  view X Y Z X Y Z FOV        the same toward a target, culled by frustum and PVS",
    .example = "  echo 'trace 0 0 40 0 0 -100 16' | bsp-query level.bspz\n"
               "  echo 'trace 0 0 40 200 0 40' | bsp-query --hull=1 level.bsp\n",
    .declare = declare,
};

static bsp_status answer_all(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    const settings *const self = context;
    bsp_inspected file;
    bsp_status status = bsp_inspect_file(arena, input, &self->open, &file, err);
    if (status == BSP_OK)
        status = bsp_check_model(&file.level, self->model, err);
    if (status != BSP_OK)
        return status;
    if (file.kind == BSP_INSPECTED_QUAKE && self->mask != BSP_MASK_CLOSED)
        return bsp_fail(
            err, BSP_BAD_CALL, BSP_NOWHERE,
            "--mask is not for a .bsp, which has its clip brushes in hulls; use --hull=1");
    const bsp_query_subject subject = bsp_query_subject_of(arena, &file, self->model, self->mask);

    bsp_arena *const line_arena = bsp_arena_child(arena);
    const bsp_arena_mark mark = bsp_arena_here(arena);
    for (tool_line line = {0}; tool_read_line(line_arena, &line);) {
        puts(bsp_json_text(arena, bsp_answer(arena, &subject, line.items, line.count)));
        bsp_arena_rewind(arena, mark);
        if (fflush(stdout) != 0)
            return BSP_OK; /* tool_finish reports it. */
    }
    return feof(stdin) ? BSP_OK : bsp_fail_errno(err, spec.name, "read the standard input");
}

int main(int argc, char **argv)
{
    settings self = {.mask = BSP_MASK_CLOSED};
    const tool_call call = tool_start(&spec, &self, argc, argv);
    return tool_finish(tool_run_each(&call, answer_all, &self));
}
