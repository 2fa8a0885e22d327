#include "tree/scene_polygons.h"

#include "common/base/parallel.h"
#include "common/scene/shape.h"

typedef struct polygon_work {
    const bsp_scene *scene;
    const bsp_polygon **polygons;
    bsp_brush_shape *shapes;
    bsp_box *boxes;
    bsp_bounds *bounds;
} polygon_work;

static void make_brush_polygons(void *context, uint32_t brush, const bsp_worker *worker)
{
    const polygon_work *const self = context;
    const bsp_range sides = self->scene->brushes.items[brush].sides;
    self->shapes[brush] =
        bsp_brush_polygons(worker->keep, self->scene, brush, self->polygons + sides.first);

    bsp_box box = bsp_box_empty();
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++) {
        if (self->polygons[i]) {
            const bsp_box side = bsp_polygon_outer_box(self->polygons[i]);
            bsp_box_add_box(&box, &side);
        }
    }
    self->boxes[brush] = box;
    self->bounds[brush] = bsp_bounds_around(&box);
}

static void make_surface_polygon(void *context, uint32_t surface, const bsp_worker *worker)
{
    const polygon_work *const self = context;
    if (self->scene->surfaces.items[surface].brush == BSP_NONE)
        self->polygons[surface] = bsp_surface_polygon(worker->keep, self->scene, surface);
}

static void warn_of_brush(bsp_arena *scratch, const bsp_scene *scene, uint32_t brush,
                          bsp_brush_shape shape, const bsp_warnings *warnings)
{
    const bsp_brush *const source = &scene->brushes.items[brush];
    bsp_warn(warnings, bsp_scene_place(scene, source->object, source->line),
             "%s: skipping a degenerate brush: its faces %s",
             bsp_scene_describe_brush(scratch, scene, brush),
             shape == BSP_BRUSH_FLAT ? "enclose nothing" : "leave it open");
}

bsp_scene_polygons bsp_scene_polygons_of(bsp_arena *arena, const bsp_scene *scene, uint32_t workers,
                                         const bsp_warnings *warnings)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    polygon_work self = {scene, BSP_NEW(arena, const bsp_polygon *, scene->surfaces.count),
                         BSP_NEW(scratch, bsp_brush_shape, scene->brushes.count),
                         BSP_NEW(arena, bsp_box, scene->brushes.count),
                         BSP_NEW(scratch, bsp_bounds, scene->brushes.count)};
    bsp_parallel_for(arena, workers, scene->brushes.count, make_brush_polygons, &self);
    if (scene->edges.count > 0)
        bsp_parallel_for(arena, workers, scene->surfaces.count, make_surface_polygon, &self);

    const bsp_box nowhere = bsp_box_empty();
    bsp_box *const model_boxes = BSP_NEW(arena, bsp_box, scene->model_count);
    for (uint32_t i = 0; i < scene->model_count; i++)
        model_boxes[i] = nowhere;
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        const bsp_brush *const brush = &scene->brushes.items[i];
        bsp_box_add_box(&model_boxes[scene->objects.items[brush->object].model], &self.boxes[i]);
        if (self.shapes[i] != BSP_BRUSH_SOUND)
            warn_of_brush(scratch, scene, i, self.shapes[i], warnings);
        if (brush->type < BSP_BRUSH_TYPE_ILLUSIONARY)
            self.bounds[i] = bsp_bounds_around(&nowhere);
    }
    for (uint32_t i = 0; scene->edges.count > 0 && i < scene->surfaces.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[i];
        if (surface->brush == BSP_NONE && self.polygons[i]) {
            const bsp_box box = bsp_polygon_box(self.polygons[i]);
            bsp_box_add_box(&model_boxes[scene->objects.items[surface->object].model], &box);
        }
    }

    const bsp_box_tree volumes = bsp_box_tree_build(arena, self.bounds, scene->brushes.count);
    bsp_arena_free(scratch);
    return (bsp_scene_polygons){self.polygons, self.boxes, volumes, model_boxes};
}
