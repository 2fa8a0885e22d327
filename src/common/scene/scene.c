#include "common/scene/scene.h"

#include <string.h>

void bsp_scene_init(bsp_scene *scene, bsp_arena *arena, bsp_up_axis up)
{
    *scene = (bsp_scene){.arena = arena,
                         .precision = {.step = 1},
                         .up = up,
                         .model_count = 1,
                         .precedence = bsp_default_precedence};
    BSP_PUSH(arena, scene->text, '\0');
    bsp_plane_table_init(arena, &scene->planes);
}

bsp_string bsp_scene_add_string(bsp_scene *scene, const char *bytes, size_t length)
{
    if (length == 0)
        return BSP_EMPTY_STRING;
    const bsp_string string = scene->text.count;
    BSP_APPEND(scene->arena, scene->text, bytes, length);
    BSP_PUSH(scene->arena, scene->text, '\0');
    return string;
}

uint32_t bsp_scene_material(bsp_scene *scene, const char *name, size_t length)
{
    for (uint32_t i = scene->material_index.count; i < scene->materials.count; i++) {
        const char *const known = bsp_scene_material_name(scene, i);
        bsp_hash_add(scene->arena, &scene->material_index, bsp_hash_bytes(known, strlen(known)), i);
    }
    bsp_hash_probe probe = bsp_hash_find(&scene->material_index, bsp_hash_bytes(name, length));
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;) {
        const char *const known = bsp_scene_material_name(scene, i);
        if (strncmp(known, name, length) == 0 && known[length] == '\0')
            return i;
    }
    BSP_PUSH(scene->arena, scene->materials, bsp_scene_add_string(scene, name, length));
    return scene->materials.count - 1;
}

static bool same_mapping(const bsp_mapping *a, const bsp_mapping *b)
{
    for (int i = 0; i < 8; i++)
        if (a->rows[i / 4][i % 4] != b->rows[i / 4][i % 4])
            return false;
    return true;
}

uint32_t bsp_scene_mapping(bsp_scene *scene, const bsp_mapping *mapping)
{
    for (uint32_t i = scene->mapping_index.count; i < scene->mappings.count; i++)
        bsp_hash_add(scene->arena, &scene->mapping_index,
                     bsp_hash_bytes(&scene->mappings.items[i], sizeof *mapping), i);

    bsp_mapping wanted = *mapping;
    for (int i = 0; i < 8; i++)
        wanted.rows[i / 4][i % 4] += 0; /* Turns -0 into 0, so that equal mappings hash alike. */
    bsp_hash_probe probe =
        bsp_hash_find(&scene->mapping_index, bsp_hash_bytes(&wanted, sizeof wanted));
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (same_mapping(&scene->mappings.items[i], &wanted))
            return i;
    BSP_PUSH(scene->arena, scene->mappings, wanted);
    return scene->mappings.count - 1;
}

uint32_t bsp_scene_side_numbers(bsp_scene *scene, const bsp_side_numbers *numbers)
{
    for (uint32_t i = scene->side_numbers_index.count; i < scene->side_numbers.count; i++)
        bsp_hash_add(scene->arena, &scene->side_numbers_index,
                     bsp_hash_bytes(&scene->side_numbers.items[i], sizeof *numbers), i);
    bsp_hash_probe probe =
        bsp_hash_find(&scene->side_numbers_index, bsp_hash_bytes(numbers, sizeof *numbers));
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (memcmp(&scene->side_numbers.items[i], numbers, sizeof *numbers) == 0)
            return i + 1;
    BSP_PUSH(scene->arena, scene->side_numbers, *numbers);
    return scene->side_numbers.count;
}

bsp_mapping bsp_mapping_through(const bsp_outline_corner corners[3])
{
    const bsp_vec3 first = bsp_vec3_sub(corners[1].at, corners[0].at);
    const bsp_vec3 second = bsp_vec3_sub(corners[2].at, corners[0].at);
    const bsp_vec3 normal = bsp_vec3_cross(first, second);
    const double square = bsp_vec3_dot(normal, normal);
    bsp_mapping mapping;
    for (int row = 0; row < 2; row++) {
        double values[3];
        for (int i = 0; i < 3; i++)
            values[i] = row == 0 ? corners[i].s : corners[i].t;
        const bsp_vec3 contour = bsp_vec3_sub(bsp_vec3_scale(second, values[1] - values[0]),
                                              bsp_vec3_scale(first, values[2] - values[0]));
        bsp_vec3 gradient = bsp_vec3_cross(contour, normal);
        for (int axis = 0; axis < 3; axis++)
            mapping.rows[row][axis] = gradient.v[axis] /= square;
        mapping.rows[row][3] = values[0] - bsp_vec3_dot(gradient, corners[0].at);
    }
    return mapping;
}

static bsp_vec3 linear_part(const double row[4])
{
    return bsp_vec3_of(row[0], row[1], row[2]);
}

bsp_mapping bsp_placed_mapping(const bsp_scene *scene, const bsp_surface *surface)
{
    const bsp_object *const object = &scene->objects.items[surface->object];
    const bsp_mapping *const given = &scene->mappings.items[surface->mapping];
    bsp_mapping placed = *given;
    for (int i = 0; i < 3; i++) {
        /* Over the determinant, this is a column of the inverse. */
        const bsp_vec3 column = bsp_vec3_cross(linear_part(object->transform[(i + 1) % 3]),
                                               linear_part(object->transform[(i + 2) % 3]));
        const double determinant = bsp_vec3_dot(linear_part(object->transform[i]), column);
        for (int row = 0; row < 2; row++) {
            placed.rows[row][i] = bsp_vec3_dot(linear_part(given->rows[row]), column) / determinant;
            placed.rows[row][3] -= placed.rows[row][i] * object->transform[i][3];
        }
    }
    return placed;
}

bsp_mapping bsp_placed_mapping_from_top(const bsp_scene *scene, const bsp_surface *surface)
{
    bsp_mapping mapping = bsp_placed_mapping(scene, surface);
    /* An edit can add a mesh to a map, as an object with no entity. */
    const bool from_map =
        bsp_scene_is_map(scene) && scene->objects.items[surface->object].entity != BSP_NONE;
    for (int i = 0; !from_map && (surface->flags & BSP_SURFACE_REPEATS) && i < 4; i++)
        mapping.rows[1][i] = (i == 3) - mapping.rows[1][i];
    return mapping;
}

bool bsp_mapping_is_finite(const bsp_mapping *mapping)
{
    const double largest = 1e30;
    for (int i = 0; i < 8; i++)
        if (!(fabs(mapping->rows[i / 4][i % 4]) < largest))
            return false;
    return true;
}

uint32_t bsp_scene_add_object(bsp_scene *scene, uint32_t model)
{
    BSP_PUSH(scene->arena, scene->objects,
             (bsp_object){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
                          .parent = BSP_NONE,
                          .entity = BSP_NONE,
                          .model = model});
    return scene->objects.count - 1;
}

const char *bsp_scene_value(const bsp_scene *scene, uint32_t entity, const char *key)
{
    const bsp_range pairs = scene->entities.items[entity].pairs;
    for (uint32_t i = pairs.first; i < bsp_range_end(pairs); i++)
        if (strcmp(bsp_scene_string(scene, scene->pairs.items[i].key), key) == 0)
            return bsp_scene_string(scene, scene->pairs.items[i].value);
    return NULL;
}

static bsp_place place_in(const bsp_scene *scene, bsp_string file, uint32_t line)
{
    for (uint32_t i = 0; i < scene->included.count; i++)
        if (scene->included.items[i].name == file)
            return (bsp_place){scene->included.items[i].path, line};
    return (bsp_place){file == BSP_EMPTY_STRING ? NULL : bsp_scene_string(scene, file), line};
}

uint32_t bsp_scene_tool_keys_hash(const bsp_scene *scene, uint32_t object)
{
    const uint32_t entity = scene->objects.items[object].entity;
    if (entity == 0 || entity == BSP_NONE)
        return 0;
    const bsp_range pairs = scene->entities.items[entity].pairs;
    uint64_t sum = 0;
    for (uint32_t i = pairs.first; i < bsp_range_end(pairs); i++) {
        const char *const key = bsp_scene_string(scene, scene->pairs.items[i].key);
        if (key[0] != '_' || strncmp(key, "_tb_", strlen("_tb_")) == 0)
            continue;
        uint64_t hash = 0;
        const char *const texts[] = {key, bsp_scene_string(scene, scene->pairs.items[i].value)};
        for (size_t text = 0; text < BSP_COUNT_OF(texts); text++)
            for (const char *letter = texts[text]; *letter; letter++)
                hash = bsp_hash_mix(hash, (uint8_t)*letter);
        sum += hash;
    }
    return (uint32_t)sum;
}

bsp_place bsp_scene_place(const bsp_scene *scene, uint32_t object, uint32_t line)
{
    return place_in(scene, scene->objects.items[object].file, line);
}

bsp_place bsp_scene_entity_place(const bsp_scene *scene, uint32_t entity)
{
    return place_in(scene, scene->entities.items[entity].file, scene->entities.items[entity].line);
}

const char *bsp_scene_describe_brush(bsp_arena *arena, const bsp_scene *scene, uint32_t brush)
{
    /* An object's brushes are consecutive. */
    const uint32_t object = scene->brushes.items[brush].object;
    uint32_t earlier = 0;
    for (uint32_t stride = UINT32_C(1) << 31; stride > 0; stride /= 2)
        if (stride <= brush - earlier &&
            scene->brushes.items[brush - earlier - stride].object == object)
            earlier += stride;

    const uint32_t entity = scene->objects.items[object].entity;
    if (entity == BSP_NONE)
        return bsp_alloc_printf(arena, "brush %u", earlier);
    const char *const classname = bsp_scene_value(scene, entity, "classname");
    return bsp_alloc_printf(arena, "entity %u (%s), brush %u", entity,
                            classname ? classname : "no classname", earlier);
}

bsp_grid_point bsp_seed_probe(const bsp_scene *scene, bsp_vec3 steps, unsigned probe)
{
    const double margin = 1 + scene->precision.weld / scene->precision.step;
    for (unsigned axis = 0; axis < 3 && probe < BSP_SEED_PROBES - 1; axis++)
        steps.v[axis] += probe >> axis & 1 ? margin : -margin;
    return bsp_nearest_grid_point(steps);
}

bsp_contents bsp_structure_outside(const bsp_scene *scene)
{
    bsp_contents outside = scene->outside;
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const uint32_t flags = scene->surfaces.items[i].flags;
        if (flags & BSP_SURFACE_CLOSED && !(flags & BSP_SURFACE_DETAIL))
            return scene->outside;
        outside = flags & BSP_SURFACE_CLOSED ? BSP_CONTENTS_EMPTY : outside;
    }
    return outside;
}

bool bsp_object_mirrors(const bsp_object *object)
{
    const bsp_vec3 across =
        bsp_vec3_cross(linear_part(object->transform[1]), linear_part(object->transform[2]));
    return bsp_vec3_dot(linear_part(object->transform[0]), across) < 0;
}

bool bsp_surface_makes_faces(const bsp_scene *scene, const bsp_surface *surface)
{
    const uint32_t purposes = BSP_SURFACE_DRAWN | BSP_SURFACE_COLLIDES | BSP_SURFACE_OCCLUDES;
    if (surface->brush != BSP_NONE) {
        const bsp_brush_type type = scene->brushes.items[surface->brush].type;
        if (type < BSP_BRUSH_TYPE_ILLUSIONARY)
            return false;
        if (bsp_brush_type_contents(type) != BSP_CONTENTS_EMPTY)
            return true;
    }
    return (surface->flags & purposes) && !(surface->flags & BSP_SURFACE_HELPER);
}
