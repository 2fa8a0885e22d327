#include "inspect/open/builder.h"

#include <string.h>

#include "common/base/text.h"

#define FARTHEST 0x1p30 /* In units; floats there are over a hundred units apart. */

static bsp_string add_string(bsp_scene *scene, const char *text)
{
    return bsp_scene_add_string(scene, text, strlen(text));
}

uint32_t bsp_builder_surface(bsp_level *level, const char *material, bsp_contents contents,
                             const bsp_mapping *mapping)
{
    bsp_scene *const scene = &level->scene;
    const bsp_mapping none = {{{0}}};
    const bsp_surface surface = {
        .material = bsp_scene_material(scene, material, strlen(material)),
        .mapping =
            bsp_scene_mapping(scene, mapping && bsp_mapping_is_finite(mapping) ? mapping : &none),
        .flags = BSP_SURFACE_DRAWN | BSP_SURFACE_COLLIDES,
        .brush = contents};
    BSP_PUSH(scene->arena, scene->surfaces, surface);
    return scene->surfaces.count - 1;
}

bsp_status bsp_builder_start(bsp_arena *arena, bsp_inspected *file, bsp_source_kind kind,
                             const bsp_box *box, bsp_error *err)
{
    static const bsp_brush_type types[BSP_CONTENTS_COUNT] = {
        [BSP_CONTENTS_EMPTY] = BSP_BRUSH_TYPE_ILLUSIONARY,
        [BSP_CONTENTS_SOLID] = BSP_BRUSH_TYPE_SOLID,
        [BSP_CONTENTS_SKY] = BSP_BRUSH_TYPE_SKY,
        [BSP_CONTENTS_WATER] = BSP_BRUSH_TYPE_WATER,
        [BSP_CONTENTS_SLIME] = BSP_BRUSH_TYPE_SLIME,
        [BSP_CONTENTS_LAVA] = BSP_BRUSH_TYPE_LAVA};
    double reach = 1024;
    for (int axis = 0; axis < 3 && !bsp_box_is_empty(box); axis++)
        reach = fmax(reach, fmax(-box->min.v[axis], box->max.v[axis]));
    if (reach > FARTHEST)
        return bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                        "the level reaches %g units from the origin; the limit is %.0f", reach,
                        FARTHEST);

    bsp_scene *const scene = &file->level.scene;
    bsp_scene_init(scene, arena, BSP_UP_Z);
    scene->kind = kind;
    scene->model_count = 0;
    scene->precision.step = 0x1p-15;
    while (4 * reach > scene->precision.step * BSP_GRID_LIMIT)
        scene->precision.step *= 2;
    bsp_scene_add_object(scene, 0);
    for (bsp_contents contents = 0; contents < BSP_CONTENTS_COUNT; contents++) {
        BSP_PUSH(arena, scene->brushes, (bsp_brush){.type = types[contents]});
        bsp_builder_surface(&file->level, bsp_contents_name(contents), contents, NULL);
    }
    return BSP_OK;
}

bsp_plane_ref bsp_builder_plane(bsp_level *level, bsp_vec3 normal, double distance)
{
    /* More bits than a float has. The distance gets as many, so that no plane snaps to the grid. */
    const double scale = 2.0 * BSP_GRID_LIMIT;
    if (normal.x == 0 && normal.y == 0 && normal.z == 0)
        normal.z = 1;
    const double largest = fabs(normal.v[bsp_vec3_major_axis(normal)]);
    bsp_equation equation = {{0, 0, 0}, 0};
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        equation.normal[axis] = llround(normal.v[axis] / largest * scale);
        sum += fabs((double)equation.normal[axis]);
    }
    const double limit = sum * (BSP_GRID_LIMIT - 1);
    const double scaled = distance / largest / level->scene.precision.step * scale;
    equation.distance = llround(fmax(-limit, fmin(scaled, limit)));
    return bsp_plane_add(level->scene.arena, &level->scene.planes, equation);
}

void bsp_builder_face(bsp_inspected *file, uint32_t number, bsp_plane_ref plane, uint32_t surface,
                      const bsp_vec3 *corners, uint32_t count)
{
    bsp_level *const level = &file->level;
    bsp_arena *const arena = level->scene.arena;
    BSP_PUSH(arena, level->faces,
             (bsp_face){plane, surface, level->scene.surfaces.items[surface].flags,
                        .corners = {level->face_corners.count, count}});
    BSP_PUSH(arena, file->numbers.faces, number);
    BSP_LAST(level->models).faces.count++;
    for (uint32_t i = 0; i < count; i++) {
        BSP_PUSH(arena, level->face_corners, level->vertices.count);
        BSP_PUSH(arena, level->vertices, (bsp_vertex){.at = corners[i]});
    }
}

void bsp_builder_entity(bsp_level *level, const char *classname, const bsp_vec3 *origin,
                        uint32_t model)
{
    bsp_entity entity = {.pairs.first = level->scene.pairs.count, .model = model};
    if (origin && fabs(origin->v[bsp_vec3_major_axis(*origin)]) <= FARTHEST) {
        entity.origin = *origin;
        if (model == BSP_NONE)
            entity.flags = bsp_text_starts_with(classname, "info_player_")
                               ? BSP_ENTITY_SEED | BSP_ENTITY_PLAYER
                               : BSP_ENTITY_SEED;
    }
    BSP_PUSH(level->scene.arena, level->scene.entities, entity);
}

void bsp_builder_pair(bsp_level *level, const char *key, const char *value)
{
    bsp_scene *const scene = &level->scene;
    bsp_pair pair = {.key = add_string(scene, key)};
    pair.value = add_string(scene, value);
    BSP_PUSH(scene->arena, scene->pairs, pair);
    BSP_LAST(scene->entities).pairs.count++;
}
