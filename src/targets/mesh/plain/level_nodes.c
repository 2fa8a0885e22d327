#include "targets/mesh/plain/level_nodes.h"

#include <string.h>

#include "common/base/text.h"
#include "common/geometry/angle.h"
#include "common/scene/mobility.h"
#include "targets/mesh/axes.h"

static void translate(plain_builder *builder, const bsp_scene *scene, uint32_t node,
                      bsp_vec3 offset)
{
    plain_place_node(builder, node, "translation", glb_axes(scene->up, offset).v, 3);
}

/* The editor's own keys are left out. So is one that would pass for a mark of ours. */
static json_t *keys_of(bsp_arena *arena, const bsp_scene *scene, const bsp_entity *entity)
{
    json_t *const keys = bsp_json_own(arena, json_object());
    for (uint32_t i = entity->pairs.first; i < bsp_range_end(entity->pairs); i++) {
        const char *key = bsp_text_utf8(arena, bsp_scene_string(scene, scene->pairs.items[i].key));
        if (bsp_text_equal(key, "mobility") || bsp_text_equal(key, "bsp_chunk"))
            key = bsp_alloc_printf(arena, "entity_%s", key);
        if (!bsp_text_starts_with(key, "_tb_"))
            bsp_json_set(
                arena, keys, key,
                bsp_json_name(arena, bsp_scene_string(scene, scene->pairs.items[i].value)));
    }
    return json_incref(keys);
}

/* In degrees about the up axis. An "angle" of -1 or -2 means up or down, and is no yaw. */
static double yaw_of(const bsp_scene *scene, uint32_t entity)
{
    const char *const angles = bsp_scene_value(scene, entity, "angles");
    const char *text = angles ? angles : bsp_scene_value(scene, entity, "angle");
    double yaw = 0;
    for (int i = 0; text && i < (angles ? 2 : 1); i++)
        text = bsp_text_number(text + strspn(text, " \t"), &yaw);
    return text && isfinite(yaw) && (angles || (yaw != -1 && yaw != -2)) ? yaw : 0;
}

static uint32_t add_entity(plain_builder *builder, const bsp_scene *scene, uint32_t number)
{
    const char *name = bsp_scene_value(scene, number, "targetname");
    if (!name || !*name)
        name = bsp_scene_value(scene, number, "classname");
    const bsp_entity *const entity = &scene->entities.items[number];
    const uint32_t node = plain_add_node(builder, name ? name : "", BSP_NONE, entity->model != 0,
                                         keys_of(builder->arena, scene, entity));
    if (entity->model == BSP_NONE) {
        const bsp_turn half = bsp_turn_of(yaw_of(scene, number) / 2);
        plain_place_node(builder, node, "rotation", (const double[]){0, half.sine, 0, half.cosine},
                         4);
    }
    return node;
}

/* Returns each model's node. A mesh's world has none. */
static const uint32_t *add_entities(plain_builder *builder, const bsp_scene *scene, uint32_t model)
{
    uint32_t *const nodes = bsp_alloc_nones(builder->arena, scene->model_count);
    for (uint32_t i = 0; i < scene->entities.count; i++) {
        const bsp_entity *const entity = &scene->entities.items[i];
        if (entity->flags & BSP_ENTITY_MERGED || (model != BSP_NONE && entity->model != model))
            continue;
        const uint32_t node = add_entity(builder, scene, i);
        bsp_vec3 offset =
            entity->model == BSP_NONE ? bsp_vec3_of(0, 0, 0) : scene->precision.origin;
        if (model == BSP_NONE && entity->model != 0)
            offset = bsp_vec3_add(offset, entity->origin);
        translate(builder, scene, node, offset);
        if (entity->model != BSP_NONE && nodes[entity->model] == BSP_NONE)
            nodes[entity->model] = node;
    }
    if (!bsp_scene_is_mesh(scene) && nodes[0] == BSP_NONE && (model == 0 || model == BSP_NONE)) {
        nodes[0] = plain_add_node(builder, "world", BSP_NONE, false, NULL);
        translate(builder, scene, nodes[0], scene->precision.origin);
    }
    return nodes;
}

static uint32_t add_object(plain_builder *builder, const bsp_scene *scene, const bsp_object *object,
                           uint32_t parent, bool moves)
{
    const uint32_t node = plain_add_node(
        builder, bsp_scene_string(scene, object->name), parent, moves,
        object->mobility > 0 ? json_pack("{sI}", "mobility", (json_int_t)object->mobility) : NULL);
    if (parent == BSP_NONE)
        translate(builder, scene, node, scene->precision.origin);
    return node;
}

const uint32_t *plain_add_level_nodes(plain_builder *builder, const bsp_scene *scene,
                                      uint32_t model)
{
    bsp_arena *const arena = builder->arena;
    const bsp_object *const objects = scene->objects.items;
    const uint32_t *const model_nodes = add_entities(builder, scene, model);
    const uint32_t *const mobilities = bsp_scene_mobilities(arena, scene);
    uint32_t *const nodes = bsp_alloc_nones(arena, scene->objects.count);
    bool *const needs_node = BSP_NEW(arena, bool, scene->objects.count);
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        needs_node[i] =
            (bsp_scene_is_mesh(scene) || mobilities[i] > 0) && (model == 0 || model == BSP_NONE);
        if (!needs_node[i])
            nodes[i] = model_nodes[objects[i].model];
    }

    /* A parent may come later than its child, and must get its node first. */
    bsp_indices chain = {0};
    for (uint32_t i = 0; i < scene->objects.count; i++) {
        for (uint32_t at = i; at != BSP_NONE && needs_node[at] && nodes[at] == BSP_NONE;
             at = objects[at].parent)
            BSP_PUSH(arena, chain, at);
        while (chain.count > 0) {
            const uint32_t object = BSP_POP(chain);
            const uint32_t parent = objects[object].parent;
            nodes[object] =
                add_object(builder, scene, &objects[object],
                           parent != BSP_NONE && needs_node[parent] ? nodes[parent] : BSP_NONE,
                           mobilities[object] > 0);
        }
    }
    return nodes;
}
