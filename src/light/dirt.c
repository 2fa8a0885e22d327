#include "light/dirt.h"

#include "common/geometry/angle.h"

void light_prepare_dirt(light_job *job)
{
    enum { RINGS = 3, SPOKES = LIGHT_DIRT_RAYS / RINGS };
    const light_world_keys *const keys = &job->world;
    job->has_dirt = keys->dirt > 0 || keys->minlight_dirt > 0 || keys->sunlight_dirt > 0 ||
                    keys->sunlight2_dirt > 0 || job->options->view == BSP_VIEW_DIRT;
    for (uint32_t i = 0; i < job->lamps.count; i++)
        job->has_dirt |= job->lamps.items[i].takes_dirt;
    for (uint32_t i = 0; i < job->suns.count; i++)
        job->has_dirt |= job->suns.items[i].takes_dirt;
    if (keys->dirt <= 0 && bsp_quake_value(&job->options->overrides, "dirt"))
        job->has_dirt = false;

    for (uint32_t i = 0; i < LIGHT_DIRT_RAYS; i++) {
        const uint32_t spoke = i / RINGS;
        const bsp_turn around = bsp_turn_of(360.0 * spoke / SPOKES);
        const bsp_turn tilt = bsp_turn_of(keys->dirtangle * (i % RINGS + 0.5) / RINGS);
        light_set_lane(&job->dirt_rays[i / LANES], i % LANES,
                       light_quad(bsp_vec3_of(tilt.sine * around.cosine, tilt.sine * around.sine,
                                              tilt.cosine)));
    }
}
