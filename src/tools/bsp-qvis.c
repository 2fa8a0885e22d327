/* bsp-qvis: gives a .bsp its PVS, with the command line of Quake's vis. */
#include "targets/quake/visibility.h"
#include "tools/quake/front.h"
#include "tools/quake/revis.h"

typedef struct settings {
    bsp_pvs_options pvs;
    tool_vis_run run;
    uint32_t muted; /* bsp_quake_ambients */
} settings;

static void declare(tool_front *front, tool_options *flags)
{
    settings *const self = front->settings;
    tool_add(flags, "fast", tool_switch(&self->pvs.solver.fast), "settle for a looser set");
    tool_add(flags, "thorough", tool_switch(&self->pvs.solver.thorough),
             "take as long as a tight set needs");
    tool_add(flags, "noambient", tool_bits(&self->muted, BSP_QUAKE_AMBIENTS), "no ambient sounds");
    tool_add(flags, "noambientsky", tool_bits(&self->muted, BSP_QUAKE_AMBIENT_SKY),
             "none from sky");
    tool_add(flags, "noambientwater", tool_bits(&self->muted, BSP_QUAKE_AMBIENT_WATER),
             "none from water");
    tool_add(flags, "noambientslime", tool_bits(&self->muted, BSP_QUAKE_AMBIENT_SLIME),
             "none from slime");
    tool_add(flags, "noambientlava", tool_bits(&self->muted, BSP_QUAKE_AMBIENT_LAVA),
             "none from lava");
    tool_add(flags, "nostate", tool_inverse_switch(&self->run.resumes),
             "neither resume a run nor save its state");
    tool_add(flags, "autoclean", tool_flag_met(front), NULL);
    tool_add(flags, "level visdist targetchecks=X", tool_flag_ignored(front), NULL);
    tool_add(flags, "phsonly", tool_flag_refused(front), NULL);
}

static bsp_status work(tool_front *front, bsp_error *err)
{
    settings *const self = front->settings;
    self->run.output = front->bsp.path;
    self->run.quiet = front->quiet;
    self->pvs.solver.workers = front->workers;
    self->pvs.driver = tool_vis_driver(&self->run);
    tool_vis_result done;
    const bsp_status status = tool_revis(&front->transaction, front->input, &front->bsp, &self->pvs,
                                         self->muted, &done, err);
    if (status != BSP_OK)
        return status;
    tool_vis_remove_state(&front->transaction, front->bsp.path);
    tool_front_say(front, "%s: %s", front->bsp.path, tool_vis_summary(front->arena, &done));
    return BSP_OK;
}

static const tool_front_spec spec = {
    .name = "bsp-qvis",
    .usage = "FILE[.bsp]",
    .help = "Give a .bsp its visibility from the .prt beside it, with the command line of vis.",
    .example = "  bsp-qvis -noambientsky e1m1.bsp\n",
    .log_suffix = "-vis.log",
    .declare = declare,
    .work = work,
};

int main(int argc, char **argv)
{
    (void)argc;
    return tool_front_main(&spec, &(settings){.run = tool_vis_defaults(NULL)}, argv);
}
