#include "targets/quake/settings.h"

#include "common/scene/settings.h"

static void take_numbers(const bsp_settings *keys, bsp_quake_options *quake)
{
    double number = 0;
    if (quake->most_texels == 0 && bsp_setting_number(keys, "subdivide", &number))
        quake->most_texels = bsp_quake_most_texels(number);
    if (quake->most_texels == 0 && bsp_setting_is_on(keys, "nosubdivide"))
        quake->most_texels = bsp_quake_most_texels(0);
    if (quake->most_corners == 0 && bsp_setting_number(keys, "maxedges", &number) && number > 0)
        quake->most_corners = (uint32_t)fmax(3, fmin(number, INT32_MAX));
}

bsp_export_options bsp_quake_options_for(const bsp_scene *scene, const bsp_export_options *options)
{
    bsp_export_options result = *options;
    bsp_quake_options *const quake = &result.quake;
    const bsp_settings keys = {scene, quake->given_flags, &options->warnings};
    take_numbers(&keys, quake);
    quake->use_2psb |= !quake->bsp2 && bsp_setting_is_on(&keys, "2psb");
    quake->bsp2 |= bsp_setting_is_on(&keys, "bsp2");
    quake->no_upgrade |= bsp_setting_is_off(&keys, "allowupgrade");
    const bool only_brushes =
        bsp_setting_is_on(&keys, "wrbrushesonly") || bsp_setting_is_on(&keys, "bspxonly");
    quake->no_hulls |= only_brushes || bsp_setting_is_on(&keys, "noclip");
    quake->brush_list |=
        only_brushes || bsp_setting_is_on(&keys, "wrbrushes") || bsp_setting_is_on(&keys, "bspx");
    quake->no_pixels |= bsp_setting_is_on(&keys, "notex");
    quake->missing_as_zero_size |= bsp_setting_is_on(&keys, "missing_textures_as_zero_size");
    quake->no_edge_reuse |= bsp_setting_is_on(&keys, "noedgereuse");
    quake->lit_sky |=
        bsp_setting_is_on(&keys, "splitsky") || bsp_setting_is_on(&keys, "splitspecial");
    quake->opaque_liquids |= bsp_setting_is_off(&keys, "transwater");
    quake->force_prt1 |= bsp_setting_is_on(&keys, "forceprt1");
    return result;
}

static bool is_ignored_key(const char *name, bool on_worldspawn)
{
    static const char lacking_flags[] = BSP_QBSP_IGNORED_SWITCHES
        " " BSP_QBSP_IGNORED_VALUES " " BSP_QBSP_REFUSED_SWITCHES " " BSP_QBSP_REFUSED_VALUES;
    /* These name files and folders of one machine. */
    static const char only_as_flags[] = "add path wadpath xwadpath";
    if (bsp_names_include("lmscale super_detail", name))
        return true;
    /* "_chop" is also a key for brushes, with another meaning. */
    return on_worldspawn && !bsp_names_include("chop", name) &&
           (bsp_names_include(lacking_flags, name) || bsp_names_include(only_as_flags, name));
}

void bsp_quake_warn_of_ignored_keys(const bsp_scene *scene, const bsp_warnings *warnings)
{
    for (uint32_t i = 0; i < scene->entities.count; i++) {
        const bsp_range pairs = scene->entities.items[i].pairs;
        for (uint32_t j = pairs.first; j < bsp_range_end(pairs); j++) {
            const char *const key = bsp_scene_string(scene, scene->pairs.items[j].key);
            if (key[0] == '_' && is_ignored_key(key + 1, i == 0))
                bsp_warn(warnings, bsp_scene_entity_place(scene, i),
                         "entity %u: ignoring the compiler setting \"%s\"", i, key);
        }
    }
}
