#include "targets/mesh/culling.h"

#include "common/base/text.h"

enum { FORMAT_VERSION = 1, NO_CLUSTER = -1 };

json_t *glb_numbers(bsp_arena *arena, const double *numbers, uint32_t count)
{
    json_t *const array = bsp_json_own(arena, json_array());
    for (uint32_t i = 0; i < count; i++)
        bsp_json_append(arena, array, json_real(numbers[i]));
    return json_incref(array);
}

typedef struct tree_reducer {
    const bsp_level *level;
    /* By node: how a parent refers to it. That is its number among those that are kept, or else
     * NO_CLUSTER, less one more than the number of the cluster that it is. */
    json_int_t *codes;
} tree_reducer;

static json_int_t code_of_cluster(uint32_t cluster)
{
    return cluster == BSP_NONE ? NO_CLUSTER : NO_CLUSTER - 1 - (json_int_t)cluster;
}

static json_int_t code_of(const tree_reducer *self, bsp_child child)
{
    return bsp_is_leaf(child)
               ? code_of_cluster(self->level->leaves.items[bsp_leaf_index(child)].cluster)
               : self->codes[child];
}

/* Drops each node whose two sides give one answer. Children come before their parents. */
static void add_tree(bsp_arena *arena, const bsp_level *level, json_t *culling)
{
    const bsp_model *const world = &level->models.items[0];
    const tree_reducer self = {level, BSP_NEW(arena, json_int_t, world->nodes.count)};
    json_t *const nodes = bsp_json_own(arena, json_array());
    for (uint32_t i = world->nodes.count; i-- > 0;) {
        const bsp_node *const node = &level->nodes.items[i];
        const json_int_t front = code_of(&self, node->children[BSP_FRONT]);
        const json_int_t back = code_of(&self, node->children[BSP_BACK]);
        self.codes[i] = front == back ? front : (json_int_t)json_array_size(nodes);
        if (front == back)
            continue;
        const bsp_plane *const planes = bsp_level_planes(level);
        const bsp_vec3 normal = glb_axes(level->scene.up, bsp_plane_normal(planes, node->plane));
        const double offset = bsp_plane_offset(planes, node->plane) * level->scene.precision.step;
        bsp_json_append(arena, nodes,
                        json_pack("[ffffII]", normal.x, normal.y, normal.z, offset, front, back));
    }
    bsp_json_set(arena, culling, "root", json_integer(code_of(&self, world->root)));
    bsp_json_set(arena, culling, "nodes", json_incref(nodes));
}

static void add_frame(bsp_arena *arena, const bsp_level *level, json_t *culling)
{
    bsp_box box = bsp_box_empty();
    for (int side = 0; side < 2; side++) {
        bsp_vec3 corner;
        for (int axis = 0; axis < 3; axis++) {
            const bsp_plane_ref wall = level->models.items[0].frame.walls[axis][side];
            corner.v[axis] = bsp_level_planes(level)[bsp_plane_index(wall)].offset;
        }
        bsp_box_add(&box, glb_axes(level->scene.up, bsp_scene_to_units(&level->scene, corner)));
    }
    bsp_json_set(arena, culling, "min", glb_numbers(arena, box.min.v, 3));
    bsp_json_set(arena, culling, "max", glb_numbers(arena, box.max.v, 3));
}

json_t *glb_culling(bsp_arena *arena, const bsp_level *level)
{
    json_t *const culling =
        bsp_json_own(arena, json_pack("{si ss ss sI}", "version", FORMAT_VERSION, "axes", "gltf",
                                      "source_up", level->scene.up == BSP_UP_Z ? "z" : "y",
                                      "clusters", (json_int_t)level->clusters.count));
    add_frame(arena, level, culling);
    add_tree(arena, level, culling);
    bsp_json_set(arena, culling, "pvs",
                 level->pvs.count > 0
                     ? json_string(bsp_text_base64(arena, bsp_buffer_bytes(&level->pvs)))
                     : json_null());
    return json_incref(culling);
}
