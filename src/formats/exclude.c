#include "formats/exclude.h"

#include <string.h>

#include "common/base/pattern.h"

typedef enum verdict { UNDECIDED, KEPT, EXCLUDED } verdict;

typedef struct exclusions {
    verdict *objects, *materials;
} exclusions;

static bool mark_if_match(const bsp_scene *scene, bsp_string string, const char *pattern,
                          verdict *mark)
{
    const char *const name = bsp_scene_string(scene, string);
    const bool matches = strcmp(pattern, name) == 0 || bsp_pattern_matches(pattern, name);
    *mark = matches ? EXCLUDED : *mark;
    return matches;
}

/* Each object takes the verdict of its nearest ancestor that has one. */
static void inherit(const bsp_scene *scene, verdict *verdicts)
{
    const bsp_object *const objects = scene->objects.items;
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        uint32_t decided = i;
        while (decided != BSP_NONE && verdicts[decided] == UNDECIDED)
            decided = objects[decided].parent;
        for (uint32_t below = i; below != decided; below = objects[below].parent)
            verdicts[below] = decided == BSP_NONE ? KEPT : verdicts[decided];
    }
}

static exclusions match(bsp_arena *arena, const bsp_scene *scene, const bsp_patterns *patterns,
                        const bsp_warnings *warnings)
{
    const exclusions found = {BSP_NEW_ZEROED(arena, verdict, scene->objects.count),
                              BSP_NEW_ZEROED(arena, verdict, scene->materials.count)};
    for (uint32_t i = 0; i < patterns->count; i++) {
        const char *const pattern = patterns->items[i];
        bool is_used = false;
        for (uint32_t j = 0; j < scene->objects.count; j++)
            is_used |=
                mark_if_match(scene, scene->objects.items[j].name, pattern, &found.objects[j]);
        for (uint32_t j = 0; j < scene->materials.count; j++)
            is_used |=
                mark_if_match(scene, scene->materials.items[j], pattern, &found.materials[j]);
        if (!is_used)
            bsp_warn(warnings, BSP_NOWHERE, "no object or material is called '%s'", pattern);
    }
    inherit(scene, found.objects);
    return found;
}

static void drop_outlines(bsp_scene *scene, const exclusions *found)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->outlines.count; i++) {
        const bsp_outline outline = scene->outlines.items[i];
        if (found->objects[outline.object] != EXCLUDED &&
            found->materials[outline.material] != EXCLUDED)
            scene->outlines.items[kept++] = outline;
    }
    scene->outlines.count = kept;
}

static bool excludes_brush(const bsp_scene *scene, const exclusions *found, const bsp_brush *brush)
{
    for (uint32_t i = brush->sides.first; i < bsp_range_end(brush->sides); i++)
        if (found->materials[scene->surfaces.items[i].material] == EXCLUDED)
            return true;
    return found->objects[brush->object] == EXCLUDED;
}

/* Until a scene is finished, its surfaces and points are only those of its brushes, in order. */
static void drop_brushes(bsp_scene *scene, const exclusions *found)
{
    const uint32_t count = scene->brushes.count;
    scene->brushes.count = scene->surfaces.count = scene->points.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        bsp_brush brush = scene->brushes.items[i];
        if (excludes_brush(scene, found, &brush))
            continue;
        const bsp_range sides = brush.sides;
        brush.sides.first = scene->surfaces.count;
        for (uint32_t j = sides.first; j < bsp_range_end(sides); j++) {
            bsp_surface side = scene->surfaces.items[j];
            memmove(scene->points.items + scene->points.count,
                    scene->points.items + side.points.first, side.points.count * sizeof(bsp_vec3));
            side.points.first = scene->points.count;
            side.brush = scene->brushes.count;
            scene->points.count += side.points.count;
            scene->surfaces.items[scene->surfaces.count++] = side;
        }
        scene->brushes.items[scene->brushes.count++] = brush;
    }
}

bsp_status bsp_exclude(bsp_scene *scene, const bsp_patterns *patterns, const bsp_warnings *warnings,
                       bsp_error *err)
{
    if (patterns->count == 0 || bsp_scene_is_plan(scene))
        return BSP_OK;
    bsp_arena *const scratch = bsp_arena_child(scene->arena);
    const exclusions found = match(scratch, scene, patterns, warnings);
    drop_outlines(scene, &found);
    drop_brushes(scene, &found);
    bsp_arena_free(scratch);
    if (scene->outlines.count == 0 && scene->brushes.count == 0)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "all the geometry is excluded");
    return BSP_OK;
}
