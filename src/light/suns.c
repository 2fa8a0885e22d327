#include "light/suns.h"

#include "common/geometry/angle.h"
#include "light/dirt.h"

static bsp_vec3 direction_of(bsp_turn yaw, bsp_turn pitch)
{
    return bsp_vec3_of(yaw.cosine * pitch.cosine, yaw.sine * pitch.cosine, pitch.sine);
}

bsp_vec3 light_mangle_direction(bsp_vec3 mangle)
{
    return direction_of(bsp_turn_of(mangle.x), bsp_turn_of(mangle.y));
}

static bsp_turn turned(bsp_turn turn, double degrees)
{
    const bsp_turn by = bsp_turn_of(degrees);
    return (bsp_turn){turn.cosine * by.cosine - turn.sine * by.sine,
                      turn.sine * by.cosine + turn.cosine * by.sine};
}

static light_sun sun_of(const light_job *job, double brightness, bsp_vec3 colour, double dirt)
{
    return (light_sun){.colour = light_quad(colour) / UINT8_MAX,
                       .brightness = (float)brightness,
                       .anglescale = (float)job->world.anglescale,
                       .takes_dirt = light_takes_dirt(job, dirt)};
}

static void add_direction(light_job *job, light_sun sun, bsp_vec3 aim, uint32_t count)
{
    sun.toward = light_quad(bsp_vec3_negate(aim));
    sun.brightness /= (float)count;
    sun.is_diffuse = count > 1;
    if (sun.brightness != 0)
        BSP_PUSH(job->arena, job->suns, sun);
}

/* A penumbra turns both the yaw and the pitch by up to its angle. */
static void add_sun(light_job *job, light_sun sun, bsp_vec3 aim, double penumbra)
{
    aim = bsp_vec3_unit(aim);
    const double level = sqrt(aim.x * aim.x + aim.y * aim.y);
    const bsp_turn yaw = level > 0 ? (bsp_turn){aim.x / level, aim.y / level} : (bsp_turn){1, 0};
    const bsp_turn pitch = {level, aim.z};
    const uint32_t count = penumbra != 0 ? job->options->sun_samples : 1;
    for (uint32_t i = 0; i < count; i++) {
        const bsp_vec3 offset = bsp_vec3_scale(light_spread_point(i, 2), penumbra);
        add_direction(job, sun, direction_of(turned(yaw, offset.x), turned(pitch, offset.y)),
                      count);
    }
}

/* Rings of suns, each turned a little from the last, and one at the pole. `rise` is -1 for the dome
 * that shines down, and 1 for the one that shines up. */
static void add_dome(light_job *job, light_sun sun, double rise)
{
    if (sun.brightness <= 0)
        return;
    const uint32_t quarter = (job->options->sun_samples - 1) / 4;
    const uint32_t rings = (uint32_t)fmax(floor(sqrt(quarter) + 0.5), 1);
    const uint32_t spokes = 4 * rings;
    const uint32_t count = rings * spokes + 1;
    for (uint32_t spoke = 0; spoke < spokes; spoke++) {
        for (uint32_t ring = 0; ring < rings; ring++) {
            const double yaw = 360 * (spoke + (double)ring / rings) / spokes;
            const double pitch = rise * 90 * (ring + 0.5) / (rings + 1);
            add_direction(job, sun, light_mangle_direction(bsp_vec3_of(yaw, pitch, 0)), count);
        }
    }
    add_direction(job, sun, bsp_vec3_of(0, 0, rise), count);
}

void light_add_world_suns(light_job *job)
{
    const light_world_keys *const keys = &job->world;
    const bsp_vec3 down = bsp_vec3_of(0, -90, 0);
    add_sun(job, sun_of(job, keys->sunlight, keys->sunlight_color, keys->sunlight_dirt),
            light_mangle_direction(light_vector_or(keys->sunlight_mangle, down)),
            keys->sunlight_penumbra);
    add_sun(job, sun_of(job, keys->sun2, keys->sun2_color, keys->sunlight_dirt),
            light_mangle_direction(light_vector_or(keys->sun2_mangle, down)),
            keys->sunlight_penumbra);
    add_dome(job, sun_of(job, keys->sunlight2, keys->sunlight2_color, keys->sunlight2_dirt), -1);
    add_dome(job, sun_of(job, keys->sunlight3, keys->sunlight3_color, keys->sunlight2_dirt), 1);
}

void light_add_entity_sun(light_job *job, const light_lamp_keys *keys, bsp_vec3 aim)
{
    const bsp_vec3 white = bsp_vec3_of(UINT8_MAX, UINT8_MAX, UINT8_MAX);
    light_sun sun = sun_of(job, keys->light, light_vector_or(keys->color, white), keys->dirt);
    sun.anglescale = (float)keys->anglescale;
    sun.style = (uint32_t)keys->style;
    sun.texture = keys->suntexture;
    if (keys->sun > 0)
        add_sun(job, sun, aim, fmax(keys->deviance, 0));
    else
        add_dome(job, sun, keys->sunlight2 > 0 ? -1 : 1);
}
