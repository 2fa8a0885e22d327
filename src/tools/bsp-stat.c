/* bsp-stat: the counts and shape of compiled levels. */
#include "common/base/file.h"
#include "inspect/statistics.h"
#include "tools/cli/tool.h"

enum { DEFAULT_TOP = 5 };

typedef struct settings {
    tool_call call;
    uint32_t top;
    bool has_heading;
} settings;

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    tool_add(options, "top=N", tool_whole_number(&self->top, 0, UINT32_MAX),
             "list the N costliest brushes and areas (default: 5)");
}

static const tool_spec spec = {
    .name = "bsp-stat",
    .usage = "FILE...",
    .help = "Show the counts and shape of a compiled level, and what costs it the most nodes.\n"
            "Several files give a table.",
    .example = "  bsp-stat e1m1.bspz\n  bsp-stat --json *.bspz | jq .nodes\n",
    .common = TOOL_JSON,
    .many_inputs = true,
    .declare = declare,
};

static bsp_status report(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    bsp_bytes file;
    bsp_statistics statistics;
    bsp_status status = bsp_file_read(arena, input, &file, err);
    if (status == BSP_OK)
        status = bsp_statistics_gather(arena, file, self->top, &statistics, err);
    if (status != BSP_OK)
        return status;

    bsp_buffer text = {0};
    if (self->call.json) {
        bsp_statistics_json(arena, &statistics, input, &text);
    } else if (self->call.input_count == 1) {
        bsp_statistics_text(arena, &statistics, input, &text);
    } else {
        if (!self->has_heading)
            bsp_statistics_heading(arena, &text);
        bsp_statistics_row(arena, &statistics, input, &text);
        self->has_heading = true;
    }
    (void)fwrite(text.items, 1, text.count, stdout); /* tool_finish notices a failure. */
    return BSP_OK;
}

int main(int argc, char **argv)
{
    settings self = {.top = DEFAULT_TOP};
    self.call = tool_start(&spec, &self, argc, argv);
    return tool_finish(tool_run_each(&self.call, report, &self));
}
