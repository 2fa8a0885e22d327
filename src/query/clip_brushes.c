#include "query/clip_brushes.h"

#include "common/scene/mobility.h"
#include "common/scene/shape.h"

enum { PLAYER_HULLS = 1 << 1, MONSTER_HULLS = 1 << 1 | 1 << 2 };

/* Whom a brush stops; 0 unless it is clip. */
static bsp_mask kinds_of(const bsp_brush *brush)
{
    const bool stops_players =
        brush->clips & BSP_CLIP_PLAYERS && ~brush->omitted_hulls & PLAYER_HULLS;
    const bool stops_monsters =
        brush->clips & BSP_CLIP_MONSTERS && ~brush->omitted_hulls & MONSTER_HULLS;
    return (stops_players ? BSP_MASK_PLAYER_CLIP : 0U) |
           (stops_monsters ? BSP_MASK_MONSTER_CLIP : 0U) |
           (brush->clips & BSP_CLIP_PROJECTILES ? BSP_MASK_SHOT_CLIP : 0U);
}

static bsp_trace_face side_of(bsp_arena *arena, const bsp_scene *scene, const bsp_polygon *polygon,
                              bsp_clip_brush *brush)
{
    bsp_vec3 *const points = BSP_NEW(arena, bsp_vec3, polygon->count);
    for (uint32_t i = 0; i < polygon->count; i++)
        bsp_box_add(&brush->box, points[i] = bsp_scene_to_units(scene, polygon->corners[i].at));
    const bsp_vec3 normal = bsp_plane_normal(scene->planes.list.items, polygon->plane);
    return (bsp_trace_face){.plane = {normal, bsp_vec3_dot(normal, points[0])},
                            .points = points,
                            .count = polygon->count,
                            .number = BSP_NONE,
                            .contents = (uint8_t)brush->kinds};
}

void bsp_clip_brushes_add(bsp_arena *arena, bsp_clip_brushes *self, const bsp_scene *scene,
                          uint32_t brush, uint32_t object)
{
    const bsp_brush *const source = &scene->brushes.items[brush];
    bsp_clip_brush made = {{self->sides.count, 0},
                           object,
                           scene->objects.items[source->object].model,
                           kinds_of(source),
                           bsp_box_empty()};
    if (!made.kinds)
        return;
    bsp_arena *const scratch = bsp_arena_child(arena);
    const bsp_polygon **const polygons = BSP_NEW(scratch, const bsp_polygon *, source->sides.count);
    bsp_brush_polygons(scratch, scene, brush, polygons);
    for (uint32_t i = 0; i < source->sides.count; i++) {
        if (polygons[i]) {
            const bsp_trace_face side = side_of(arena, scene, polygons[i], &made);
            BSP_PUSH(arena, self->sides, side);
            made.sides.count++;
        }
    }
    if (made.sides.count > 0)
        BSP_PUSH(arena, self->brushes, made);
    bsp_arena_free(scratch);
}

void bsp_clip_brushes_finish(bsp_arena *arena, bsp_clip_brushes *self, uint32_t model_count)
{
    if (self->brushes.count == 0)
        return;
    bsp_bvh *const bvhs = BSP_NEW(arena, bsp_bvh, model_count);
    bsp_arena *const scratch = bsp_arena_child(arena);
    bsp_bounds *const bounds = BSP_NEW(scratch, bsp_bounds, self->brushes.count);
    bsp_indices *const members = BSP_NEW_ZEROED(scratch, bsp_indices, model_count);
    for (uint32_t i = 0; i < self->brushes.count; i++) {
        bounds[i] = bsp_bounds_around(&self->brushes.items[i].box);
        BSP_PUSH(scratch, members[self->brushes.items[i].model], i);
    }
    for (uint32_t model = 0; model < model_count; model++)
        bvhs[model] = bsp_bvh_of(arena, bounds, members[model]);
    bsp_arena_free(scratch);
    self->bvhs = bvhs;
}

bsp_clip_brushes bsp_clip_brushes_of(bsp_arena *arena, const bsp_scene *scene, bool mobile_too)
{
    bsp_clip_brushes self = {0};
    const uint32_t *const mobilities = mobile_too ? NULL : bsp_scene_mobilities(arena, scene);
    for (uint32_t i = 0; i < scene->brushes.count; i++)
        if (mobile_too || mobilities[scene->brushes.items[i].object] == 0)
            bsp_clip_brushes_add(arena, &self, scene, i, scene->brushes.items[i].object);
    bsp_clip_brushes_finish(arena, &self, scene->model_count);
    return self;
}
