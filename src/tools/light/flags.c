#include "tools/light/flags.h"

#include <string.h>

#include "common/base/text.h"
#include "light/keys.h"

static bool is_number(const char *text)
{
    double number = 0;
    const char *const end = text ? bsp_text_number(text, &number) : NULL;
    return end && !*end;
}

/* Three numbers may come as three arguments. */
static const char *whole_vector(tool_front *front, const char *text)
{
    for (int i = 0; i < 2 && is_number(*front->arguments); i++)
        text = bsp_alloc_printf(front->arena, "%s %s", text, *front->arguments++);
    return text;
}

static bsp_status take_world_key(const tool_value *value, const tool_argument *argument,
                                 bsp_error *err)
{
    tool_front *const front = value->target;
    bsp_light_options *const options = front->settings;
    const char *name = argument->option + strspn(argument->option, "-");
    const light_key *key = light_find_key(&light_world_table, name);
    const char *text = argument->text ? argument->text : "1";
    if (!key) {
        key = light_find_key(&light_world_table, name + strlen("no"));
        text = "0";
    }
    if (key->kind == LIGHT_KEY_VECTOR || key->kind == LIGHT_KEY_COLOUR ||
        key->kind == LIGHT_KEY_UNSUPPORTED)
        text = whole_vector(front, text);
    if (key->kind != LIGHT_KEY_UNSUPPORTED && !light_set_key(key, text, &(light_world_keys){0}))
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE, "%s takes %s, not '%s'", argument->option,
                        key->kind < LIGHT_KEY_VECTOR ? "a number" : "three numbers", text);
    bsp_quake_set_value(argument->arena, &options->overrides, key->name, text);
    return BSP_OK;
}

static void declare_world_keys(tool_front *front, tool_options *flags)
{
    const tool_value value = tool_custom(take_world_key, front);
    tool_add(flags, "bounce[=N]", value, "let light bounce once, or N times");
    tool_add(
        flags, "dirt[=N]", value,
        "darken corners. Like these two, any key of\nworldspawn is a flag, which overrides it");
    for (size_t i = 0; i < light_world_table.count; i++) {
        const light_key *const key = &light_world_table.keys[i];
        const char *const names[] = {key->name, key->aliases[0], key->aliases[1]};
        const bool is_switch = key->kind == LIGHT_KEY_SWITCH;
        for (size_t j = 0; j < BSP_COUNT_OF(names) && names[j]; j++) {
            tool_add(flags, bsp_alloc_printf(flags->arena, is_switch ? "%s[=N]" : "%s=X", names[j]),
                     value, NULL);
            if (is_switch)
                tool_add(flags, bsp_alloc_printf(flags->arena, "no%s", names[j]), value, NULL);
        }
    }
}

static bsp_status take_blur(const tool_value *value, const tool_argument *argument, bsp_error *err)
{
    uint32_t *const blur = value->target;
    *blur = BSP_LIGHT_AUTOMATIC_BLUR;
    return argument->text && strcmp(argument->text, "-1") != 0
               ? tool_parse(tool_whole_number(blur, 0, 16), argument, err)
               : BSP_OK;
}

static bsp_status take_grid_spacing(const tool_value *value, const tool_argument *argument,
                                    bsp_error *err)
{
    tool_front *const front = value->target;
    double *const spacing = ((bsp_light_options *)front->settings)->grid_spacing.v;
    bool is_sound = light_read_numbers(whole_vector(front, argument->text), spacing, 3) == 3;
    for (int axis = 0; axis < 3; axis++)
        is_sound &= spacing[axis] >= 1 && spacing[axis] <= 1e6;
    return is_sound ? BSP_OK
                    : bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                               "%s takes three numbers of 1 or more", argument->option);
}

/* These values may be in capitals. */
static bsp_status take_quality(const tool_value *value, const tool_argument *argument,
                               bsp_error *err)
{
    static const char *const names[] = {"low", "medium", "high"};
    tool_argument spelt = *argument;
    for (size_t i = 0; i < BSP_COUNT_OF(names); i++)
        spelt.text = bsp_text_equal(spelt.text, names[i]) ? names[i] : spelt.text;
    return tool_parse(TOOL_CHOICE(value->target, names), &spelt, err);
}

static bsp_status take_culling(const tool_value *value, const tool_argument *argument,
                               bsp_error *err)
{
    static const char *const names[] = {"auto", "vis", "rays", "none"};
    uint32_t choice = 0;
    const bsp_status status = tool_parse(TOOL_CHOICE(&choice, names), argument, err);
    *(bool *)value->target = choice >= 2;
    return status;
}

static bsp_status take_grid_format(const tool_value *value, const tool_argument *argument,
                                   bsp_error *err)
{
    return bsp_text_equal(argument->text, "octree")
               ? BSP_OK
               : tool_parse(tool_flag_ignored(value->target), argument, err);
}

static bsp_status ignore_point(const tool_value *value, const tool_argument *argument,
                               bsp_error *err)
{
    whole_vector(value->target, argument->text);
    return tool_parse(tool_flag_ignored(value->target), argument, err);
}

static void declare_outputs(tool_front *front, tool_options *flags)
{
    enum { BSPX = BSP_LIGHT_BSPX_LIT | BSP_LIGHT_BSPX_LUX };
    bsp_light_options *const self = front->settings;
    tool_add(flags, "lit", tool_bits(&self->outputs, BSP_LIGHT_LIT),
             "write a .lit even if all light is white");
    tool_add(flags, "lux", tool_bits(&self->outputs, BSP_LIGHT_LUX),
             "write a .lux, with the light's directions");
    tool_add(flags, "bspx", tool_bits(&self->outputs, BSPX), "put both in the .bsp");
    tool_add(flags, "bspxlit", tool_bits(&self->outputs, BSP_LIGHT_BSPX_LIT), "only the colours");
    tool_add(flags, "bspxlux", tool_bits(&self->outputs, BSP_LIGHT_BSPX_LUX),
             "only the directions");
    tool_add(flags, "novanilla", tool_bits(&self->outputs, BSP_LIGHT_NO_VANILLA),
             "leave out what only engines without BSPX need");
    tool_add(flags, "bspxonly", tool_bits(&self->outputs, BSPX | BSP_LIGHT_NO_VANILLA),
             "-bspx and -novanilla");
    tool_add(flags, "world_units_per_luxel=N", tool_number(&self->units_per_luxel, 0.25, 1024),
             "luxels of this size, whatever the texture's scale");
    tool_add(flags, "lightgrid", tool_switch(&self->makes_grid), "add a light grid, for models");
    tool_add(flags, "lightgrid_dist=X Y Z", tool_custom(take_grid_spacing, front),
             "its spacing (default 32 32 32)");
    tool_add(flags, "lightgrid_format=KIND", tool_custom(take_grid_format, front), NULL);
    tool_add(flags, "onlyents", tool_switch(&self->only_entities),
             "only give the switchable lights their styles");
    tool_add(flags, "litonly", tool_switch(&self->only_lit),
             "only write a .lit for the lightmaps that are there");
}

void tool_declare_light_flags(tool_front *front, tool_options *flags)
{
    bsp_light_options *const self = front->settings;
    tool_add(flags, "extra", tool_constant(&self->supersampling, 2), "take 2 x 2 samples a luxel");
    tool_add(flags, "extra4", tool_constant(&self->supersampling, 4), "take 4 x 4");
    tool_add(flags, "soft[=N]", tool_custom(take_blur, &self->blur), "blur, by N samples");
    declare_world_keys(front, flags);
    tool_add(flags, "sunsamples=N", tool_whole_number(&self->sun_samples, 8, 2048),
             "suns in a penumbra or a dome (default 64)");
    tool_add(flags, "emissivequality=Q", tool_custom(take_quality, &self->emitter_quality),
             "points on a glowing face: low, medium or high");
    tool_add(flags, "surflight_subdivide=N", tool_number(&self->surface_light_spacing, 1, 8192),
             "the spacing of surface lights (default 128)");
    tool_add(flags, "gate=X", tool_number(&self->gate, 0, 1e4),
             "drop light that is no brighter (default 0.001)");
    tool_add(flags, "nolights", tool_switch(&self->ignores_lamps), "ignore the light entities");
    tool_add(flags, "novisapprox", tool_switch(&self->ignores_pvs), "make no use of the PVS");
    tool_add(flags, "visapprox=KIND", tool_custom(take_culling, &self->ignores_pvs), NULL);
    declare_outputs(front, flags);
    tool_add(flags, "dirtdebug debugdirt", tool_constant(&self->view, BSP_VIEW_DIRT),
             "store the dirt in place of the light");
    tool_add(flags, "phongdebug", tool_constant(&self->view, BSP_VIEW_NORMALS), "the normals");
    tool_add(flags, "bouncedebug", tool_constant(&self->view, BSP_VIEW_BOUNCE),
             "the bounced light");
    tool_add(flags, "portable", tool_switch(&self->portable),
             "do without AVX2, for the same bytes");

    tool_add(flags,
             "lit2 hdr bspxhdr wrnormals arghradcompat nolighting exportobj surflight_dump "
             "highlightseams bouncelightsdebug phongdebug_obj debugoccluded debugneighbours "
             "debugmottle debug_lightgrid_octree",
             tool_flag_ignored(front), NULL);
    tool_add(flags, "facestyles lmshift radlights=X", tool_flag_ignored(front), NULL);
    tool_add(flags, "debugface debugvert=X", tool_custom(ignore_point, front), NULL);
}

bsp_status tool_take_light_flags(const tool_value *value, const tool_argument *argument,
                                 bsp_error *err)
{
    static const tool_front_spec spec = {.name = "bsp-light", .declare = tool_declare_light_flags};
    bsp_light_options *const options = BSP_NEW(argument->arena, bsp_light_options, 1);
    *options = bsp_light_defaults();
    *(const bsp_light_options **)value->target = options;
    const bsp_status status = tool_front_read_flags(&spec, options, argument, err);
    if (status == BSP_OK && options->only_lit)
        return bsp_fail(err, BSP_BAD_CALL, BSP_NOWHERE,
                        "-litonly is for a .bsp that is already lit");
    return status;
}

static void show_progress(void *bar, double share)
{
    tool_progress_show(bar, share);
    if (share >= 1)
        tool_progress_clear(bar);
}

void tool_show_light_progress(bsp_light_options *options, tool_progress *bar, bool quiet)
{
    *bar = tool_progress_start("light", 0, quiet);
    options->progress = show_progress;
    options->progress_context = bar;
}
