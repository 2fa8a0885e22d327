#include "light/keys.h"

#include <string.h>

#include "common/base/text.h"

/* No brightness or distance may be larger, so that products of them fit a float. */
#define BIG 1e7
#define NO_DEFAULT ((double)NAN)

#define KEY(field, key_kind, ...)                                                                  \
    .name = #field, .kind = LIGHT_KEY_##key_kind, .offset = offsetof(KEYS, field), __VA_ARGS__
#define NUMBER(field, value, low, high)                                                            \
    KEY(field, NUMBER, .initial = (value), .least = (low), .most = (high))
#define SWITCH(field, value) KEY(field, SWITCH, .initial = (value), .least = -1, .most = 100)
#define CHANNELS(field, value) NUMBER(field, value, INT32_MIN, UINT32_MAX)
#define VECTOR(field) KEY(field, VECTOR, .initial = NO_DEFAULT, .least = -BIG, .most = BIG)
#define COLOUR(field, value) KEY(field, COLOUR, .initial = (value), .least = -BIG, .most = BIG)
#define TEXT(field) KEY(field, TEXT, .initial = 0)
#define UNSUPPORTED(key, value) .name = (key), .kind = LIGHT_KEY_UNSUPPORTED, .initial = (value)

#define KEYS light_world_keys
static const light_key world_keys[] = {
    {NUMBER(dist, 1, 0, 100)},
    {NUMBER(range, 0.5, 0, 100)},
    {NUMBER(anglescale, 0.5, 0, 1), .aliases = {"anglesense"}},
    {NUMBER(gamma, 1, 0.01, 100)},
    {NUMBER(maxlight, 0, 0, BIG)},
    {SWITCH(spotlightautofalloff, 0)},
    {NUMBER(minlight, 0, -BIG, BIG), .aliases = {"light"}},
    {SWITCH(minlight_mottle, 0), .aliases = {"minlightmottle"}},
    {SWITCH(minlight_dirt, NO_DEFAULT)},
    {SWITCH(addmin, 0)},
    {COLOUR(minlight_color, 255), .aliases = {"mincolor"}},
    {NUMBER(compilerstyle_start, 32, 1, 254)},
    {NUMBER(compilerstyle_max, 64, 1, 255)},
    {SWITCH(dirt, 0), .aliases = {"dirty"}},
    {SWITCH(dirtmode, 0)},
    {NUMBER(dirtdepth, 128, 1, BIG)},
    {NUMBER(dirtscale, 1, 0, 100)},
    {NUMBER(dirtgain, 1, 0, 100)},
    {NUMBER(dirtangle, 88, 1, 90)},
    {SWITCH(phong, 1)},
    {NUMBER(phong_angle, 0, 0, 180)},
    {SWITCH(bounce, 0)},
    {SWITCH(bouncestyled, 0)},
    {NUMBER(bouncescale, 1, 0, 100)},
    {NUMBER(bouncecolorscale, 0, 0, 1)},
    {NUMBER(bouncelightsubdivision, 64, 4, 8192)},
    {NUMBER(surflightscale, 1, 0, 1e4)},
    {NUMBER(surflightskyscale, 1, 0, 1e4)},
    {NUMBER(surflightskydist, 0, 0, BIG)},
    {NUMBER(surflightsubdivision, 16, 4, 8192), .aliases = {"choplight"}},
    {NUMBER(surflight_minlight_scale, 1, 0, 510)},
    {NUMBER(surflight_atten, 1, 0, 1e4)},
    {SWITCH(surflight_radiosity, 0)},
    {COLOUR(sky_surface, NO_DEFAULT), .aliases = {"sun_surface"}},
    {NUMBER(sunlight, 0, -BIG, BIG), .aliases = {"sun_light"}},
    {NUMBER(sunlight_penumbra, 0, 0, 180)},
    {SWITCH(sunlight_dirt, 0)},
    {COLOUR(sunlight_color, 255), .aliases = {"sun_color"}},
    {VECTOR(sunlight_mangle), .aliases = {"sun_mangle", "sun_angle"}},
    {NUMBER(sun2, 0, -BIG, BIG)},
    {COLOUR(sun2_color, 255)},
    {VECTOR(sun2_mangle)},
    {NUMBER(sunlight2, 0, -BIG, BIG)},
    {NUMBER(sunlight3, 0, -BIG, BIG)},
    {SWITCH(sunlight2_dirt, 0)},
    {COLOUR(sunlight2_color, 255), .aliases = {"sunlight_color2"}},
    {COLOUR(sunlight3_color, 255), .aliases = {"sunlight_color3"}},
    {UNSUPPORTED("lightmap_scale", 16), .aliases = {"lmscale"}},
};
#undef KEYS

#define KEYS light_lamp_keys
static const light_key lamp_keys[] = {
    {VECTOR(origin)},
    {COLOUR(color, NO_DEFAULT)},
    {VECTOR(mangle)},
    {VECTOR(angles)},
    {VECTOR(project_mangle)},
    {NUMBER(light, 300, -BIG, BIG)},
    {NUMBER(wait, 1, -BIG, 1e4)},
    {NUMBER(delay, 0, -BIG, BIG)},
    {NUMBER(falloff, 0, 0, BIG)},
    {NUMBER(style, 0, 0, 254)},
    {NUMBER(anglescale, -1, -BIG, BIG), .aliases = {"anglesense"}},
    {SWITCH(bleed, 0)},
    {NUMBER(bouncescale, 1, 0, 100)},
    {NUMBER(angle, 0, -BIG, BIG)},
    {NUMBER(cone, NO_DEFAULT, -BIG, BIG)},
    {NUMBER(softangle, 0, -BIG, BIG)},
    {NUMBER(deviance, 0, -BIG, BIG)},
    {NUMBER(samples, 16, 0, 1024)},
    {SWITCH(nostaticlight, 0)},
    {SWITCH(nonudge, 0)},
    {SWITCH(dirt, 0)},
    {NUMBER(dirtscale, 0, 0, 100)},
    {NUMBER(dirtgain, 0, 0, 100)},
    {NUMBER(dirt_off_radius, NO_DEFAULT, 0, BIG)},
    {NUMBER(dirt_on_radius, NO_DEFAULT, 0, BIG)},
    {SWITCH(sun, 0)},
    {NUMBER(sunlight2, 0, -BIG, BIG)},
    {NUMBER(sunlight3, 0, -BIG, BIG)},
    {NUMBER(project_fov, 90, 1, 179)},
    {CHANNELS(light_channel_mask, 1)},
    {CHANNELS(shadow_channel_mask, NO_DEFAULT)},
    {NUMBER(surface_offset, 0, -BIG, BIG)},
    {SWITCH(surface_spotlight, NO_DEFAULT)},
    {SWITCH(surface_radiosity, NO_DEFAULT)},
    {SWITCH(surface_is_sky, 0)},
    {NUMBER(surflight_group, 0, INT32_MIN, INT32_MAX)},
    {NUMBER(surflight_minlight_scale, NO_DEFAULT, 0, 510)},
    {NUMBER(surflight_atten, NO_DEFAULT, 0, 1e4)},
    {TEXT(surface)},
    {TEXT(project_texture)},
    {TEXT(suntexture)},
    {TEXT(switchableshadow_target)},
};
#undef KEYS

#define KEYS light_brush_keys
static const light_key brush_keys[] = {
    {VECTOR(origin)},
    {COLOUR(minlight_color, NO_DEFAULT), .aliases = {"mincolor"}},
    {COLOUR(surflight_color, NO_DEFAULT)},
    {NUMBER(minlight, NO_DEFAULT, -BIG, BIG)},
    {SWITCH(minlight_mottle, NO_DEFAULT), .aliases = {"minlightmottle"}},
    {NUMBER(maxlight, NO_DEFAULT, 0, BIG)},
    {NUMBER(lightcolorscale, NO_DEFAULT, 0, 100)},
    {SWITCH(lightignore, 0), .aliases = {"light_ignore"}},
    {SWITCH(autominlight, NO_DEFAULT)},
    {SWITCH(shadow, 0)},
    {SWITCH(shadowself, 0), .aliases = {"selfshadow"}},
    {SWITCH(shadowworldonly, 0)},
    {SWITCH(switchableshadow, 0)},
    {NUMBER(switchshadstyle, 0, 0, 254)},
    {SWITCH(dirt, NO_DEFAULT)},
    {NUMBER(alpha, 1, -BIG, BIG)},
    {NUMBER(light_alpha, NO_DEFAULT, 0, 1)},
    {SWITCH(light_twosided, NO_DEFAULT)},
    {CHANNELS(object_channel_mask, NO_DEFAULT)},
    {NUMBER(world_units_per_luxel, NO_DEFAULT, 0, 1024)},
    {SWITCH(phong, 0)},
    {NUMBER(phong_angle, 0, 0, 360)},
    {NUMBER(phong_angle_concave, 0, 0, 360)},
    {NUMBER(phong_group, 0, INT32_MIN, INT32_MAX)},
    {NUMBER(surflight_group, 0, INT32_MIN, INT32_MAX)},
    {NUMBER(surflight_style, NO_DEFAULT, 0, 254)},
    {SWITCH(surflight_rescale, NO_DEFAULT)},
    {NUMBER(surflight_atten, NO_DEFAULT, 0, 1e4)},
    {NUMBER(surflight_minlight_scale, 1, 0, 510)},
    {SWITCH(no_bounce, 0)},
    {SWITCH(no_dirt, 0)},
    {SWITCH(no_minlight, 0)},
    {SWITCH(no_shadow, 0)},
    {TEXT(autominlight_target)},
    {TEXT(surflight_targetname)},
    {UNSUPPORTED("lightmap_scale", 16), .aliases = {"lmscale"}},
};

const light_key_table light_world_table = {world_keys, BSP_COUNT_OF(world_keys)};
const light_key_table light_lamp_table = {lamp_keys, BSP_COUNT_OF(lamp_keys)};
const light_key_table light_brush_table = {brush_keys, BSP_COUNT_OF(brush_keys)};

static bool is_called(const char *own, const char *name)
{
    return own && own[0] == (name[0] | ('a' - 'A')) && bsp_text_equal(own, name);
}

const light_key *light_find_key(const light_key_table *table, const char *name)
{
    name += strspn(name, "_");
    for (const light_key *key = table->keys; key < table->keys + table->count; key++)
        if (is_called(key->name, name) || is_called(key->aliases[0], name) ||
            is_called(key->aliases[1], name))
            return key;
    return NULL;
}

static void store(const light_key *key, void *values, bsp_vec3 numbers, const char *text)
{
    char *const field = (char *)values + key->offset;
    if (key->kind == LIGHT_KEY_TEXT)
        memcpy(field, &text, sizeof text);
    else if (key->kind == LIGHT_KEY_VECTOR || key->kind == LIGHT_KEY_COLOUR)
        memcpy(field, &numbers, sizeof numbers);
    else if (key->kind != LIGHT_KEY_UNSUPPORTED)
        memcpy(field, &numbers.x, sizeof numbers.x);
}

void light_reset_keys(const light_key_table *table, void *values)
{
    for (const light_key *key = table->keys; key < table->keys + table->count; key++)
        store(key, values, bsp_vec3_of(key->initial, key->initial, key->initial), NULL);
}

uint32_t light_read_numbers(const char *text, double *numbers, uint32_t most)
{
    uint32_t count = 0;
    while (count < most && (text = bsp_text_number(text + strspn(text, " \t"), &numbers[count]))) {
        count++;
        text += strcspn(text, " \t");
    }
    return count;
}

bsp_vec3 light_colour_of(const double parts[3])
{
    bool is_fraction = true;
    for (int i = 0; i < 3; i++)
        is_fraction &= parts[i] >= 0 && parts[i] <= 1;
    return bsp_vec3_scale(bsp_vec3_of(parts[0], parts[1], parts[2]), is_fraction ? UINT8_MAX : 1);
}

bool light_set_key(const light_key *key, const char *text, void *values)
{
    bsp_vec3 numbers = {0};
    const uint32_t count = light_read_numbers(text, numbers.v, 3);
    if (key->kind == LIGHT_KEY_UNSUPPORTED)
        return count > 0 && numbers.x == key->initial;
    if (key->kind != LIGHT_KEY_TEXT && count < (key->kind == LIGHT_KEY_COLOUR ? 3U : 1U))
        return false;
    for (int i = 0; i < 3; i++)
        numbers.v[i] = fmin(fmax(numbers.v[i], key->least), key->most);
    store(key, values, key->kind == LIGHT_KEY_COLOUR ? light_colour_of(numbers.v) : numbers,
          *text ? text : NULL);
    return true;
}
