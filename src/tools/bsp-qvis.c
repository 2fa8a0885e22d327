/* bsp-qvis: the command line of Quake's vis. */
#include "common/level/pvs.h"
#include "targets/quake/visibility.h"
#include "tools/quake/front.h"
#include "tools/quake/revis.h"

/* MUTE has the ambient sounds added to it. */
enum { FAST = TOOL_FIRST_CODE, NO_STATE, MUTE };

typedef struct settings {
    tool_vis_options vis;
    unsigned muted;
    bool no_state;
} settings;

static const tool_flags flags[] = {
    {"fast", FAST, false},
    {"nostate", NO_STATE, false},
    {"noambient", MUTE + BSP_QUAKE_AMBIENTS, false},
    {"noambientwater", MUTE + BSP_QUAKE_AMBIENT_WATER, false},
    {"noambientsky", MUTE + BSP_QUAKE_AMBIENT_SKY, false},
    {"noambientslime", MUTE + BSP_QUAKE_AMBIENT_SLIME, false},
    {"noambientlava", MUTE + BSP_QUAKE_AMBIENT_LAVA, false},
    {"autoclean", TOOL_FLAG_MET, false},
    {"level visdist targetchecks", TOOL_FLAG_IGNORED, true},
    {"phsonly", TOOL_FLAG_REFUSED, false},
    {0},
};

static bsp_status take_flag(tool_front *front, int code, bool on, const char *argument,
                            bsp_error *err)
{
    (void)argument;
    (void)err;
    settings *const self = front->settings;
    if (code == FAST)
        self->vis.solver.fast = on;
    else if (code == NO_STATE)
        self->no_state = on;
    else if (on)
        self->muted |= (unsigned)(code - MUTE);
    return BSP_OK;
}

static bsp_status work(tool_front *front, bsp_error *err)
{
    settings *const self = front->settings;
    front->first_file = front->bsp;
    self->vis.solver.workers = front->workers;
    self->vis.quiet = front->quiet;
    if (self->no_state) {
        self->vis.save_interval = HUGE_VAL;
        tool_vis_forget(front->arena, front->bsp);
    }
    tool_revised done;
    const bsp_status status =
        tool_revis(front->arena, front->bsp, front->bsp, &self->vis, self->muted, &done, err);
    if (status != BSP_OK)
        return status;
    tool_vis_forget(front->arena, front->bsp);
    tool_front_say(front, "%s: %u clusters, %u portals; a cluster sees %.1f on average", front->bsp,
                   done.clusters, done.portals,
                   (double)bsp_pvs_count_pairs(&done.rows, done.clusters) /
                       BSP_MAX(done.clusters, 1));
    return BSP_OK;
}

static const tool_front_spec spec = {
    .name = "bsp-qvis",
    .help = "Usage: bsp-qvis [FLAG]... FILE[.bsp]\n"
            "Give a .bsp its visibility from the .prt beside it, with the command line of vis.\n\n"
            "  -fast                   settle for a looser set\n"
            "  -noambient              no ambient sounds; or none of one kind: -noambientsky,\n"
            "                          -noambientwater, -noambientslime, -noambientlava\n"
            "  -nostate                neither resume a run nor save its state\n"
            "  -threads N              use N threads (default: all cores)\n"
            "  -quiet, -nolog          print only warnings; write no log\n\n"
            "Example:\n  bsp-qvis -noambientsky e1m1.bsp\n",
    .log_suffix = "-vis.log",
    .most_files = 1,
    .flags = flags,
    .take_flag = take_flag,
    .work = work,
};

int main(int argc, char **argv)
{
    (void)argc;
    return tool_front_main(&spec, &(settings){.vis = tool_vis_defaults()}, argv);
}
