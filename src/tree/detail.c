#include "tree/detail.h"

#include <string.h>

#include "common/base/pattern.h"
#include "common/scene/shells.h"
#include "tree/auto_detail.h"
#include "tree/occluders/choose.h"

const char *const bsp_auto_detail_names[3] = {"none", "meshes", "all"};

typedef enum rule_result { NO_RULE, STRUCTURE_BY_RULE, DETAIL_BY_RULE } rule_result;

typedef struct decomposer {
    bsp_scene *scene;
    const bsp_decompose_options *options;
    bsp_arena *scratch;
    uint32_t workers;
    /* One more than the number of the last rule that matches, or 0. */
    uint32_t *object_rules, *material_rules;
    bool *is_exempt; /* By object: it moves, or is not in the world. */
} decomposer;

static uint32_t last_match(const decomposer *self, bsp_string string, bool *used)
{
    const char *const name = bsp_scene_string(self->scene, string);
    uint32_t last = 0;
    for (uint32_t i = 0; i < self->options->rule_count; i++) {
        const char *const pattern = self->options->rules[i].pattern;
        if (strcmp(pattern, name) == 0 || bsp_pattern_matches(pattern, name)) {
            used[i] = true;
            last = i + 1;
        }
    }
    return last;
}

static void match_rules(decomposer *self, const bsp_warnings *warnings)
{
    const bsp_scene *const scene = self->scene;
    bool *const used = BSP_NEW_ZEROED(self->scratch, bool, self->options->rule_count);
    self->material_rules = BSP_NEW(self->scratch, uint32_t, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        self->material_rules[i] = last_match(self, scene->materials.items[i], used);
    self->object_rules = BSP_NEW(self->scratch, uint32_t, scene->objects.count);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        self->object_rules[i] = last_match(self, scene->objects.items[i].name, used);
    for (uint32_t i = 0; i < self->options->rule_count; i++)
        if (!used[i])
            bsp_warn(warnings, BSP_NOWHERE, "no object or material is called '%s'",
                     self->options->rules[i].pattern);
}

/* An ancestor that comes earlier has already inherited from its own. */
static void inherit(decomposer *self)
{
    const bsp_object *const objects = self->scene->objects.items;
    self->is_exempt = BSP_NEW_ZEROED(self->scratch, bool, self->scene->objects.count);
    for (uint32_t i = 0; i < self->scene->objects.count; i++) {
        for (uint32_t above = i; above != BSP_NONE;
             above = above < i ? BSP_NONE : objects[above].parent) {
            self->object_rules[i] = BSP_MAX(self->object_rules[i], self->object_rules[above]);
            self->is_exempt[i] |=
                self->is_exempt[above] || objects[above].mobility > 0 || objects[above].model != 0;
        }
    }
}

static rule_result apply_rules(const decomposer *self, bsp_range surfaces)
{
    uint32_t last = 0;
    for (uint32_t i = surfaces.first; i < bsp_range_end(surfaces); i++) {
        const bsp_surface *const surface = &self->scene->surfaces.items[i];
        last = BSP_MAX(last, self->object_rules[surface->object]);
        last = BSP_MAX(last, self->material_rules[surface->material]);
    }
    if (last == 0)
        return NO_RULE;
    return self->options->rules[last - 1].is_detail ? DETAIL_BY_RULE : STRUCTURE_BY_RULE;
}

static void decompose_brushes(const decomposer *self)
{
    bsp_scene *const scene = self->scene;
    bool *const has_no_rule = BSP_NEW_ZEROED(self->scratch, bool, scene->brushes.count);
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        bsp_brush *const brush = &scene->brushes.items[i];
        if (self->is_exempt[brush->object] ||
            (brush->type != BSP_BRUSH_TYPE_SOLID && brush->type != BSP_BRUSH_TYPE_DETAIL))
            continue;
        const rule_result result = apply_rules(self, brush->sides);
        if (result != NO_RULE)
            brush->type = result == DETAIL_BY_RULE ? BSP_BRUSH_TYPE_DETAIL : BSP_BRUSH_TYPE_SOLID;
        has_no_rule[i] = result == NO_RULE && brush->type == BSP_BRUSH_TYPE_SOLID;
    }
    if (self->options->automatic == BSP_AUTO_DETAIL_ALL)
        bsp_mark_auto_detail(scene, has_no_rule, self->workers);
}

static void decompose_polygons(const decomposer *self)
{
    bsp_scene *const scene = self->scene;
    const uint32_t count = scene->surfaces.count;
    bool *const is_detail = BSP_NEW_ZEROED(self->scratch, bool, count);
    bool *const chosen = BSP_NEW_ZEROED(self->scratch, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        bsp_surface *const surface = &scene->surfaces.items[i];
        if (self->options->two_way && surface->flags & BSP_SURFACE_OCCLUDES)
            surface->flags |= BSP_SURFACE_OCCLUDES_BEHIND;
        if (surface->flags & BSP_SURFACE_DETAIL || self->is_exempt[surface->object])
            continue;
        rule_result result = apply_rules(self, (bsp_range){i, 1});
        if (result == NO_RULE && surface->flags & BSP_SURFACE_HELPER)
            result = STRUCTURE_BY_RULE;
        is_detail[i] = result != STRUCTURE_BY_RULE;
        chosen[i] = result == NO_RULE;
    }
    if (self->options->automatic != BSP_AUTO_DETAIL_NONE)
        bsp_choose_occluders(scene, self->options->occluders, self->workers, chosen);
    for (uint32_t i = 0; i < count; i++)
        if (is_detail[i] && !chosen[i])
            scene->surfaces.items[i].flags |= BSP_SURFACE_DETAIL;
    bsp_keep_shells_whole(scene);
}

void bsp_decompose(bsp_scene *scene, const bsp_decompose_options *options, uint32_t workers,
                   const bsp_warnings *warnings)
{
    decomposer self = {scene, options, bsp_arena_child(scene->arena), workers, NULL, NULL, NULL};
    match_rules(&self, warnings);
    inherit(&self);
    if (bsp_scene_is_mesh(scene))
        decompose_polygons(&self);
    else if (scene->brushes.count > 0)
        decompose_brushes(&self);
    bsp_arena_free(self.scratch);
}
