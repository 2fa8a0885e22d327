/* Checks that each brush entity of the map has a model in the file, with bounds that fit its
 * brushes. */
#include "common/base/text.h"
#include "verify/bsp/source.h"

/* In units. Compilers shrink the bounds by 1, since engines grow them by as much. */
#define BOUNDS_TOLERANCE (1 + VERIFY_NOTICEABLE)

typedef struct model_check {
    const verify_map *map;
    const uint32_t *entities; /* By model of the scene. */
    /* By model of the file: around what must be in its bounds, and around all that may be. */
    bsp_box *least, *most;
} model_check;

static const uint32_t *find_entities(bsp_arena *arena, const bsp_scene *scene)
{
    uint32_t *const entities = BSP_NEW_ZEROED(arena, uint32_t, scene->model_count);
    for (uint32_t i = scene->entities.count; i-- > 0;)
        if (scene->entities.items[i].model < scene->model_count)
            entities[scene->entities.items[i].model] = i;
    return entities;
}

/* Compilers keep the entities in order, whatever numbers they give their models. A map may lend a
 * model to a second entity, which then has no brushes. */
bool verify_pair_models(verify_map *map)
{
    const verify_file *const self = map->subject;
    bsp_indices models = {0};
    BSP_PUSH(self->run.arena, models, 0);
    for (uint32_t i = 1; i < self->entities.count; i++) {
        const uint32_t model = bsp_quake_entity_model(&self->entities.items[i]);
        if (model < self->file->models.count && self->model_entities[model] == i)
            BSP_PUSH(self->run.arena, models, model);
    }
    map->models = models.items;
    if (models.count == map->scene->model_count)
        return true;
    const char *const message =
        bsp_alloc_printf(self->run.arena, "the map has %u brush entities, and the .bsp has %u",
                         map->scene->model_count - 1, models.count - 1);
    bsp_verdict_add(self->run.verdict_arena, self->run.verdict, BSP_FAULT,
                    (bsp_finding){BSP_CHECK_MODELS, .message = message});
    return false;
}

static void check_model(const verify_job *job, uint32_t index)
{
    const model_check *const self = job->context;
    const verify_file *const subject = self->map->subject;
    const uint32_t model = self->map->models[index];
    const bsp_box *const most = &self->most[model];
    if (model == 0 || bsp_box_is_empty(most))
        return;
    const bsp_scene *const scene = self->map->scene;
    const verify_position position = {true, bsp_vec3_lerp(most->min, most->max, 0.5),
                                      bsp_scene_entity_place(scene, self->entities[index])};
    const char *const wanted = bsp_scene_value(scene, self->entities[index], "classname");
    const char *const found =
        bsp_quake_value(&subject->entities.items[subject->model_entities[model]], "classname");
    if (wanted && !(found && bsp_text_equal(wanted, found)))
        verify_report(job, BSP_FAULT, BSP_CHECK_MODELS, position,
                      "model %u belongs to a %s in the map, and to a %s in the .bsp", model, wanted,
                      found ? found : "nameless entity");

    /* Engines link, touch and cull an entity by these bounds. One that turns needs larger ones. */
    const bsp_box bounds = bsp_box_of_bounds(&subject->file->models.items[model].bounds);
    const double lack = verify_box_excess(&self->least[model], &bounds);
    const double spare = verify_box_excess(&bounds, most);
    if (lack > BOUNDS_TOLERANCE)
        verify_report(job, BSP_FAULT, BSP_CHECK_MODELS, position,
                      "the brushes of model %u reach %.4g units out of its bounds", model, lack);
    else if (spare > BOUNDS_TOLERANCE && !(wanted && bsp_text_starts_with(wanted, "rotate_")))
        verify_report(job, BSP_FAULT, BSP_CHECK_MODELS, position,
                      "the bounds of model %u reach %.4g units past its brushes", model, spare);
}

void verify_map_models(const verify_map *map)
{
    const verify_run *const run = &map->subject->run;
    const uint32_t count = map->subject->file->models.count;
    const model_check check = {map, find_entities(run->arena, map->scene),
                               BSP_NEW(run->arena, bsp_box, count),
                               BSP_NEW(run->arena, bsp_box, count)};
    for (uint32_t i = 0; i < count; i++)
        check.least[i] = check.most[i] = bsp_box_empty();
    for (uint32_t i = 0; i < map->solids.count; i++) {
        const verify_solid *const solid = &map->solids.items[i];
        if (solid->model == BSP_NONE)
            continue;
        bsp_box_add_box(&check.most[solid->model], &solid->shape.box);
        if (solid->required_hulls >> 1 & 1)
            bsp_box_add_box(&check.least[solid->model], &solid->shape.box);
    }
    verify_for_each(run, map->scene->model_count, check_model, &check);
    verify_tally(run, BSP_CHECK_MODELS, "submodels with the bounds of their brushes",
                 map->scene->model_count - 1);
}
