#include "formats/map/triggers.h"

#include <string.h>

#include "common/base/text.h"
#include "formats/map/geometry.h"

static bool is_trigger(const bsp_map_brush *brush)
{
    static const char ending[] = "trigger";
    const char *const name = brush->face_count > 0 ? brush->faces[0].texdef->name : "";
    return strlen(name) >= strlen(ending) &&
           bsp_text_equal(name + strlen(name) - strlen(ending), ending);
}

static void add_brush(bsp_scene *scene, const bsp_map_brush *brush)
{
    for (uint32_t i = 0; i < brush->face_count; i++) {
        BSP_PUSH(scene->arena, scene->surfaces,
                 (bsp_surface){.brush = scene->brushes.count, .points = {scene->points.count, 3}});
        for (int j = 0; j < 3; j++)
            BSP_PUSH(scene->arena, scene->points, brush->faces[i].points[j]);
    }
    BSP_PUSH(scene->arena, scene->brushes,
             (bsp_brush){.sides = {scene->surfaces.count - brush->face_count, brush->face_count},
                         .type = BSP_BRUSH_TYPE_SOLID});
}

/* A brush has corners only once its scene is finished, so these get a scene of their own. */
bsp_box bsp_map_trigger_bounds(bsp_arena *scratch, const bsp_map_document *document,
                               const bsp_map_entity *entity)
{
    if (entity->brushes.count == 0 || !is_trigger(&document->brushes.items[entity->brushes.first]))
        return bsp_box_empty();
    bsp_scene scene;
    bsp_scene_init(&scene, bsp_arena_child(scratch), BSP_UP_Z);
    scene.kind = BSP_SOURCE_MAP;
    bsp_scene_add_object(&scene, 0);
    for (uint32_t i = entity->brushes.first; i < bsp_range_end(entity->brushes); i++)
        add_brush(&scene, &document->brushes.items[i]);
    bsp_finish_options options = bsp_finish_defaults();
    options.workers = 1;
    bsp_scene_finish(&scene, &options);
    const bsp_box box = bsp_map_bounds_of_brushes(&scene);
    bsp_arena_free(scene.arena);
    return box;
}
