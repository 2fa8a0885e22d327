/* bsp-light: the command line of Quake's light. */
#include "pipeline/light.h"
#include "tools/light/flags.h"

static bsp_status work(tool_front *front, bsp_error *err)
{
    bsp_light_options options = *(const bsp_light_options *)front->settings;
    options.workers = front->workers;
    tool_progress bar;
    tool_show_light_progress(&options, &bar, front->quiet);
    bsp_light_result done;
    const bsp_status status =
        bsp_relight_file(&front->transaction, &front->bsp, &options, &front->warnings, &done, err);
    if (status != BSP_OK)
        return status;
    if (options.only_entities)
        tool_front_say(front, "%s: %u switchable styles", front->bsp.path, done.switchable_styles);
    else
        tool_front_say(front,
                       "%s: %u lamps, %u suns, %u switchable styles; %zu luxels on %u faces%s",
                       front->bsp.path, done.lamps, done.suns, done.switchable_styles, done.luxels,
                       done.lit_faces, done.lit.data ? ", with a .lit" : "");
    return BSP_OK;
}

static const tool_front_spec spec = {
    .name = "bsp-light",
    .usage = "FILE[.bsp]",
    .help = "Give a Quake .bsp its lightmaps, with the command line of light.",
    .example = "  bsp-light -extra4 -bounce -dirt e1m1.bsp\n",
    .log_suffix = "-light.log",
    .declare = tool_declare_light_flags,
    .work = work,
};

int main(int argc, char **argv)
{
    (void)argc;
    bsp_light_options options = bsp_light_defaults();
    return tool_front_main(&spec, &options, argv);
}
