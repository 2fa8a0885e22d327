#include "formats/map/prefab.h"

#include <string.h>

#include "common/base/file.h"
#include "common/base/text.h"
#include "common/geometry/angle.h"

enum { DEEPEST_NESTING = 16, MOST_PLACED = 1 << 20 };

/* Scales are held within this factor of 1, so that nested ones stay finite. */
#define LARGEST_SCALE 1e6

struct bsp_map_prefab {
    bsp_map_document document;
    const char *name; /* From the main input's folder. */
    bsp_string stored_name;
};

/* A file that is being placed, and how far that has got. */
typedef struct frame {
    const bsp_map_prefab *file;
    uint32_t object;
    uint32_t next_entity;
} frame;

typedef struct placement {
    const bsp_reading *reading;
    bsp_map_prefabs *prefabs;
    bsp_map_body *body;
    frame frames[1 + DEEPEST_NESTING]; /* The first is the main input's. */
    uint32_t depth;
} placement;

bool bsp_map_is_prefab(const bsp_map_document *document, const bsp_map_entity *entity)
{
    const char *const classname = bsp_map_value(document, entity, "classname");
    return classname && bsp_text_equal(classname, "misc_external_map");
}

/* Without "." and "folder/..", so that a file has one name however it is reached. */
static const char *normalise_path(bsp_arena *arena, const char *name)
{
    char *const tidy = BSP_NEW(arena, char, strlen(name) + 2);
    size_t length = 0;
    if (*name == '/')
        tidy[length++] = '/';
    for (size_t fixed = length; *name; name += *name == '/') {
        const size_t part = strcspn(name, "/");
        const bool upward = part == 2 && strncmp(name, "..", part) == 0;
        if (upward && length > fixed) {
            for (length--; length > fixed && tidy[length - 1] != '/';)
                length--;
        } else if (part > 1 || (part == 1 && *name != '.')) {
            memcpy(tidy + length, name, part);
            length += part;
            tidy[length++] = '/';
            fixed = upward ? length : fixed;
        }
        name += part;
    }
    tidy[length > 0 ? length - 1 : 0] = '\0';
    return tidy;
}

static bsp_status read_file(const placement *self, const char *name, const char *path,
                            bsp_place place)
{
    const bsp_reading *const reading = self->reading;
    const bsp_loader *const loader = &reading->options->loader;
    bsp_bytes contents;
    bsp_error cause;
    const bsp_status status =
        loader->load(loader->context, reading->scratch, path, &contents, &cause);
    if (status != BSP_OK)
        return bsp_fail(reading->err, status, place, "the prefab %s: %s", path, cause.message);

    bsp_scene *const scene = reading->scene;
    bsp_map_prefab *const file = BSP_NEW(reading->scratch, bsp_map_prefab, 1);
    file->name = name;
    file->stored_name = bsp_scene_add_string(scene, name, strlen(name));
    BSP_PUSH(reading->scratch, self->prefabs->files, file);
    path = bsp_alloc_printf(scene->arena, "%s", path);
    BSP_PUSH(scene->arena, reading->source->paths, path);
    BSP_PUSH(scene->arena, scene->included, (bsp_included_file){file->stored_name, path});
    return bsp_map_read_document(reading, path, contents, &file->document);
}

/* Reads the file that an entity of the innermost frame names, unless that was done before. */
static bsp_status find_file(const placement *self, const bsp_map_entity *entity,
                            const bsp_map_prefab **found)
{
    const bsp_reading *const reading = self->reading;
    const bsp_map_prefab *const host = self->frames[self->depth].file;
    const bsp_place place = {host->document.file, entity->line};
    const char *const value = bsp_map_value(&host->document, entity, "_external_map");
    if (!value || !*value)
        return bsp_fail(reading->err, BSP_BAD_INPUT, place,
                        "misc_external_map needs a file name in \"_external_map\"");
    char *const relative = bsp_alloc_printf(reading->scratch, "%s", value);
    for (char *at = relative; (at = strchr(at, '\\'));)
        *at = '/';

    const char *const name =
        normalise_path(reading->scratch, bsp_path_beside(reading->scratch, host->name, relative));
    for (uint32_t i = 0; i <= self->depth; i++)
        if (strcmp(name, self->frames[i].file->name) == 0)
            return bsp_fail(reading->err, BSP_BAD_INPUT, place, "the prefab %s includes itself",
                            name);
    if (self->depth == DEEPEST_NESTING)
        return bsp_fail(reading->err, BSP_BAD_INPUT, place,
                        "prefabs are nested deeper than the limit of %d", DEEPEST_NESTING);

    bsp_map_prefabs *const prefabs = self->prefabs;
    const uint32_t index =
        bsp_string_map_add(reading->scratch, &prefabs->by_name, name, prefabs->files.count);
    bsp_status status = BSP_OK;
    if (index == prefabs->files.count) {
        const char *const host_path = place.file ? place.file : reading->source->paths.items[0];
        status =
            read_file(self, name, bsp_path_beside(reading->scratch, host_path, relative), place);
    }
    *found = status == BSP_OK ? prefabs->files.items[index] : NULL;
    return status;
}

/* Puts a turn about one of the object's own axes before its transform. */
static void turn_about(bsp_object *object, int axis, double degrees)
{
    const bsp_turn turn = bsp_turn_of(degrees);
    for (int row = 0; row < 3; row++) {
        double *const u = &object->transform[row][(axis + 1) % 3];
        double *const v = &object->transform[row][(axis + 2) % 3];
        const double turned_u = *u * turn.cosine + *v * turn.sine;
        *v = *v * turn.cosine - *u * turn.sine;
        *u = turned_u;
    }
}

static bool has_valid_scale(const bsp_object *object)
{
    for (int axis = 0; axis < 3; axis++) {
        const double scale = bsp_vec3_length(bsp_vec3_of(
            object->transform[0][axis], object->transform[1][axis], object->transform[2][axis]));
        if (!(scale >= 1 / LARGEST_SCALE && scale <= LARGEST_SCALE))
            return false;
    }
    return true;
}

/* Puts the entity's scale, then its roll, pitch and yaw, then its origin before the transform.
 * Returns the key that is at fault, or NULL. */
static const char *compose_transform(const bsp_map_document *document, const bsp_map_entity *entity,
                                     bsp_object *object)
{
    bsp_vec3 origin;
    bsp_map_vector(document, entity, "origin", &origin);
    bsp_vec3 placed;
    for (int row = 0; row < 3; row++) {
        double *const terms = object->transform[row];
        terms[3] += bsp_vec3_dot(bsp_vec3_of(terms[0], terms[1], terms[2]), origin);
        placed.v[row] = terms[3];
    }
    if (!bsp_map_in_range(placed))
        return "origin";

    bsp_vec3 angles;
    bsp_vec3 yaw;
    bsp_map_vector(document, entity, "_external_map_angles", &angles);
    bsp_map_vector(document, entity, "_external_map_angle", &yaw);
    if (!bsp_map_in_range(angles) || !bsp_map_in_range(yaw))
        return bsp_map_in_range(yaw) ? "_external_map_angles" : "_external_map_angle";
    turn_about(object, 2, bsp_vec3_length(angles) > 0 ? angles.v[1] : yaw.v[0]);
    turn_about(object, 1, angles.v[0]);
    turn_about(object, 0, angles.v[2]);

    bsp_vec3 scale;
    const uint32_t given = bsp_map_vector(document, entity, "_external_map_scale", &scale);
    for (int row = 0; row < 3 && given > 0; row++)
        for (int axis = 0; axis < 3; axis++)
            object->transform[row][axis] *= scale.v[given == 1 ? 0 : axis];
    return has_valid_scale(object) ? NULL : "_external_map_scale";
}

/* Starts a frame for the file that an entity names, and adds that file's own geometry. */
static bsp_status enter(placement *self, const bsp_map_entity *entity)
{
    const bsp_reading *const reading = self->reading;
    const frame *const host = &self->frames[self->depth];
    const bsp_place place = {host->file->document.file, entity->line};
    const bsp_map_prefab *file = NULL;
    bsp_status status = find_file(self, entity, &file);
    if (!file)
        return status;
    const bsp_map_document *const document = &file->document;
    self->prefabs->placed +=
        document->entities.count + document->brushes.count + document->patches.count;
    if (self->prefabs->placed > MOST_PLACED)
        return bsp_fail(reading->err, BSP_BAD_INPUT, place,
                        "prefabs bring in more than the limit of %d entities and brushes",
                        MOST_PLACED);

    bsp_scene *const scene = reading->scene;
    bsp_object object = scene->objects.items[host->object];
    object.name = BSP_EMPTY_STRING;
    object.file = file->stored_name;
    object.parent = host->object;
    object.mobility = 0;
    const char *const fault = compose_transform(&host->file->document, entity, &object);
    if (fault)
        return bsp_fail(reading->err, BSP_BAD_INPUT, place,
                        "the prefab's \"%s\" is NaN or out of range", fault);
    const uint32_t added = scene->objects.count;
    BSP_PUSH(scene->arena, scene->objects, object);
    self->frames[++self->depth] = (frame){file, added, 0};

    for (uint32_t i = 0; status == BSP_OK && i < document->entities.count; i++)
        if (!document->entities.items[i].omitted)
            status = bsp_map_add_geometry(reading, document, &document->entities.items[i], added,
                                          self->body);
    return status;
}

bsp_status bsp_map_place_prefab(const bsp_reading *reading, bsp_map_prefabs *prefabs,
                                const bsp_map_document *document, const bsp_map_entity *entity,
                                uint32_t object, bsp_map_body *body)
{
    const bsp_map_prefab main_input = {*document, bsp_path_name(reading->source->paths.items[0]),
                                       BSP_EMPTY_STRING};
    placement self = {reading, prefabs, body, .frames = {{&main_input, object, 0}}};
    bsp_status status = enter(&self, entity);
    while (status == BSP_OK && self.depth > 0) {
        frame *const top = &self.frames[self.depth];
        const bsp_map_document *const inner = &top->file->document;
        if (top->next_entity == inner->entities.count) {
            self.depth--;
            continue;
        }
        const bsp_map_entity *const next = &inner->entities.items[top->next_entity++];
        if (!next->omitted && bsp_map_is_prefab(inner, next))
            status = enter(&self, next);
    }
    return status;
}
