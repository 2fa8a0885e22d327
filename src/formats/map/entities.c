/* Adds a .map file's entities to the scene: their keys, models, objects and seeds. */
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/text.h"
#include "common/scene/settings.h"
#include "formats/map/prefab.h"
#include "formats/map/triggers.h"

typedef struct map_reader {
    const bsp_reading *reading;
    bsp_scene *scene;
    bsp_map_options *options; /* The reading's, which worldspawn may change. */
    bsp_map_document document;
    bsp_string file; /* The document's name in the scene. */
    bsp_map_prefabs prefabs;
    bsp_string_map by_targetname;
    uint32_t *objects; /* By entity of the document. */
} map_reader;

static const char *value_or(const map_reader *self, const bsp_map_entity *entity, const char *key,
                            const char *fallback)
{
    const char *const value = bsp_map_value(&self->document, entity, key);
    return value && *value ? value : fallback;
}

static bsp_string store(bsp_scene *scene, const char *text)
{
    return bsp_scene_add_string(scene, text, strlen(text));
}

/* This and set_value change the scene's last entity. */
static void append_pair(bsp_scene *scene, const char *key, const char *value)
{
    const bsp_string stored_key = store(scene, key);
    BSP_PUSH(scene->arena, scene->pairs, (bsp_pair){stored_key, store(scene, value)});
    BSP_LAST(scene->entities).pairs.count++;
}

static void set_value(bsp_scene *scene, const char *key, const char *value)
{
    for (uint32_t i = BSP_LAST(scene->entities).pairs.first; i < scene->pairs.count; i++) {
        if (strcmp(bsp_scene_string(scene, scene->pairs.items[i].key), key) == 0) {
            scene->pairs.items[i].value = store(scene, value);
            return;
        }
    }
    append_pair(scene, key, value);
}

static void warn_of_value(const map_reader *self, const bsp_map_entity *entity, const char *key,
                          const char *wanted)
{
    bsp_warn(self->reading->warnings, (bsp_place){self->document.file, entity->line},
             "entity %u (%s): ignoring \"%s\", which is not %s", self->scene->entities.count - 1,
             value_or(self, entity, "classname", "no classname"), key, wanted);
}

/* Sets the origin of the scene's last entity, and says whether it has one. */
static bsp_status read_origin(const map_reader *self, const bsp_map_entity *entity, bool *found)
{
    bsp_vec3 origin;
    *found = bsp_map_vector(&self->document, entity, "origin", &origin) == 3;
    if (!bsp_map_in_range(origin))
        return bsp_fail(
            self->reading->err, BSP_BAD_INPUT, (bsp_place){self->document.file, entity->line},
            "entity %u (%.64s): its origin is NaN or out of range: the limit is %.0f",
            self->scene->entities.count - 1, value_or(self, entity, "classname", "no classname"),
            BSP_LARGEST_MAP_COORDINATE);
    if (*found)
        BSP_LAST(self->scene->entities).origin = origin;
    else if (value_or(self, entity, "origin", NULL))
        warn_of_value(self, entity, "origin", "three numbers");
    return BSP_OK;
}

/* (0, 0, 0) is where editors leave things that have no place, but a player may start there. */
static uint32_t seed_flags(const map_reader *self, const bsp_map_entity *entity,
                           const char *classname)
{
    if (bsp_map_is_set(&self->document, entity, "_nofill") ||
        bsp_map_is_set(&self->document, entity, "_lightgrid_hint"))
        return 0;
    if (bsp_text_starts_with(classname, "info_player_"))
        return BSP_ENTITY_SEED | BSP_ENTITY_PLAYER;
    return bsp_vec3_length(BSP_LAST(self->scene->entities).origin) > 0 ? BSP_ENTITY_SEED : 0;
}

static uint32_t read_mobility(const map_reader *self, const bsp_map_entity *entity)
{
    if (!value_or(self, entity, "_mobility", NULL))
        return 0;
    bsp_vec3 value;
    if (bsp_map_vector(&self->document, entity, "_mobility", &value) == 1 && value.x >= 0 &&
        value.x <= INT32_MAX && value.x == floor(value.x))
        return (uint32_t)value.x;
    warn_of_value(self, entity, "_mobility", "a whole number from 0 up");
    return 0;
}

static uint32_t add_object(const map_reader *self, const bsp_map_entity *entity, uint32_t model)
{
    bsp_scene *const scene = self->scene;
    const uint32_t index = bsp_scene_add_object(scene, model);
    bsp_object *const object = &scene->objects.items[index];
    object->name = store(scene, value_or(self, entity, "_tb_name", ""));
    object->file = self->file;
    object->entity = scene->entities.count - 1;
    object->mobility = read_mobility(self, entity);
    return self->objects[entity - self->document.entities.items] = index;
}

/* Without an origin brush, a rotate_* entity turns about its target, and a Doom 3 entity about
 * its origin. */
static bool find_implied_pivot(const map_reader *self, const bsp_map_entity *entity,
                               const char *classname, bsp_vec3 *pivot)
{
    const bsp_map_document *const document = &self->document;
    const bsp_map_entity *owner = entity;
    if (bsp_text_starts_with(classname, "rotate_")) {
        const uint32_t target =
            bsp_string_map_find(&self->by_targetname, bsp_map_value(document, entity, "target"));
        if (target == BSP_NONE) {
            warn_of_value(self, entity, "target", "the name of an entity to turn about");
            return false;
        }
        owner = &document->entities.items[target];
    } else if (!entity->brushes.count || !document->brushes.items[entity->brushes.first].relative) {
        return false;
    }
    return bsp_map_vector(document, owner, "origin", pivot) == 3 && bsp_map_in_range(*pivot);
}

/* Rounds to three decimal places, and formats it without the locale's help. */
static const char *round_and_format(bsp_arena *arena, double *value)
{
    const long long thousandths = llround(*value * 1000);
    *value = (double)thousandths / 1000;
    char *const text = bsp_alloc_printf(arena, "%s%lld.%03lld", thousandths < 0 ? "-" : "",
                                        llabs(thousandths) / 1000, llabs(thousandths) % 1000);
    char *end = text + strlen(text);
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return text;
}

static const char *round_and_format_point(bsp_arena *arena, bsp_vec3 *point)
{
    const char *parts[3];
    for (int axis = 0; axis < 3; axis++)
        parts[axis] = round_and_format(arena, &point->v[axis]);
    return bsp_alloc_printf(arena, "%s %s %s", parts[0], parts[1], parts[2]);
}

/* Makes the pivot the last entity's origin, and the zero of its model's space. */
static void move_to_pivot(const map_reader *self, uint32_t first_object, bsp_vec3 pivot)
{
    bsp_scene *const scene = self->scene;
    set_value(scene, "origin", round_and_format_point(self->reading->scratch, &pivot));
    for (uint32_t i = first_object; i < scene->objects.count; i++)
        for (int axis = 0; axis < 3; axis++)
            scene->objects.items[i].transform[axis][3] -= pivot.v[axis];
    BSP_LAST(scene->entities).origin = pivot;
}

static bsp_status add_body(map_reader *self, const bsp_map_entity *entity, const char *classname,
                           bsp_map_body *body)
{
    bsp_scene *const scene = self->scene;
    const uint32_t model = body->class.merges ? 0 : scene->model_count++;
    const uint32_t object = add_object(self, entity, model);
    BSP_LAST(scene->entities).model = model;
    if (entity->omitted)
        return BSP_OK;

    bsp_status status = bsp_map_add_geometry(self->reading, &self->document, entity, object, body);
    if (status == BSP_OK && bsp_map_is_prefab(&self->document, entity)) {
        set_value(scene, "classname", classname);
        set_value(scene, "origin", "0 0 0");
        BSP_LAST(scene->entities).origin = bsp_vec3_of(0, 0, 0);
        status = bsp_map_place_prefab(self->reading, &self->prefabs, &self->document, entity,
                                      object, body);
    }
    if (model > 0 &&
        (body->has_pivot || find_implied_pivot(self, entity, classname, &body->pivot))) {
        move_to_pivot(self, object, body->pivot);
        if (!body->has_pivot && bsp_text_starts_with(classname, "rotate_"))
            BSP_LAST(scene->entities).flags |= BSP_ENTITY_ROTATES;
    }
    return status;
}

static void take_settings(const map_reader *self)
{
    bsp_map_options *const options = self->options;
    const bsp_settings keys = {self->scene, options->given_flags, self->reading->warnings};
    options->no_detail |= bsp_setting_is_on(&keys, "nodetail");
    options->omit_detail |= bsp_setting_is_on(&keys, "omitdetail");
    options->omit_detail_wall |= bsp_setting_is_on(&keys, "omitdetailwall");
    options->omit_detail_fence |= bsp_setting_is_on(&keys, "omitdetailfence");
    options->omit_detail_illusionary |= bsp_setting_is_on(&keys, "omitdetailillusionary");
    options->bmodel_contents |= bsp_setting_is_on(&keys, "bmodelcontents");
    options->no_skip |= bsp_setting_is_on(&keys, "noskip");
    options->no_trigger_models |= bsp_setting_is_on(&keys, "notriggermodels");
}

/* Returns false if the entity is to have a model after all. */
static bool add_trigger_bounds(const map_reader *self, const bsp_map_entity *entity)
{
    bsp_arena *const scratch = self->reading->scratch;
    bsp_box box = bsp_map_trigger_bounds(scratch, &self->document, entity);
    if (bsp_box_is_empty(&box))
        return false;
    set_value(self->scene, "mins", round_and_format_point(scratch, &box.min));
    set_value(self->scene, "maxs", round_and_format_point(scratch, &box.max));
    return true;
}

static bsp_status add_entity(map_reader *self, const bsp_map_entity *entity)
{
    bsp_scene *const scene = self->scene;
    const bsp_map_document *const document = &self->document;
    const bool is_world = scene->entities.count == 0;
    BSP_PUSH(scene->arena, scene->entities,
             (bsp_entity){.pairs.first = scene->pairs.count,
                          .model = BSP_NONE,
                          .file = self->file,
                          .line = entity->line});
    for (uint32_t i = entity->pairs.first; i < bsp_range_end(entity->pairs); i++)
        append_pair(scene, document->pairs.items[i].key, document->pairs.items[i].value);
    bool has_origin = false;
    if (read_origin(self, entity, &has_origin) != BSP_OK)
        return BSP_BAD_INPUT;

    const char *classname = value_or(self, entity, "classname", is_world ? "worldspawn" : "");
    if (is_world && !bsp_text_equal(classname, "worldspawn"))
        return bsp_fail(self->reading->err, BSP_BAD_INPUT,
                        (bsp_place){self->document.file, entity->line},
                        "the first entity must be worldspawn, not %.64s", classname);
    if (is_world)
        take_settings(self);
    else if (entity == document->entities.items && bsp_text_equal(classname, "worldspawn"))
        classname = "func_group"; /* The worldspawn of an added map. */
    const bool is_prefab = bsp_map_is_prefab(document, entity);
    if (is_prefab)
        classname = value_or(self, entity, "_external_map_classname", "func_group");

    bsp_map_body body = {
        .class = bsp_map_class_of(&self->reading->options->map, document, entity, classname)};
    if (body.class.merges && !is_world) {
        BSP_LAST(scene->entities).flags = BSP_ENTITY_MERGED;
        if (bsp_map_is_set(document, entity, "_hulls"))
            warn_of_value(self, entity, "_hulls", "for a part of the world");
    }
    if (self->options->no_trigger_models && !body.class.merges && add_trigger_bounds(self, entity))
        return BSP_OK;
    if (body.class.merges || is_prefab || entity->brushes.count > 0 || entity->patches.count > 0)
        return add_body(self, entity, classname, &body);
    if (has_origin)
        BSP_LAST(scene->entities).flags = seed_flags(self, entity, classname);
    return BSP_OK;
}

static void warn_of_unread_numbers(const map_reader *self)
{
    const bsp_map_document *const document = &self->document;
    bool found = false;
    for (uint32_t i = 0; i < document->texdefs.count; i++)
        found |= document->texdefs.items[i]->numbers.contents != 0 ||
                 document->texdefs.items[i]->numbers.flags != 0;
    if (found && bsp_game_of(document->game)->contents_bits == 0)
        bsp_warn(self->reading->warnings, BSP_NOWHERE,
                 "ignoring the Quake 2 contents and flags of faces, since the game is %s",
                 bsp_game_names[document->game]);
}

static void prepare(map_reader *self)
{
    const bsp_map_document *const document = &self->document;
    self->objects = bsp_alloc_nones(self->reading->scratch, document->entities.count);
    for (uint32_t i = 0; i < document->entities.count; i++) {
        const bsp_map_entity *const entity = &document->entities.items[i];
        const char *const name = value_or(self, entity, "targetname", NULL);
        if (name && !entity->omitted)
            bsp_string_map_add(self->reading->scratch, &self->by_targetname, name, i);
    }

    bsp_scene *const scene = self->scene;
    scene->up = BSP_UP_Z;
    scene->kind = BSP_SOURCE_MAP;
    scene->game = document->game;
    size_t faces = 0;
    for (uint32_t i = 0; i < document->brushes.count; i++)
        faces += document->brushes.items[i].face_count;
    BSP_RESERVE(scene->arena, scene->brushes, document->brushes.count);
    BSP_RESERVE(scene->arena, scene->surfaces, faces);
    BSP_RESERVE(scene->arena, scene->points, 3 * faces);
}

/* `path` is NULL for the main input. */
static bsp_status add_document(map_reader self, const char *path, bsp_bytes contents)
{
    bsp_status status = bsp_map_read_document(self.reading, path, contents, &self.document);
    if (status != BSP_OK)
        return status;
    prepare(&self);
    warn_of_unread_numbers(&self);

    const bsp_map_entity *const entities = self.document.entities.items;
    for (uint32_t i = 0; status == BSP_OK && i < self.document.entities.count; i++)
        if (i == 0 || !entities[i].omitted)
            status = add_entity(&self, &entities[i]);
    for (uint32_t i = 0; i < self.document.entities.count; i++)
        if (self.objects[i] != BSP_NONE && entities[i].parent != BSP_NONE)
            self.scene->objects.items[self.objects[i]].parent = self.objects[entities[i].parent];
    return status;
}

/* The map is sought beside the main input, and then in the working folder. */
static bsp_status add_other_map(map_reader self, const char *name)
{
    const bsp_reading *const reading = self.reading;
    const bsp_loader *const loader = &reading->options->loader;
    bsp_scene *const scene = self.scene;
    const char *path = bsp_path_beside(scene->arena, reading->source->paths.items[0], name);
    bsp_bytes contents;
    if (loader->load(loader->context, reading->scratch, path, &contents, reading->err) != BSP_OK) {
        path = bsp_alloc_printf(scene->arena, "%s", name);
        const bsp_status status =
            loader->load(loader->context, reading->scratch, path, &contents, reading->err);
        if (status != BSP_OK)
            return status;
        name = bsp_path_name(name);
    }
    self.file = store(scene, name);
    BSP_PUSH(scene->arena, reading->source->paths, path);
    BSP_PUSH(scene->arena, scene->included, (bsp_included_file){self.file, path});
    self.options->game = scene->game;
    return add_document(self, path, contents);
}

bsp_status bsp_read_map(const bsp_reading *reading, bsp_bytes contents)
{
    bsp_import_options options = *reading->options;
    bsp_reading with_settings = *reading;
    with_settings.options = &options;
    const map_reader reader = {
        .reading = &with_settings, .scene = reading->scene, .options = &options.map};
    const bsp_status status = add_document(reader, NULL, contents);
    return status == BSP_OK && options.map.added ? add_other_map(reader, options.map.added)
                                                 : status;
}
