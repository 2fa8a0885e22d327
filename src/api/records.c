/* Read access to a level's entities, objects, faces and materials. */
#include <string.h>

#include "api/handle.h"
#include "query/camera.h"
#include "query/locate.h"

bspz_status bspz_get_info(const bspz_level *level, bspz_info *info)
{
    if (!level || !info)
        return BSPZ_BAD_CALL;
    const bsp_level *const stored = &level->stored;
    *info = (bspz_info){.metadata = level->metadata,
                        .model_count = stored->models.count,
                        .entity_count = stored->scene.entities.count,
                        .material_count = stored->scene.materials.count,
                        .cluster_count = stored->clusters.count,
                        .object_count = stored->scene.objects.count,
                        .up = bsp_vec3_out(bsp_level_up(stored))};
    return BSPZ_OK;
}

static const bsp_entity *entity_at(const bspz_level *level, uint32_t index)
{
    return level && index < level->stored.scene.entities.count
               ? &level->stored.scene.entities.items[index]
               : NULL;
}

bspz_status bspz_get_entity(const bspz_level *level, uint32_t index, bspz_entity *entity)
{
    const bsp_entity *const stored = entity_at(level, index);
    if (!stored || !entity)
        return BSPZ_BAD_CALL;
    *entity = (bspz_entity){bsp_vec3_out(stored->origin), stored->model, stored->pairs.count};
    return BSPZ_OK;
}

const char *bspz_entity_key(const bspz_level *level, uint32_t entity, uint32_t index)
{
    const bsp_entity *const stored = entity_at(level, entity);
    if (!stored || index >= stored->pairs.count)
        return NULL;
    const bsp_scene *const scene = &level->stored.scene;
    return bsp_scene_string(scene, scene->pairs.items[stored->pairs.first + index].key);
}

const char *bspz_entity_value(const bspz_level *level, uint32_t entity, const char *key)
{
    return entity_at(level, entity) && key ? bsp_scene_value(&level->stored.scene, entity, key)
                                           : NULL;
}

const char *bspz_material_name(const bspz_level *level, uint32_t material)
{
    return level && material < level->stored.scene.materials.count
               ? bsp_scene_material_name(&level->stored.scene, material)
               : NULL;
}

bspz_status bspz_get_object(const bspz_level *level, uint32_t index, bspz_object *object)
{
    if (!level || index >= level->stored.scene.objects.count || !object)
        return BSPZ_BAD_CALL;
    const bsp_scene *const scene = &level->stored.scene;
    const bsp_object *const stored = &scene->objects.items[index];
    const bool is_gone = level->editing && level->object_is_removed(level->editing, index);
    *object = (bspz_object){.name = is_gone ? NULL : bsp_scene_string(scene, stored->name),
                            .parent = stored->parent,
                            .model = stored->model,
                            .mobility = stored->mobility};
    memcpy(object->transform, stored->transform, sizeof object->transform);
    return BSPZ_OK;
}

/* A mapping takes points as they were given, so the object's transform is undone first. */
static void map_in_model(const bsp_object *object, const double given[4], double row[4])
{
    bsp_vec3 columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] =
            bsp_vec3_of(object->transform[0][i], object->transform[1][i], object->transform[2][i]);
    const double volume = bsp_vec3_dot(columns[0], bsp_vec3_cross(columns[1], columns[2]));
    bsp_vec3 gradient = bsp_vec3_of(0, 0, 0);
    for (int i = 0; i < 3 && volume != 0; i++) {
        const bsp_vec3 across = bsp_vec3_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]);
        gradient = bsp_vec3_add(gradient, bsp_vec3_scale(across, given[i] / volume));
    }
    for (int i = 0; i < 3; i++)
        row[i] = gradient.v[i];
    row[3] = given[3] - bsp_vec3_dot(gradient, columns[3]);
}

bspz_status bspz_get_face(const bspz_level *level, uint32_t model, uint32_t number, bspz_face *face)
{
    if (!bsp_has_model(level, model) || number >= level->index.models[model].drawn.count || !face)
        return BSPZ_BAD_CALL;
    const bsp_scene *const scene = &level->stored.scene;
    const bsp_trace_face *const drawn = bsp_drawn_trace_face(&level->index, model, number);
    const bsp_surface *const surface = bsp_drawn_surface(&level->index, drawn);
    *face = (bspz_face){.plane = bsp_plane_out(drawn->plane),
                        .points = (const bspz_vec3 *)drawn->points,
                        .point_count = drawn->count,
                        .material = surface->material,
                        .object = surface->object,
                        .contents = drawn->contents,
                        .in_texels = !(surface->flags & BSP_SURFACE_REPEATS)};
    for (int i = 0; i < 2; i++)
        map_in_model(&scene->objects.items[surface->object],
                     scene->mappings.items[surface->mapping].rows[i], face->texture[i]);
    return BSPZ_OK;
}

const uint8_t *bspz_pvs_row(const bspz_level *level, uint32_t cluster)
{
    return level && cluster < level->stored.clusters.count ? bsp_pvs_row(&level->stored, cluster)
                                                           : NULL;
}

bspz_status bspz_get_face_changes(const bspz_level *level, bspz_face_changes *changes)
{
    if (!level || !changes)
        return BSPZ_BAD_CALL;
    *changes = level->face_changes;
    return BSPZ_OK;
}
