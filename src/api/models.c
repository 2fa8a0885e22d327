/* The bounds and contents of models, which count the clip brushes that have no faces. */
#include "api/handle.h"

const bsp_model_summary *bsp_summarize_models(bsp_arena *arena, const bsp_scene *scene,
                                              const bsp_clip_brushes *clips)
{
    bsp_model_summary *const models = BSP_NEW(arena, bsp_model_summary, scene->model_count);
    for (uint32_t i = 0; i < scene->model_count; i++)
        models[i] = (bsp_model_summary){bsp_box_empty(), 0};
    for (uint32_t i = 0; i < clips->brushes.count; i++) {
        const bsp_clip_brush *const brush = &clips->brushes.items[i];
        bsp_box_add_box(&models[brush->model].clip_box, &brush->box);
        models[brush->model].contents |= brush->kinds;
    }
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[i];
        bsp_mask *const contents = &models[scene->objects.items[surface->object].model].contents;
        if (surface->brush == BSP_NONE) {
            *contents |= surface->flags & BSP_SURFACE_COLLIDES ? BSPZ_SOLID : 0;
            continue;
        }
        const bsp_brush *const brush = &scene->brushes.items[surface->brush];
        const bsp_contents filled = bsp_brush_type_contents(brush->type);
        const bool is_liquid =
            brush->texture_contents >= BSP_CONTENTS_WATER && filled != BSP_CONTENTS_EMPTY;
        *contents |= BSP_MASK_OF(is_liquid ? brush->texture_contents : filled);
    }
    return models;
}

bspz_status bspz_get_model(const bspz_level *level, uint32_t index, bspz_model *model)
{
    if (!bsp_has_model(level, index) || !model)
        return BSPZ_BAD_CALL;
    const bsp_model *const stored = &level->stored.models.items[index];
    const bool has_faces = index == BSPZ_WORLD || stored->faces.count > 0;
    bsp_box box = has_faces ? bsp_box_of_bounds(&stored->bounds) : bsp_box_empty();
    if (index != BSPZ_WORLD || bsp_box_is_empty(&box))
        bsp_box_add_box(&box, &level->models[index].clip_box);
    if (bsp_box_is_empty(&box))
        box = (bsp_box){0};
    *model = (bspz_model){bsp_vec3_out(box.min), bsp_vec3_out(box.max),
                          level->index.models[index].drawn.count};
    return BSPZ_OK;
}

uint32_t bspz_model_contents(const bspz_level *level, uint32_t model)
{
    return bsp_has_model(level, model) ? level->models[model].contents : BSPZ_EMPTY;
}
