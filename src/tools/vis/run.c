#include "tools/vis/run.h"

#include "common/level/pvs.h"
#include "tools/cli/commit.h"
#include "tools/cli/progress.h"
#include "tools/cli/tool.h"

tool_vis_run tool_vis_defaults(const char *output)
{
    return (tool_vis_run){.output = output, .save_interval = 30, .resumes = true};
}

/* A state has the container of a level. */
#define STATE_KIND BSP_FILE_BSPZ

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
    const bsp_status status = tool_commit_file(&(bsp_transaction){.arena = scratch},
                                               &(bsp_output){path, STATE_KIND, BSP_OUTPUT_SIDE},
                                               bsp_vis_save(scratch, vis), err);
    bsp_arena_free(scratch);
    return status;
}

bsp_buffer tool_vis_solve(const void *run, bsp_arena *arena, const bsp_portal_graph *graph,
                          const bsp_vis_options *options)
{
    const tool_vis_run *const self = run;
    bsp_arena *const work = bsp_arena_child(arena);
    const char *const path = state_path(work, self->output);
    bsp_vis *const vis = bsp_vis_start(work, graph, options);
    const bool resumes = self->resumes && !bsp_is_stream(work, self->output);
    if (resumes)
        resume(work, vis, path, self->quiet);

    tool_progress bar = tool_progress_start("vis", bsp_vis_progress(vis), self->quiet);
    double next_save = resumes ? bsp_os_clock() + self->save_interval : HUGE_VAL;
    while (bsp_vis_step(vis)) {
        tool_progress_show(&bar, bsp_vis_progress(vis));
        if (bsp_os_clock() < next_save)
            continue;
        /* A run that cannot save its state can still finish. */
        bsp_error err;
        const bool saved = save_state(work, vis, path, &err) == BSP_OK;
        next_save = saved ? bsp_os_clock() + self->save_interval : HUGE_VAL;
        if (!saved && !self->quiet) {
            tool_progress_clear(&bar);
            tool_report(path, "warning", &err);
        }
    }
    tool_progress_clear(&bar);
    if (bsp_vis_ran_over_budget(vis) && !self->quiet) {
        bsp_error note;
        bsp_fail(&note, BSP_OK, BSP_NOWHERE,
                 "so much is in sight that the PVS was left loose; make more of the level detail, "
                 "or run vis with --thorough");
        tool_report(self->output, "note", &note);
    }
    const bsp_buffer rows = bsp_vis_rows(arena, vis);
    bsp_arena_free(work);
    return rows;
}

const char *tool_vis_summary(bsp_arena *arena, const tool_vis_result *result)
{
    const uint64_t pairs = bsp_pvs_count_pairs(&result->rows, result->clusters);
    return bsp_alloc_printf(arena, "%u clusters, %u portals; a cluster sees %.1f on average",
                            result->clusters, result->portals,
                            (double)pairs / BSP_MAX(result->clusters, 1));
}

void tool_vis_remove_state(bsp_transaction *transaction, const char *output)
{
    bsp_transaction_remove(transaction, state_path(transaction->arena, output), STATE_KIND);
}
