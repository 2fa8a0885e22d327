#include "formats/map/geometry.h"

#include <string.h>

#include "common/scene/shape.h"
#include "formats/limits.h"
#include "formats/map/meaning.h"
#include "formats/map/patch.h"
#include "formats/map/texdef.h"

typedef struct placer {
    const bsp_reading *reading;
    bsp_scene *scene;
    const bsp_map_document *document;
    bsp_map_body *body;
    bsp_map_class class;
    uint32_t object;
    bool mirrored;   /* By the object's transform, so that points must be listed backward. */
    bool moved;      /* By that or by the origin, so that points must be checked again. */
    bsp_vec3 origin; /* Of the entity, for brushes that are relative to it. */
} placer;

static bsp_place place_of(const placer *self, uint32_t line)
{
    return (bsp_place){self->document->file, line};
}

/* Until the scene is finished a step is a unit. */
static bsp_vec3 in_world(const placer *self, bsp_vec3 point)
{
    return bsp_scene_point_in_steps(self->scene, self->object, point);
}

static void resolve_texdef(const placer *self, bsp_map_texdef *texdef)
{
    if (texdef->material == BSP_NONE) {
        texdef->material = bsp_scene_material(self->scene, texdef->name, strlen(texdef->name));
        texdef->meaning = bsp_map_meaning_of(texdef, self->document->game);
        if (texdef->number_count >= 2)
            texdef->stored_numbers = bsp_scene_side_numbers(self->scene, &texdef->numbers);
    }
}

static void add_side(const placer *self, bsp_scene *scene, const bsp_map_brush *brush,
                     const bsp_map_face *face, bsp_surface side)
{
    side.line = face->line;
    side.points = (bsp_range){scene->points.count, 3};
    BSP_PUSH(scene->arena, scene->surfaces, side);
    bsp_vec3 *const points = BSP_EXTEND(scene->arena, scene->points, 3);
    for (int i = 0; i < 3; i++) {
        const bsp_vec3 point = face->points[self->mirrored ? 2 - i : i];
        points[i] = brush->relative ? bsp_vec3_add(point, self->origin) : point;
    }
}

bsp_box bsp_map_bounds_of_brushes(const bsp_scene *scene)
{
    const bsp_polygon **const sides =
        BSP_NEW_ZEROED(scene->arena, const bsp_polygon *, scene->surfaces.count);
    for (uint32_t i = 0; i < scene->brushes.count; i++)
        bsp_brush_polygons(scene->arena, scene, i, sides + scene->brushes.items[i].sides.first);
    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        for (uint32_t j = 0; sides[i] && j < sides[i]->count; j++)
            bsp_box_add(&box, bsp_scene_to_units(scene, sides[i]->corners[j].at));
    return box;
}

/* The brush's bounds in the world, from a scene of its own. They are empty if it is not sound. */
static bsp_box measure_brush(const placer *self, const bsp_map_brush *brush)
{
    bsp_arena *const arena = bsp_arena_child(self->reading->scratch);
    bsp_scene alone;
    bsp_scene_init(&alone, arena, BSP_UP_Z);
    alone.kind = BSP_SOURCE_MAP;
    bsp_scene_add_object(&alone, 0);
    memcpy(alone.objects.items->transform, self->scene->objects.items[self->object].transform,
           sizeof alone.objects.items->transform);
    BSP_PUSH(arena, alone.brushes, (bsp_brush){.sides = {0, brush->face_count}});
    for (uint32_t i = 0; i < brush->face_count; i++)
        add_side(self, &alone, brush, &brush->faces[i], (bsp_surface){0});
    bsp_scene_finish(&alone, &(bsp_finish_options){.workers = 1});
    const bsp_box box = bsp_map_bounds_of_brushes(&alone);
    bsp_arena_free(arena);
    return box;
}

static void take_pivot(const placer *self, const bsp_map_brush *brush)
{
    const char *fault = NULL;
    if (self->class.merges) {
        fault = "belongs to the world";
    } else if (self->body->has_pivot) {
        fault = "is its entity's second";
    } else {
        const bsp_box box = measure_brush(self, brush);
        self->body->pivot = bsp_vec3_lerp(box.min, box.max, 0.5);
        self->body->has_pivot = !bsp_box_is_empty(&box) && bsp_map_in_range(self->body->pivot);
        fault = self->body->has_pivot ? NULL : "is flat or open";
    }
    if (fault)
        bsp_warn(self->reading->warnings, place_of(self, brush->line),
                 "entity %u: skipping an origin brush that %s",
                 self->scene->objects.items[self->object].entity, fault);
}

static const char *last_brush_name(const placer *self)
{
    return bsp_scene_describe_brush(self->reading->scratch, self->scene,
                                    self->scene->brushes.count - 1);
}

static void add_brush(const placer *self, const bsp_map_brush *brush)
{
    bsp_scene *const scene = self->scene;
    const bsp_map_class *const class = &self->class;
    for (uint32_t i = 0; i < brush->face_count; i++)
        resolve_texdef(self, brush->faces[i].texdef);
    const bsp_map_brush_kind kind = bsp_map_classify_brush(class, brush);
    if (kind.role == BSP_TEXTURE_ORIGIN)
        take_pivot(self, brush);
    else if (kind.role == BSP_TEXTURE_UNSUPPORTED)
        bsp_warn(self->reading->warnings, place_of(self, brush->line),
                 "entity %u: skipping a brush of %.64s, which is not supported",
                 scene->objects.items[self->object].entity, brush->faces[0].texdef->name);
    if (kind.role == BSP_TEXTURE_ORIGIN || kind.role == BSP_TEXTURE_UNSUPPORTED || kind.omitted)
        return;
    BSP_PUSH(scene->arena, scene->brushes,
             (bsp_brush){.sides = {scene->surfaces.count, brush->face_count},
                         .object = self->object,
                         .type = kind.type,
                         .flags = class->keeps_faces ? BSP_BRUSH_KEEPS_FACES : 0,
                         .line = brush->line,
                         .clips = kind.clips,
                         .omitted_hulls = kind.omitted_hulls,
                         .chop_order = class->chop_order,
                         .texture_contents = kind.texture_contents});
    if (kind.is_textured_hint)
        bsp_warn(self->reading->warnings, place_of(self, brush->line),
                 "%s: a hint face makes it empty, so its other textures are not drawn",
                 last_brush_name(self));
    if (kind.mixed)
        bsp_warn(self->reading->warnings, place_of(self, brush->line),
                 "%s: its textures stand for different contents; the first decides",
                 last_brush_name(self));

    for (uint32_t i = 0; i < brush->face_count; i++) {
        const bsp_map_face *const face = &brush->faces[i];
        bool replaced = false;
        add_side(self, scene, brush, face,
                 (bsp_surface){.material = face->texdef->material,
                               .mapping = bsp_map_face_mapping(scene, face, &replaced),
                               .flags = bsp_map_side_flags(class, &kind, face->texdef),
                               .brush = scene->brushes.count - 1,
                               .object = self->object,
                               .numbers = face->texdef->stored_numbers});
        if (replaced)
            bsp_warn(self->reading->warnings, place_of(self, face->line),
                     "%s: resetting a texture alignment that is NaN, out of range or edge-on",
                     last_brush_name(self));
    }
}

static void add_patch(const placer *self, const bsp_map_patch *patch)
{
    if (!bsp_map_patch_is_valid(patch)) {
        bsp_warn(self->reading->warnings, place_of(self, patch->line),
                 "entity %u: skipping a patch of %u by %u points: both must be odd and at least 3",
                 self->scene->objects.items[self->object].entity, patch->size[0], patch->size[1]);
        return;
    }
    resolve_texdef(self, patch->texdef);
    const bsp_outline model = {.material = patch->texdef->material,
                               .flags = bsp_map_patch_flags(&self->class, patch->texdef),
                               .object = self->object,
                               .line = patch->line};
    bsp_map_tessellate(self->scene, self->reading->scratch, patch, model, self->mirrored);
}

static bool brush_stays_in_range(const placer *self, const bsp_map_brush *brush)
{
    const bsp_vec3 shift = brush->relative ? self->origin : bsp_vec3_of(0, 0, 0);
    for (uint32_t i = 0; self->moved && i < 3 * brush->face_count; i++)
        if (!bsp_map_in_range(
                in_world(self, bsp_vec3_add(brush->faces[i / 3].points[i % 3], shift))))
            return false;
    return true;
}

static bool patch_stays_in_range(const placer *self, const bsp_map_patch *patch)
{
    for (uint32_t i = 0; self->moved && i < patch->size[0] * patch->size[1]; i++)
        if (!bsp_map_in_range(in_world(self, patch->points[i].at)))
            return false;
    return true;
}

/* Whether the scene can take a brush or a patch that counts as so many sides. */
static bsp_status check_limits(const placer *self, bool in_range, uint32_t sides, uint32_t line)
{
    const bsp_scene *const scene = self->scene;
    if (!in_range)
        return bsp_fail(self->reading->err, BSP_BAD_INPUT, place_of(self, line),
                        "once it is in place, a coordinate is out of range: the limit is %.0f",
                        BSP_LARGEST_MAP_COORDINATE);
    if (scene->surfaces.count + scene->outlines.count * BSP_SIDES_A_PATCH_PIECE + sides >
        BSP_MOST_MAP_SIDES)
        return bsp_fail(self->reading->err, BSP_BAD_INPUT, place_of(self, line),
                        "the map has more than the limit of %d brush sides, counting each piece of "
                        "a patch as %d",
                        BSP_MOST_MAP_SIDES, BSP_SIDES_A_PATCH_PIECE);
    return BSP_OK;
}

bsp_status bsp_map_add_geometry(const bsp_reading *reading, const bsp_map_document *document,
                                const bsp_map_entity *entity, uint32_t object, bsp_map_body *body)
{
    placer self = {.reading = reading,
                   .scene = reading->scene,
                   .document = document,
                   .body = body,
                   .class = body->class,
                   .object = object,
                   .mirrored = bsp_object_mirrors(&reading->scene->objects.items[object])};
    if (bsp_map_class_is_omitted(&self.class))
        return BSP_OK;
    bsp_map_read_face_keys(document, entity, &self.class);
    const bool has_origin = entity != document->entities.items &&
                            bsp_map_vector(document, entity, "origin", &self.origin) > 0;
    self.moved = has_origin || document->file;

    bsp_status status = BSP_OK;
    for (uint32_t i = 0; status == BSP_OK && i < entity->brushes.count; i++) {
        const bsp_map_brush *const brush = &document->brushes.items[entity->brushes.first + i];
        status =
            check_limits(&self, brush_stays_in_range(&self, brush), brush->face_count, brush->line);
        if (status == BSP_OK)
            add_brush(&self, brush);
    }
    for (uint32_t i = 0; status == BSP_OK && i < entity->patches.count; i++) {
        const bsp_map_patch *const patch = &document->patches.items[entity->patches.first + i];
        const uint32_t pieces =
            bsp_map_patch_is_valid(patch) ? bsp_map_patch_piece_count(patch) : 0;
        status = check_limits(&self, patch_stays_in_range(&self, patch),
                              pieces * BSP_SIDES_A_PATCH_PIECE, patch->line);
        if (status == BSP_OK)
            add_patch(&self, patch);
    }
    return status;
}
