#include "targets/quake/models.h"

/* Quake's engine does not turn a model's bounds with it, so they must allow for any turn. */
static bsp_box cube_about_origin(const bsp_box *box)
{
    double reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach = fmax(reach, fmax(-box->min.v[axis], box->max.v[axis]));
    return bsp_box_grown((bsp_box){0}, reach);
}

void bsp_quake_set_model_bounds(bsp_quake_tables *tables)
{
    const bsp_scene *const scene = &tables->level->scene;
    for (uint32_t i = 1; i < scene->entities.count; i++) {
        const bsp_entity *const entity = &scene->entities.items[i];
        if (entity->model == BSP_NONE || entity->model == 0)
            continue;
        bsp_box *const box = &tables->model_boxes[entity->model];
        if (bsp_box_is_empty(box))
            bsp_warn(&tables->options->warnings, bsp_scene_entity_place(scene, i),
                     "entity %u has no brush left, so its model *%u is empty", i, entity->model);
        else if (entity->flags & BSP_ENTITY_ROTATES)
            *box = cube_about_origin(box);
    }
    for (uint32_t i = 0; i < tables->file.models.count; i++) {
        if (bsp_box_is_empty(&tables->model_boxes[i]))
            continue;
        const bsp_box shrunk = bsp_box_grown(tables->model_boxes[i], -1); /* Engines grow it. */
        tables->file.models.items[i].bounds = bsp_bounds_around(&shrunk);
    }
}
