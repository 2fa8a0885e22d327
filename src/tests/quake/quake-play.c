/* quake-play: tries a .bsp as an engine would, against the level that it was exported from. */
#include <stdio.h>

#include "common/base/file.h"
#include "common/level/storage.h"
#include "tests/quake/trial.h"
#include "tools/cli/tool.h"

void trial_fault(trial *self, const char *what, bsp_vec3 where)
{
    enum { MOST_SHOWN = 10 };
    if (self->faults++ < MOST_SHOWN)
        printf("%s (%.4f %.4f %.4f)\n", what, where.x, where.y, where.z);
}

static void declare(tool_options *options, void *samples)
{
    tool_add(options, "samples=N", tool_whole_number(samples, 1, INT32_MAX),
             "random points for each hull (default 5000)");
}

static const tool_spec spec = {
    .name = "quake-play",
    .usage = "FILE.bsp...",
    .help = "Check the faces, hulls and PVS of each .bsp against the .bspz beside it.",
    .example = "  quake-play --samples=100000 e1m1.bsp\n",
    .many_inputs = true,
    .declare = declare,
};

static bsp_status play(void *samples, bsp_arena *arena, const char *input, bsp_error *err)
{
    bsp_level level;
    trial self = {arena, &level, {.arena = arena}, .samples = *(const uint32_t *)samples};
    bsp_status status = bsp_quake_load(arena, input, &self.game.file, err);
    if (status == BSP_OK)
        status =
            bsp_level_load(arena, bsp_path_with_extension(arena, input, ".bspz"), 1, &level, err);
    if (status != BSP_OK)
        return status;
    trial_check_faces(&self);
    trial_check_hulls(&self);
    trial_check_sight(&self);
    return self.faults == 0 ? BSP_OK
                            : bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "%u faults", self.faults);
}

int main(int argc, char **argv)
{
    enum { USUAL_SAMPLES = 5000 };
    uint32_t samples = USUAL_SAMPLES;
    const tool_call call = tool_start(&spec, &samples, argc, argv);
    return tool_finish(tool_run_each(&call, play, &samples));
}
