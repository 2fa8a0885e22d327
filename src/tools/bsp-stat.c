/* bsp-stat: the counts and shape of compiled levels. */
#include "common/base/file.h"
#include "inspect/statistics.h"
#include "tools/cli/inspect.h"

enum { DEFAULT_TOP = 5 };

typedef struct settings {
    tool_call call;
    uint32_t top;
    bsp_open_options open;
    bool is_table, has_heading;
    bsp_inspected_kind first_kind;
} settings;

static void declare(tool_options *options, void *context)
{
    settings *const self = context;
    tool_add(options, "top=N", tool_whole_number(&self->top, 0, UINT32_MAX),
             "list the N costliest brushes, areas and textures (default: 5)");
    tool_declare_open_options(options, &self->open);
}

static const tool_spec spec = {
    .name = "bsp-stat",
    .usage = "FILE...",
    .help =
        "Show the counts and shape of a .bspz, a .bsp or the levels of a WAD, what costs the most\n"
        "nodes, and how near a .bsp or a WAD is to each engine limit. Several give a table.",
    .example = "  bsp-stat e1m1.bsp\n  bsp-stat ours.bsp theirs.bsp\n  bsp-stat --json *.bspz | jq "
               ".nodes\n",
    .common = TOOL_JSON,
    .many_inputs = true,
    .declare = declare,
};

static bsp_status report_level(settings *self, bsp_arena *arena, const char *input, bsp_bytes bytes,
                               const bsp_open_options *open, bsp_error *err)
{
    bsp_inspected file;
    const bsp_status status = bsp_inspect_bytes(arena, bytes, input, open, &file, err);
    if (status != BSP_OK)
        return status;
    const bsp_statistics statistics = bsp_statistics_of(arena, &file, self->top);
    bsp_buffer text = {0};
    if (self->call.json) {
        bsp_statistics_json(arena, &statistics, input, &text);
    } else if (!self->is_table) {
        bsp_statistics_text(arena, &statistics, input, &text);
    } else {
        if (!self->has_heading) {
            bsp_statistics_heading(arena, &statistics, &text);
            self->first_kind = file.kind;
            self->has_heading = true;
        }
        bsp_statistics_row(arena, &statistics, self->first_kind, input, &text);
    }
    (void)fwrite(text.items, 1, text.count, stdout); /* tool_finish notices a failure. */
    return BSP_OK;
}

/* A level that fails does not stop the others. */
static bsp_status report_each_level(settings *self, bsp_arena *arena, const char *input,
                                    bsp_bytes bytes, const bsp_doom_wad *wad, bsp_error *err)
{
    self->is_table = true;
    bsp_status worst = BSP_OK;
    const bsp_arena_mark mark = bsp_arena_here(arena);
    for (uint32_t i = 0; i < wad->levels.count; i++, bsp_arena_rewind(arena, mark)) {
        bsp_open_options open = self->open;
        open.level = wad->lumps.items[wad->levels.items[i].first].name;
        bsp_error failure;
        const bsp_status status = report_level(self, arena, input, bytes, &open, &failure);
        if (status == BSP_OK)
            continue;
        if (worst != BSP_OK)
            tool_report(input, "error", err);
        *err = failure;
        worst = BSP_MAX(worst, status);
    }
    return worst;
}

static bsp_status report(void *context, bsp_arena *arena, const char *input, bsp_error *err)
{
    settings *const self = context;
    bsp_bytes bytes;
    const bsp_status status = bsp_file_read(arena, input, &bytes, err);
    if (status != BSP_OK)
        return status;
    bsp_doom_wad wad;
    bsp_error not_a_wad;
    if (!self->open.level && bsp_doom_wad_open(arena, bytes, &wad, &not_a_wad) == BSP_OK &&
        wad.levels.count > 1)
        return report_each_level(self, arena, input, bytes, &wad, err);
    return report_level(self, arena, input, bytes, &self->open, err);
}

int main(int argc, char **argv)
{
    settings self = {.top = DEFAULT_TOP};
    self.call = tool_start(&spec, &self, argc, argv);
    self.is_table = self.call.input_count > 1;
    return tool_finish(tool_run_each(&self.call, report, &self));
}
