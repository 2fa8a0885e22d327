/* The entity keys that steer lighting. Each is declared once, in a table that gives its names, its
 * default and its range. Leading underscores and letter case make no difference to a name. */
#ifndef BSP_LIGHT_KEYS_H
#define BSP_LIGHT_KEYS_H

#include "common/geometry/vec3.h"
#include "formats/bsp/entities.h"

/* In these three, a switch is on if it is positive, and a colour runs from 0 to 255. A key without
 * a default is NAN or NULL until it is given. */
typedef struct light_world_keys {
    double dist, range, anglescale, gamma, maxlight, spotlightautofalloff;
    double minlight, minlight_mottle, minlight_dirt, addmin;
    bsp_vec3 minlight_color;
    double compilerstyle_start, compilerstyle_max;
    double dirt, dirtmode, dirtdepth, dirtscale, dirtgain, dirtangle;
    double phong, phong_angle;
    double bounce, bouncestyled, bouncescale, bouncecolorscale, bouncelightsubdivision;
    double surflightscale, surflightskyscale, surflightskydist, surflightsubdivision;
    double surflight_minlight_scale, surflight_atten, surflight_radiosity;
    bsp_vec3 sky_surface;
    double sunlight, sunlight_penumbra, sunlight_dirt, sun2, sunlight2, sunlight3, sunlight2_dirt;
    bsp_vec3 sunlight_color, sunlight_mangle, sun2_color, sun2_mangle;
    bsp_vec3 sunlight2_color, sunlight3_color;
} light_world_keys;

typedef struct light_lamp_keys {
    bsp_vec3 origin, color, mangle, angles, project_mangle;
    double light, wait, delay, falloff, style, anglescale, bleed, bouncescale;
    double angle, cone, softangle, deviance, samples, nostaticlight, nonudge;
    double dirt, dirtscale, dirtgain, dirt_off_radius, dirt_on_radius;
    double sun, sunlight2, sunlight3, project_fov, light_channel_mask, shadow_channel_mask;
    double surface_offset, surface_spotlight, surface_radiosity, surface_is_sky;
    double surflight_group, surflight_minlight_scale, surflight_atten;
    const char *surface, *project_texture, *suntexture, *switchableshadow_target;
} light_lamp_keys;

/* Of a brush entity, or of a texinfo in a .texinfo.json. */
typedef struct light_brush_keys {
    bsp_vec3 origin, minlight_color, surflight_color;
    double minlight, minlight_mottle, maxlight, lightcolorscale, lightignore, autominlight;
    double shadow, shadowself, shadowworldonly, switchableshadow, switchshadstyle;
    double dirt, alpha, light_alpha, light_twosided, object_channel_mask, world_units_per_luxel;
    double phong, phong_angle, phong_angle_concave, phong_group;
    double surflight_group, surflight_style, surflight_rescale, surflight_atten;
    double surflight_minlight_scale;
    double no_bounce, no_dirt, no_minlight, no_shadow;
    const char *autominlight_target, *surflight_targetname;
} light_brush_keys;

typedef enum light_key_kind {
    LIGHT_KEY_NUMBER,
    LIGHT_KEY_SWITCH, /* A number, which a command line may leave out to mean 1. */
    LIGHT_KEY_VECTOR,
    LIGHT_KEY_COLOUR,
    LIGHT_KEY_TEXT,
    LIGHT_KEY_UNSUPPORTED /* Other tools have it. Any value but its default gets a warning. */
} light_key_kind;

typedef struct light_key {
    const char *name, *aliases[2];
    light_key_kind kind;
    size_t offset;
    double initial, least, most;
} light_key;

typedef struct light_key_table {
    const light_key *keys;
    size_t count;
} light_key_table;

extern const light_key_table light_world_table, light_lamp_table, light_brush_table;

/* NULL if the table has no such key. */
const light_key *light_find_key(const light_key_table *table, const char *name);

/* `values` is the struct that the table describes. */
void light_reset_keys(const light_key_table *table, void *values);

/* Returns false, and stores nothing, if the text is not of the key's kind. Borrows the text. */
bool light_set_key(const light_key *key, const char *text, void *values);

/* Reads up to `most` numbers with blanks between them, and counts them. */
uint32_t light_read_numbers(const char *text, double *numbers, uint32_t most);

/* Scales a colour that is given from 0 to 1. */
bsp_vec3 light_colour_of(const double parts[3]);

static inline double light_given_or(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

static inline bsp_vec3 light_vector_or(bsp_vec3 value, bsp_vec3 otherwise)
{
    return isnan(value.x) ? otherwise : value;
}

/* A set of channels, from a key that may be negative. */
static inline uint32_t light_channels_of(double mask)
{
    return (uint32_t)(int64_t)mask;
}

#endif
