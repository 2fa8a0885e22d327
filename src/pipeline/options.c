#include "pipeline/options.h"

#include <string.h>

#include "common/level/meta.h"

static const json_t *options_of(bsp_arena *arena, const bsp_level *level)
{
    return json_object_get(bsp_level_meta(arena, level), "options");
}

static uint32_t choice_of(const json_t *value, const char *const *names, uint32_t count,
                          uint32_t otherwise)
{
    for (uint32_t i = 0; json_is_string(value) && i < count; i++)
        if (strcmp(json_string_value(value), names[i]) == 0)
            return i;
    return otherwise;
}

bsp_build_options bsp_recorded_build(bsp_arena *arena, const bsp_level *level)
{
    const json_t *const recorded = options_of(arena, level);
    const json_t *const balance = json_object_get(recorded, "balance");
    bsp_build_options options = bsp_build_defaults();
    options.tree = level->tree;
    options.allow_leak = json_is_true(json_object_get(recorded, "allow_leak"));
    options.splitter = choice_of(json_object_get(recorded, "splitter"), bsp_splitter_rule_names,
                                 BSP_COUNT_OF(bsp_splitter_rule_names), options.splitter);
    if (json_is_number(balance))
        options.balance = fmin(fmax(json_number_value(balance), 0), 1);

    bsp_vec3 *const viewpoints = BSP_NEW(arena, bsp_vec3, level->seeds.count);
    for (uint32_t i = 0; i < level->seeds.count; i++) {
        const int32_t *const at = level->seeds.items[i].at.v;
        if (level->seeds.items[i].entity == BSP_NONE)
            viewpoints[options.viewpoint_count++] =
                bsp_scene_to_units(&level->scene, bsp_vec3_of(at[0], at[1], at[2]));
    }
    options.viewpoints = viewpoints;
    return options;
}

bsp_import_options bsp_recorded_import(bsp_arena *arena, const bsp_level *level)
{
    bsp_import_options options = bsp_import_defaults();
    options.up = level->scene.up;
    options.overrides.helper_material =
        json_string_value(json_object_get(options_of(arena, level), "helper_material"));
    return options;
}

bsp_decompose_options bsp_recorded_decomposition(bsp_arena *arena, const bsp_level *level)
{
    const json_t *const recorded = options_of(arena, level);
    const json_t *const list = json_object_get(recorded, "rules");
    const double occluders = json_number_value(json_object_get(recorded, "occluders"));
    bsp_detail_rule *const rules = BSP_NEW(arena, bsp_detail_rule, json_array_size(list));
    bsp_decompose_options options = {
        .automatic = choice_of(json_object_get(recorded, "auto_detail"), bsp_auto_detail_names,
                               BSP_COUNT_OF(bsp_auto_detail_names), BSP_AUTO_DETAIL_MESHES),
        .occluders = (uint32_t)fmin(fmax(occluders, 0), INT32_MAX),
        .rules = rules,
        .two_way = json_is_true(json_object_get(recorded, "two_way"))};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *const rule = json_array_get(list, i);
        const char *const pattern = json_string_value(json_object_get(rule, "name"));
        if (pattern)
            rules[options.rule_count++] =
                (bsp_detail_rule){pattern, json_is_true(json_object_get(rule, "detail"))};
    }
    return options;
}
