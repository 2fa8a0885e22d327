#include "pipeline/edit/change.h"

#include <string.h>

#include "common/base/text.h"
#include "common/geometry/angle.h"
#include "common/scene/mobility.h"
#include "common/scene/shape.h"
#include "pipeline/edit/addition.h"

#define NO_PARENT "world"
#define LARGEST_TERM 1e25 /* Of a transform; a file may hold more. */

typedef struct changer {
    bsp_source_objects *sources;
    bsp_arena *scratch;
    bsp_error *err;
} changer;

static uint32_t count_named(const bsp_source_objects *sources, const char *name, uint32_t *first)
{
    uint32_t count = 0;
    for (uint32_t i = sources->tables.objects.count; *name && i-- > 0;) {
        if (strcmp(bsp_scene_string(&sources->tables, sources->tables.objects.items[i].name),
                   name) == 0) {
            *first = i;
            count++;
        }
    }
    return count;
}

static bool read_object_number(const bsp_source_objects *sources, const char *name,
                               uint32_t *object)
{
    double number = 0;
    const char *const end = *name == '#' ? bsp_text_number(name + 1, &number) : NULL;
    if (!end || *end || number != floor(number) || number < 0 ||
        number >= sources->geometries.count)
        return false;
    *object = (uint32_t)number;
    return !bsp_source_objects_is_vacant(sources, *object);
}

static bsp_status find_object(const changer *self, const char *name, uint32_t *object)
{
    const uint32_t count = count_named(self->sources, name, object);
    if (count > 1)
        return bsp_fail(self->err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "%u objects are named '%.64s'; give a number instead, such as #%u", count,
                        name, *object);
    if (count == 0 && !read_object_number(self->sources, name, object))
        return bsp_fail(self->err, BSP_BAD_INPUT, BSP_NOWHERE, "no object is named '%.64s'", name);
    return BSP_OK;
}

/* The object, and then all that is below it. */
static bsp_indices descendants_of(const changer *self, uint32_t object)
{
    const bsp_scene *const scene = &self->sources->tables;
    uint32_t *const first_child = bsp_alloc_nones(self->scratch, scene->objects.count);
    uint32_t *const next_sibling = BSP_NEW(self->scratch, uint32_t, scene->objects.count);
    for (uint32_t i = scene->objects.count; i-- > 0;) {
        const uint32_t parent = scene->objects.items[i].parent;
        if (parent != BSP_NONE) {
            next_sibling[i] = first_child[parent];
            first_child[parent] = i;
        }
    }
    bsp_indices subtree = {0};
    BSP_PUSH(self->scratch, subtree, object);
    for (uint32_t i = 0; i < subtree.count; i++)
        for (uint32_t child = first_child[subtree.items[i]]; child != BSP_NONE;
             child = next_sibling[child])
            BSP_PUSH(self->scratch, subtree, child);
    return subtree;
}

/* Where the zero of the object's model lies in the world. */
static bsp_vec3 model_origin(const bsp_scene *scene, const bsp_object *object)
{
    return object->model > 0 && object->entity != BSP_NONE
               ? scene->entities.items[object->entity].origin
               : bsp_vec3_of(0, 0, 0);
}

/* The box is taken before the transform, so that its centre stays put however the object turns. */
static bsp_box box_as_given(const changer *self, uint32_t object)
{
    bsp_object given = {.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
                        .entity = BSP_NONE};
    bsp_source_objects alone = {self->sources->tables,
                                {&self->sources->geometries.items[object], 1, 1}};
    alone.tables.objects.items = &given;
    alone.tables.objects.count = 1;
    alone.tables.precision.step = bsp_step_for_reach(&alone.tables, bsp_object_reach(&alone, 0));
    const bsp_scene scene = bsp_isolated_scene_of(self->scratch, &alone, 0);

    bsp_box box = bsp_box_empty();
    const bsp_polygon **const sides =
        BSP_NEW_ZEROED(self->scratch, const bsp_polygon *, scene.surfaces.count);
    for (uint32_t i = 0; i < scene.brushes.count; i++)
        bsp_brush_polygons(self->scratch, &scene, i, sides + scene.brushes.items[i].sides.first);
    for (uint32_t i = 0; i < scene.surfaces.count; i++) {
        const bsp_surface *const surface = &scene.surfaces.items[i];
        for (uint32_t j = 0; sides[i] && j < sides[i]->count; j++)
            bsp_box_add(&box, bsp_scene_to_units(&scene, sides[i]->corners[j].at));
        for (uint32_t j = 0; surface->brush == BSP_NONE && j < surface->points.count; j++)
            bsp_box_add(&box, scene.points.items[surface->points.first + j]);
    }
    return box;
}

/* The centre of the subtree's root or, if that has no geometry, the mean of the others' centres. */
static bsp_vec3 pivot_of(const changer *self, const bsp_indices *subtree)
{
    const bsp_scene *const scene = &self->sources->tables;
    bsp_vec3 sum = bsp_vec3_of(0, 0, 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < subtree->count && !(i == 1 && count == 1); i++) {
        const uint32_t object = subtree->items[i];
        const bsp_box box = box_as_given(self, object);
        if (bsp_box_is_empty(&box))
            continue;
        const bsp_vec3 centre = bsp_scene_to_units(
            scene, bsp_scene_point_in_steps(scene, object, bsp_vec3_lerp(box.min, box.max, 0.5)));
        sum = bsp_vec3_add(
            sum, bsp_vec3_add(centre, model_origin(scene, &scene->objects.items[object])));
        count++;
    }
    return count > 0 ? bsp_vec3_scale(sum, 1.0 / count) : sum;
}

static void turn_about(double transform[3][4], uint32_t axis, double degrees)
{
    const bsp_turn turn = bsp_turn_of(degrees);
    double *const u = transform[(axis + 1) % 3];
    double *const v = transform[(axis + 2) % 3];
    for (int i = 0; i < 4; i++) {
        const double turned = turn.cosine * u[i] - turn.sine * v[i];
        v[i] = turn.sine * u[i] + turn.cosine * v[i];
        u[i] = turned;
    }
}

static void shift(double transform[3][4], bsp_vec3 by)
{
    for (int axis = 0; axis < 3; axis++)
        transform[axis][3] += by.v[axis];
}

/* Returns false if the transform has grown too large to store. */
static bool transform_object(const bsp_scene *scene, bsp_object *object, const bsp_change *change,
                             bsp_vec3 pivot)
{
    const double *const numbers = change->numbers;
    if (change->kind == BSP_CHANGE_MOVE) {
        shift(object->transform, bsp_vec3_of(numbers[0], numbers[1], numbers[2]));
    } else {
        pivot = bsp_vec3_sub(pivot, model_origin(scene, object));
        shift(object->transform, bsp_vec3_negate(pivot));
        for (uint32_t i = 0; change->kind == BSP_CHANGE_ROTATE && i < 3; i++)
            turn_about(object->transform, (scene->up + 1 + i) % 3, numbers[2 - i]);
        for (int i = 0; change->kind == BSP_CHANGE_SCALE && i < 12; i++)
            object->transform[i / 4][i % 4] *= numbers[0];
        shift(object->transform, pivot);
    }
    bool fits = true;
    for (int i = 0; i < 12; i++)
        fits &= fabs(object->transform[i / 4][i % 4]) < LARGEST_TERM;
    return fits;
}

static bsp_status transform(const changer *self, uint32_t object, const bsp_change *change)
{
    if (change->kind == BSP_CHANGE_SCALE && !(change->numbers[0] > 0))
        return bsp_fail(self->err, BSP_BAD_INPUT, BSP_NOWHERE, "a scale must be above zero");
    bsp_scene *const scene = &self->sources->tables;
    const bsp_indices subtree = descendants_of(self, object);
    const bsp_vec3 pivot =
        change->kind == BSP_CHANGE_MOVE ? bsp_vec3_of(0, 0, 0) : pivot_of(self, &subtree);
    for (uint32_t i = 0; i < subtree.count; i++)
        if (!transform_object(scene, &scene->objects.items[subtree.items[i]], change, pivot))
            return bsp_fail(self->err, BSP_BAD_INPUT, BSP_NOWHERE, "'%.64s' would be out of range",
                            change->name);
    return BSP_OK;
}

static void remove_with_descendants(const changer *self, uint32_t object)
{
    const bsp_indices subtree = descendants_of(self, object);
    for (uint32_t i = 0; i < subtree.count; i++) {
        self->sources->tables.objects.items[subtree.items[i]] =
            (bsp_object){.parent = BSP_NONE, .entity = BSP_NONE};
        self->sources->geometries.items[subtree.items[i]] = (bsp_source_geometry){0};
    }
}

static bsp_status reparent(const changer *self, uint32_t object, const bsp_change *change)
{
    bsp_object *const objects = self->sources->tables.objects.items;
    uint32_t parent = BSP_NONE;
    const bool to_top = !change->parent || (strcmp(change->parent, NO_PARENT) == 0 &&
                                            count_named(self->sources, NO_PARENT, &parent) == 0);
    if (!to_top && find_object(self, change->parent, &parent) != BSP_OK)
        return BSP_BAD_INPUT;
    for (uint32_t above = parent; above != BSP_NONE; above = objects[above].parent)
        if (above == object)
            return bsp_fail(self->err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "putting '%.64s' under '%.64s' would make a cycle of parents",
                            change->name, change->parent);
    objects[object].parent = parent;
    return BSP_OK;
}

static bsp_status set_mobility(const changer *self, uint32_t object, double mobility)
{
    if (mobility < 0 || mobility > BSP_MOST_MOBILITY || mobility != floor(mobility))
        return bsp_fail(self->err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "a mobility is a whole number from 0 to %u", BSP_MOST_MOBILITY);
    self->sources->tables.objects.items[object].mobility = (uint32_t)mobility;
    return BSP_OK;
}

bsp_status bsp_apply_change(bsp_edit_scene *edited, bsp_arena *scratch, const bsp_change *change,
                            bsp_error *err)
{
    const changer self = {&edited->sources, scratch, err};
    for (int i = 0; i < 3; i++)
        if (!isfinite(change->numbers[i]))
            return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "a number is out of range");
    if (change->kind == BSP_CHANGE_ADD)
        return bsp_add_file(edited, scratch, change->name, err);

    uint32_t object = 0;
    if (find_object(&self, change->name, &object) != BSP_OK)
        return BSP_BAD_INPUT;
    switch (change->kind) {
    case BSP_CHANGE_REMOVE:
        remove_with_descendants(&self, object);
        return BSP_OK;
    case BSP_CHANGE_REPARENT:
        return reparent(&self, object, change);
    case BSP_CHANGE_MOBILITY:
        return set_mobility(&self, object, change->numbers[0]);
    default:
        return transform(&self, object, change);
    }
}
