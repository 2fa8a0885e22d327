#include "pipeline/options.h"

#include <string.h>

#include "common/level/meta.h"

bsp_compile_options bsp_compile_defaults(void)
{
    return (bsp_compile_options){.import = bsp_import_defaults(),
                                 .decompose.automatic = BSP_AUTO_DETAIL_MESHES,
                                 .build = bsp_build_defaults()};
}

static uint32_t choice_of(const json_t *value, const char *const *names, uint32_t count,
                          uint32_t otherwise)
{
    for (uint32_t i = 0; json_is_string(value) && i < count; i++)
        if (strcmp(json_string_value(value), names[i]) == 0)
            return i;
    return otherwise;
}

static json_t *record_build(const bsp_build_options *options, const bsp_scene *scene)
{
    return json_pack("{ss ss sf sb ss sf sf}", "tree", bsp_tree_kind_names[options->tree],
                     "splitter", bsp_splitter_rule_names[options->splitter], "balance",
                     options->balance, "allow_leak", options->allow_leak, "up",
                     scene->up == BSP_UP_Z ? "z" : "y", "weld", scene->precision.weld, "crack",
                     scene->precision.crack);
}

static void restore_build(bsp_arena *arena, const json_t *recorded, const bsp_level *level,
                          bsp_build_options *options)
{
    const json_t *const balance = json_object_get(recorded, "balance");
    options->tree = level->tree;
    options->allow_leak = json_is_true(json_object_get(recorded, "allow_leak"));
    options->no_fill = json_is_true(json_object_get(recorded, "no_fill"));
    options->splitter = choice_of(json_object_get(recorded, "splitter"), bsp_splitter_rule_names,
                                  BSP_COUNT_OF(bsp_splitter_rule_names), options->splitter);
    if (json_is_number(balance))
        options->balance = fmin(fmax(json_number_value(balance), 0), 1);

    /* The viewpoints are kept among the seeds, on the grid. */
    bsp_vec3 *const viewpoints = BSP_NEW(arena, bsp_vec3, level->seeds.count);
    for (uint32_t i = 0; i < level->seeds.count; i++) {
        const int32_t *const at = level->seeds.items[i].at.v;
        if (level->seeds.items[i].entity == BSP_NONE)
            viewpoints[options->viewpoint_count++] =
                bsp_scene_to_units(&level->scene, bsp_vec3_of(at[0], at[1], at[2]));
    }
    options->viewpoints = viewpoints;
}

typedef struct map_switch {
    const char *key;
    size_t offset;
} map_switch;

static const map_switch map_switches[] = {
    {"no_detail", offsetof(bsp_map_options, no_detail)},
    {"omit_detail", offsetof(bsp_map_options, omit_detail)},
    {"omit_detail_wall", offsetof(bsp_map_options, omit_detail_wall)},
    {"omit_detail_fence", offsetof(bsp_map_options, omit_detail_fence)},
    {"omit_detail_illusionary", offsetof(bsp_map_options, omit_detail_illusionary)},
    {"bmodel_contents", offsetof(bsp_map_options, bmodel_contents)},
    {"no_skip", offsetof(bsp_map_options, no_skip)},
    {"no_trigger_models", offsetof(bsp_map_options, no_trigger_models)},
};

static void record_import(bsp_arena *arena, const bsp_import_options *options, json_t *recorded)
{
    for (size_t i = 0; i < BSP_COUNT_OF(map_switches); i++)
        if (*(const bool *)((const char *)&options->map + map_switches[i].offset))
            bsp_json_set(arena, recorded, map_switches[i].key, json_true());
    if (options->overrides.helper_material)
        bsp_json_set(arena, recorded, "helper_material",
                     bsp_json_name(arena, options->overrides.helper_material));
    const bsp_patterns *const patterns = &options->overrides.exclusions;
    json_t *const list = patterns->count ? bsp_json_add_array(arena, recorded, "exclude") : NULL;
    for (uint32_t i = 0; i < patterns->count; i++)
        bsp_json_append(arena, list, bsp_json_name(arena, patterns->items[i]));
}

static void restore_import(const json_t *recorded, const bsp_level *level,
                           bsp_import_options *options)
{
    options->up = level->scene.up;
    for (size_t i = 0; i < BSP_COUNT_OF(map_switches); i++)
        *(bool *)((char *)&options->map + map_switches[i].offset) =
            json_is_true(json_object_get(recorded, map_switches[i].key));
    options->map.game = level->scene.game;
    options->overrides.helper_material =
        json_string_value(json_object_get(recorded, "helper_material"));
}

/* Options that have their default values are left out. */
static void record_detail(bsp_arena *arena, const bsp_decompose_options *options, json_t *recorded)
{
    if (options->automatic != BSP_AUTO_DETAIL_MESHES)
        bsp_json_set(arena, recorded, "auto_detail",
                     json_string(bsp_auto_detail_names[options->automatic]));
    if (options->occluders > 0)
        bsp_json_set(arena, recorded, "occluders", json_integer(options->occluders));
    if (options->two_way)
        bsp_json_set(arena, recorded, "two_way", json_true());
    json_t *const rules = options->rule_count ? bsp_json_add_array(arena, recorded, "rules") : NULL;
    for (uint32_t i = 0; i < options->rule_count; i++)
        bsp_json_append(arena, rules,
                        json_pack("{so sb}", "name",
                                  bsp_json_name(arena, options->rules[i].pattern), "detail",
                                  options->rules[i].is_detail));
}

static void restore_detail(bsp_arena *arena, const json_t *recorded, bsp_decompose_options *options)
{
    const json_t *const list = json_object_get(recorded, "rules");
    const double occluders = json_number_value(json_object_get(recorded, "occluders"));
    options->automatic = choice_of(json_object_get(recorded, "auto_detail"), bsp_auto_detail_names,
                                   BSP_COUNT_OF(bsp_auto_detail_names), options->automatic);
    options->occluders = (uint32_t)fmin(fmax(occluders, 0), INT32_MAX);
    options->two_way = json_is_true(json_object_get(recorded, "two_way"));

    bsp_detail_rule *const rules = BSP_NEW(arena, bsp_detail_rule, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *const rule = json_array_get(list, i);
        const char *const pattern = json_string_value(json_object_get(rule, "name"));
        if (pattern)
            rules[options->rule_count++] =
                (bsp_detail_rule){pattern, json_is_true(json_object_get(rule, "detail"))};
    }
    options->rules = rules;
}

void bsp_record_options(bsp_arena *scratch, const bsp_compile_options *options, bsp_level *level)
{
    json_t *const recorded = bsp_json_own(scratch, record_build(&options->build, &level->scene));
    if (options->build.no_fill)
        bsp_json_set(scratch, recorded, "no_fill", json_true());
    record_import(scratch, &options->import, recorded);
    record_detail(scratch, &options->decompose, recorded);
    json_t *const meta = bsp_level_meta(scratch, level);
    bsp_json_set(scratch, meta, "options", json_incref(recorded));
    bsp_level_set_meta(level, meta);
}

void bsp_record_pvs_options(bsp_arena *scratch, const bsp_pvs_options *options, bsp_level *level)
{
    json_t *const meta = bsp_level_meta(scratch, level);
    bsp_json_set(scratch, meta, "vis",
                 json_pack("{sb sb so*}", "fast", options->solver.fast, "opaque_liquids",
                           options->opaque_liquids, "thorough",
                           options->solver.thorough ? json_true() : NULL));
    bsp_level_set_meta(level, meta);
}

static void restore_pvs(const json_t *recorded, const bsp_level *level, bsp_pvs_options *options)
{
    options->wanted = level->pvs.count > 0;
    options->solver.fast = json_is_true(json_object_get(recorded, "fast"));
    options->solver.thorough = json_is_true(json_object_get(recorded, "thorough"));
    options->opaque_liquids = json_is_true(json_object_get(recorded, "opaque_liquids"));
}

bsp_compile_options bsp_restore_options(bsp_arena *arena, const bsp_level *level)
{
    const json_t *const meta = bsp_level_meta(arena, level);
    const json_t *const recorded = json_object_get(meta, "options");
    bsp_compile_options options = bsp_compile_defaults();
    restore_import(recorded, level, &options.import);
    restore_detail(arena, recorded, &options.decompose);
    restore_build(arena, recorded, level, &options.build);
    restore_pvs(json_object_get(meta, "vis"), level, &options.pvs);
    return options;
}
