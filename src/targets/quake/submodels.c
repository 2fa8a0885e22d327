/* A submodel is known by its geometry. Keys only choose between submodels of the same shape, such
 * as a door and the trigger that fills the same box, since changing keys is what -onlyents is for.
 */
#include "targets/quake/submodels.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/text.h"
#include "common/scene/shape.h"
#include "formats/bsp/entities.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/textures.h"

/* In units. */
#define BOUNDS_TOLERANCE 1.5 /* Compilers move a model's bounds in by 1, or out. */
#define PLANE_TOLERANCE 0.125

enum criterion { SHAPE = 1 << 0, TEXTURES = 1 << 1, CLASS = 1 << 2, NAME = 1 << 3 };

/* A model of the scene. */
typedef struct brush_entity {
    uint32_t entity;
    bsp_indices sides;
    bsp_box box;
    uint32_t submodel; /* BSP_NONE until it is found. */
} brush_entity;

typedef struct matcher {
    const bsp_scene *scene;
    const bsp_quake_file *file;
    brush_entity *wanted;
    bsp_quake_entity *owners; /* By submodel: its entity in the file, or one without keys. */
    bool *taken;              /* By submodel. */
} matcher;

static brush_entity *list_brush_entities(bsp_arena *arena, const bsp_scene *scene)
{
    brush_entity *const list = BSP_NEW(arena, brush_entity, scene->model_count);
    for (uint32_t i = 0; i < scene->model_count; i++)
        list[i] = (brush_entity){.box = bsp_box_empty(), .submodel = BSP_NONE};
    for (uint32_t i = scene->entities.count; i-- > 0;)
        if (scene->entities.items[i].model != BSP_NONE)
            list[scene->entities.items[i].model].entity = i;
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        const bsp_range sides = scene->brushes.items[i].sides;
        const uint32_t model = scene->objects.items[scene->brushes.items[i].object].model;
        if (model == 0)
            continue;
        const bsp_polygon **const polygons = BSP_NEW(arena, const bsp_polygon *, sides.count);
        bsp_brush_polygons(arena, scene, i, polygons);
        for (uint32_t side = 0; side < sides.count; side++) {
            BSP_PUSH(arena, list[model].sides, sides.first + side);
            for (uint32_t j = 0; polygons[side] && j < polygons[side]->count; j++)
                bsp_box_add(&list[model].box,
                            bsp_scene_to_units(scene, polygons[side]->corners[j].at));
        }
    }
    return list;
}

static bool bounds_agree(const bsp_box *box, const bsp_quake_model *submodel)
{
    const bsp_box stored = bsp_box_of_bounds(&submodel->bounds);
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(box->min.v[axis] - stored.min.v[axis]) <= BOUNDS_TOLERANCE &&
              fabs(box->max.v[axis] - stored.max.v[axis]) <= BOUNDS_TOLERANCE))
            return bsp_box_is_empty(box) && submodel->faces.count == 0;
    return true;
}

static bool lies_on_side(const matcher *self, const bsp_quake_face *face, const bsp_surface *side,
                         bool with_texture)
{
    const bsp_scene *const scene = self->scene;
    for (uint32_t i = 0; i < face->surfedges.count; i++) {
        const bsp_vec3 at = bsp_scene_to_steps(scene, bsp_quake_face_corner(self->file, face, i));
        const double height = bsp_plane_height(scene->planes.list.items, side->plane, at);
        if (fabs(height) * scene->precision.step > PLANE_TOLERANCE)
            return false;
    }
    /* The file may have cut the name short. */
    return !with_texture ||
           bsp_text_starts_with(
               bsp_texture_base_name(bsp_scene_material_name(scene, side->material)),
               bsp_quake_texture_name(self->file, face->texinfo));
}

static bool faces_agree(const matcher *self, const brush_entity *wanted, bsp_range faces,
                        bool with_textures)
{
    for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
        bool found = false;
        for (uint32_t j = 0; j < wanted->sides.count && !found; j++)
            found =
                lies_on_side(self, &self->file->faces.items[i],
                             &self->scene->surfaces.items[wanted->sides.items[j]], with_textures);
        if (!found)
            return false;
    }
    return true;
}

static bool key_agrees(const matcher *self, const brush_entity *wanted, uint32_t submodel,
                       const char *key)
{
    const char *const now = bsp_scene_value(self->scene, wanted->entity, key);
    const char *const before = bsp_quake_value(&self->owners[submodel], key);
    return strcmp(now ? now : "", before ? before : "") == 0;
}

static bool matches(const matcher *self, const brush_entity *wanted, uint32_t submodel,
                    unsigned criteria)
{
    const bsp_quake_model *const model = &self->file->models.items[submodel];
    bsp_vec3 origin;
    if (self->taken[submodel] || (criteria & SHAPE && !bounds_agree(&wanted->box, model)) ||
        (criteria & CLASS && !key_agrees(self, wanted, submodel, "classname")))
        return false;
    if (criteria & NAME) {
        bsp_quake_entity_origin(&self->owners[submodel], &origin);
        const bsp_vec3 now = self->scene->entities.items[wanted->entity].origin;
        if (!key_agrees(self, wanted, submodel, "targetname") ||
            bsp_vec3_length(bsp_vec3_sub(now, origin)) > BOUNDS_TOLERANCE)
            return false;
    }
    return !(criteria & SHAPE) || faces_agree(self, wanted, model->faces, criteria & TEXTURES);
}

/* The search starts at the model's own number, so it is short if the order is unchanged. Without
 * the shape to go by, only a sole candidate is taken. */
static uint32_t find_submodel(const matcher *self, uint32_t model, unsigned criteria)
{
    const uint32_t count = self->file->models.count;
    uint32_t found = BSP_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t submodel = (model + i) % count;
        if (!matches(self, &self->wanted[model], submodel, criteria))
            continue;
        if (criteria & SHAPE)
            return submodel;
        if (found != BSP_NONE)
            return BSP_NONE;
        found = submodel;
    }
    return found;
}

static void match_all(const matcher *self, const bsp_warnings *warnings)
{
    static const unsigned rounds[] = {SHAPE | TEXTURES | CLASS | NAME,
                                      SHAPE | TEXTURES | CLASS,
                                      SHAPE | TEXTURES,
                                      SHAPE | CLASS,
                                      SHAPE,
                                      CLASS | NAME};
    for (size_t round = 0; round < BSP_COUNT_OF(rounds); round++)
        for (uint32_t model = 1; model < self->scene->model_count; model++) {
            brush_entity *const wanted = &self->wanted[model];
            if (wanted->submodel != BSP_NONE ||
                (wanted->submodel = find_submodel(self, model, rounds[round])) == BSP_NONE)
                continue;
            self->taken[wanted->submodel] = true;
            if (!(rounds[round] & SHAPE))
                bsp_warn(warnings, bsp_scene_entity_place(self->scene, wanted->entity),
                         "entity %u: its brushes differ from its model in the .bsp, which "
                         "-onlyents keeps",
                         wanted->entity);
        }
}

bsp_status bsp_quake_match_submodels(bsp_arena *scratch, bsp_scene *scene,
                                     const bsp_quake_file *file, const bsp_warnings *warnings,
                                     bsp_error *err)
{
    const uint32_t count = file->models.count;
    if (count != scene->model_count)
        return bsp_fail(
            err, BSP_BAD_INPUT, BSP_NOWHERE,
            "the map has %u models and the .bsp has %u; build it again without -onlyents",
            scene->model_count, count);
    const matcher self = {scene, file, list_brush_entities(scratch, scene),
                          BSP_NEW_ZEROED(scratch, bsp_quake_entity, count),
                          BSP_NEW_ZEROED(scratch, bool, count)};
    self.taken[0] = true;
    bsp_quake_entities entities;
    bsp_error ignored; /* Damaged entities are about to be replaced. */
    bsp_quake_parse_entities(scratch, file->entity_text, &entities, &ignored);
    for (uint32_t i = 0; i < entities.count; i++)
        if (bsp_quake_entity_model(&entities.items[i]) < count)
            self.owners[bsp_quake_entity_model(&entities.items[i])] = entities.items[i];

    match_all(&self, warnings);
    for (uint32_t model = 1; model < count; model++) {
        const brush_entity *const wanted = &self.wanted[model];
        if (wanted->submodel == BSP_NONE)
            return bsp_fail(err, BSP_BAD_INPUT, bsp_scene_entity_place(scene, wanted->entity),
                            "entity %u: the .bsp has no model with its brushes; build it again "
                            "without -onlyents",
                            wanted->entity);
        scene->entities.items[wanted->entity].model = wanted->submodel;
    }
    return BSP_OK;
}
