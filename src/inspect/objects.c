#include "inspect/objects.h"

#include "common/base/text.h"
#include "common/scene/mobility.h"
#include "inspect/descent.h"
#include "inspect/describe.h"

static void count_face(const bsp_level *level, const bsp_face *face, uint32_t depth,
                       bsp_object_counts *object_counts)
{
    for (uint32_t i = face->fragments.first; i < bsp_range_end(face->fragments); i++) {
        const uint32_t surface = level->fragments.items[i].surface;
        if (surface == BSP_NONE)
            continue;
        bsp_object_counts *const counts =
            &object_counts[level->scene.surfaces.items[surface].object];
        counts->fragments++;
        counts->depth = BSP_MIN(counts->depth, depth);
    }
}

/* A sector's face counts as lying at its leaf, unless a node above has its plane. `path` is room
 * for those planes. */
static void count_tree(bsp_arena *arena, const bsp_level *level, bsp_child root,
                       bsp_plane_ref *path, bsp_object_counts *object_counts)
{
    bsp_descent descent = bsp_descent_start(arena, level, root, BSP_ANY_DEPTH);
    for (bsp_visit visit; bsp_descent_next(&descent, &visit);) {
        if (!bsp_is_leaf(visit.child)) {
            const bsp_node *const node = &level->nodes.items[visit.child];
            path[visit.depth] = node->plane;
            for (uint32_t i = 0; i < node->face_counts[0] + node->face_counts[1]; i++)
                count_face(level, &level->faces.items[node->first_face + i], visit.depth,
                           object_counts);
        } else if (level->tree == BSP_TREE_SECTOR) {
            const bsp_range held = level->leaves.items[bsp_leaf_index(visit.child)].faces;
            for (uint32_t i = held.first; i < bsp_range_end(held); i++) {
                const bsp_face *const face = &level->faces.items[level->leaf_faces.items[i]];
                uint32_t depth = 0;
                while (depth < visit.depth && !bsp_plane_same(path[depth], face->plane))
                    depth++;
                count_face(level, face, depth, object_counts);
            }
        }
    }
}

const bsp_object_counts *bsp_count_objects(bsp_arena *arena, const bsp_level *level)
{
    const bsp_scene *const scene = &level->scene;
    const uint32_t *const mobilities = bsp_scene_mobilities(arena, scene);
    bsp_object_counts *const object_counts =
        BSP_NEW(arena, bsp_object_counts, scene->objects.count);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        object_counts[i] = (bsp_object_counts){.mobility = mobilities[i], .depth = BSP_NONE};
    for (uint32_t i = 0; i < scene->surfaces.count; i++)
        object_counts[scene->surfaces.items[i].object].surfaces++;
    bsp_plane_ref *const path = BSP_NEW(arena, bsp_plane_ref, level->nodes.count);
    for (uint32_t i = 0; i < level->models.count; i++)
        count_tree(arena, level, level->models.items[i].root, path, object_counts);
    return object_counts;
}

static json_t *row_of(const double terms[4])
{
    /* Adding zero turns -0 into 0. */
    return json_pack("[ffff]", terms[0] + 0, terms[1] + 0, terms[2] + 0, terms[3] + 0);
}

json_t *bsp_object_json(bsp_arena *arena, const bsp_scene *scene,
                        const bsp_object_counts *object_counts, uint32_t object)
{
    const bsp_object *const own = &scene->objects.items[object];
    const bsp_object_counts *const counts = &object_counts[object];
    const char *const name = bsp_text_utf8(arena, bsp_scene_string(scene, own->name));
    return json_pack("{ss so so sI sI sI sI sI so s[ooo]}", "name", name, "parent",
                     bsp_json_index(own->parent), "entity", bsp_json_index(own->entity), "model",
                     (json_int_t)own->model, "mobility", (json_int_t)own->mobility,
                     "effective_mobility", (json_int_t)counts->mobility, "surfaces",
                     (json_int_t)counts->surfaces, "fragments", (json_int_t)counts->fragments,
                     "depth", bsp_json_index(counts->depth), "transform", row_of(own->transform[0]),
                     row_of(own->transform[1]), row_of(own->transform[2]));
}

const char *bsp_object_label(bsp_arena *arena, const bsp_scene *scene, uint32_t object)
{
    const char *const name = bsp_scene_string(scene, scene->objects.items[object].name);
    return *name ? bsp_text_printable(arena, name) : bsp_alloc_printf(arena, "#%u", object);
}

static void write_row(bsp_arena *arena, const bsp_scene *scene, const bsp_object_counts *counts,
                      uint32_t object, bsp_buffer *out)
{
    const bsp_object *const own = &scene->objects.items[object];
    bsp_buffer_printf(
        arena, out, "  %6s %8u %9u %8u %9u %5s  %s", bsp_alloc_printf(arena, "#%u", object),
        own->mobility, counts->mobility, counts->surfaces, counts->fragments,
        counts->depth == BSP_NONE ? "-" : bsp_alloc_printf(arena, "%u", counts->depth),
        bsp_object_label(arena, scene, object));
    if (own->parent != BSP_NONE)
        bsp_buffer_printf(arena, out, ", in %s", bsp_object_label(arena, scene, own->parent));
    bsp_buffer_printf(arena, out, "\n");
}

void bsp_objects_text(bsp_arena *arena, const bsp_scene *scene,
                      const bsp_object_counts *object_counts, uint32_t most, bsp_buffer *out)
{
    bsp_indices listed = {0};
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (object_counts[i].mobility > 0)
            BSP_PUSH(arena, listed, i);
    for (uint32_t i = 0; i < scene->objects.count; i++)
        if (object_counts[i].mobility == 0 &&
            *bsp_scene_string(scene, scene->objects.items[i].name))
            BSP_PUSH(arena, listed, i);

    if (listed.count == 0 || bsp_scene_is_plan(scene))
        return;
    bsp_buffer_printf(arena, out, "\n  object mobility effective surfaces fragments depth  name\n");
    for (uint32_t i = 0; i < BSP_MIN(listed.count, most); i++)
        write_row(arena, scene, &object_counts[listed.items[i]], listed.items[i], out);
    if (listed.count > most)
        bsp_buffer_printf(arena, out, "  and %u more; see --json\n", listed.count - most);
}
