#include "tools/vis/run.h"

#include <unistd.h>

#include "common/base/file.h"
#include "tools/cli/progress.h"
#include "tools/cli/save.h"
#include "tools/cli/tool.h"
#include "vis/level.h"

tool_vis_options tool_vis_defaults(void)
{
    return (tool_vis_options){.save_interval = 30};
}

static const char *state_path(bsp_arena *arena, const char *output)
{
    return bsp_alloc_printf(arena, "%s.vis-state", output);
}

static void resume(bsp_arena *arena, bsp_vis *vis, const char *path, bool quiet)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_bytes saved;
    bsp_error note;
    if (bsp_file_read(scratch, path, &saved, &note) == BSP_OK) {
        if (bsp_vis_restore(vis, saved))
            bsp_fail(&note, BSP_OK, BSP_NOWHERE, "resuming at %.0f%%",
                     floor(100 * bsp_vis_progress(vis)));
        else
            bsp_fail(&note, BSP_OK, BSP_NOWHERE,
                     "starting afresh: this state is damaged, or is that of another run");
        if (!quiet)
            tool_report(path, "note", &note);
    }
    bsp_arena_free(scratch);
}

static bsp_status save_state(bsp_arena *arena, const bsp_vis *vis, const char *path, bsp_error *err)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_status status = tool_save(scratch, path, bsp_vis_save(scratch, vis), err);
    bsp_arena_free(scratch);
    return status;
}

bsp_buffer tool_vis_graph(bsp_arena *arena, const bsp_portal_graph *graph, const char *output,
                          const tool_vis_options *options)
{
    bsp_arena *const work = bsp_arena_child(arena);
    const char *const path = state_path(work, output);
    bsp_vis *const vis = bsp_vis_start(work, graph, &options->solver);
    resume(work, vis, path, options->quiet);

    tool_progress bar = tool_progress_start("vis", bsp_vis_progress(vis), options->quiet);
    double next_save = tool_clock() + options->save_interval;
    while (bsp_vis_step(vis)) {
        tool_progress_show(&bar, bsp_vis_progress(vis));
        if (tool_clock() < next_save)
            continue;
        /* A run that cannot save its state can still finish. */
        bsp_error err;
        const bool saved = save_state(work, vis, path, &err) == BSP_OK;
        next_save = saved ? tool_clock() + options->save_interval : HUGE_VAL;
        if (!saved && !options->quiet) {
            tool_progress_clear(&bar);
            tool_report(path, "warning", &err);
        }
    }
    tool_progress_clear(&bar);
    const bsp_buffer rows = bsp_vis_rows(arena, vis);
    bsp_arena_free(work);
    return rows;
}

bsp_status tool_vis_level(bsp_arena *scratch, bsp_level *level, const char *output,
                          const tool_vis_options *options, bsp_error *err)
{
    bsp_portal_graph graph;
    const bsp_status status =
        bsp_vis_graph_of(scratch, level, options->opaque_liquids, &graph, err);
    if (status != BSP_OK)
        return status;
    level->pvs = tool_vis_graph(level->scene.arena, &graph, output, options);
    bsp_vis_note(scratch, level, options->solver.fast, options->opaque_liquids);
    return BSP_OK;
}

void tool_vis_forget(bsp_arena *scratch, const char *output)
{
    unlink(state_path(scratch, output));
}
