#include "tests/quake/touch.h"

#include "common/scene/shape.h"

typedef BSP_ARRAY(bsp_vec3) outline;

static bsp_bounds bounds_of(const toucher *self, bsp_range surfaces)
{
    bsp_box box = bsp_box_empty();
    for (uint32_t i = surfaces.first; i < bsp_range_end(surfaces); i++)
        for (uint32_t j = 0; self->polygons[i] && j < self->polygons[i]->count; j++)
            bsp_box_add(&box, bsp_scene_to_units(self->scene, self->polygons[i]->corners[j].at));
    return bsp_bounds_around(&box);
}

toucher toucher_of(bsp_arena *arena, const bsp_scene *scene)
{
    const uint32_t count = scene->surfaces.count;
    toucher self = {arena, scene, BSP_NEW_ZEROED(arena, const bsp_polygon *, count), {0}};
    for (uint32_t i = 0; i < scene->brushes.count; i++) {
        const bsp_brush *const brush = &scene->brushes.items[i];
        if (brush->type == BSP_BRUSH_TYPE_CLIP || brush->type >= BSP_BRUSH_TYPE_FENCE)
            bsp_brush_polygons(arena, scene, i, self.polygons + brush->sides.first);
    }
    bsp_bounds *const bounds = BSP_NEW(arena, bsp_bounds, count);
    for (uint32_t i = 0; i < count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[i];
        const bool is_side = surface->brush != BSP_NONE;
        if (!is_side && (surface->flags & BSP_SURFACE_COLLIDES))
            self.polygons[i] = bsp_surface_polygon(arena, scene, i);
        bounds[i] = bounds_of(&self, is_side ? scene->brushes.items[surface->brush].sides
                                             : (bsp_range){i, 1});
    }
    self.near = bsp_box_tree_build(arena, bounds, count);
    return self;
}

/* Keeps the part where sign * (coordinate - limit) is not positive. */
static outline clipped(bsp_arena *arena, outline whole, int axis, double limit, double sign)
{
    outline part = {0};
    for (uint32_t i = 0; i < whole.count; i++) {
        const bsp_vec3 a = whole.items[i];
        const bsp_vec3 b = whole.items[bsp_ring_next(i, whole.count)];
        const double from = sign * (a.v[axis] - limit);
        const double to = sign * (b.v[axis] - limit);
        if (from <= 0)
            BSP_PUSH(arena, part, a);
        if ((from <= 0) != (to <= 0))
            BSP_PUSH(arena, part, bsp_vec3_lerp(a, b, from / (from - to)));
    }
    return part;
}

static bool polygon_enters(const toucher *self, const bsp_polygon *polygon, const bsp_box *box)
{
    outline part = {0};
    for (uint32_t i = 0; i < polygon->count; i++)
        BSP_PUSH(self->arena, part, bsp_scene_to_units(self->scene, polygon->corners[i].at));
    for (int axis = 0; axis < 3; axis++) {
        part = clipped(self->arena, part, axis, box->min.v[axis], -1);
        part = clipped(self->arena, part, axis, box->max.v[axis], 1);
    }
    return part.count > 0;
}

static bool brush_holds(const bsp_scene *scene, uint32_t brush, bsp_vec3 point)
{
    const bsp_range sides = scene->brushes.items[brush].sides;
    for (uint32_t i = sides.first; i < bsp_range_end(sides); i++)
        if (bsp_plane_height(scene->planes.list.items, scene->surfaces.items[i].plane,
                             bsp_scene_to_steps(scene, point)) > 0)
            return false;
    return true;
}

bool toucher_touches(const toucher *self, uint32_t model, const bsp_box *box)
{
    const bsp_scene *const scene = self->scene;
    const bsp_arena_mark mark = bsp_arena_here(self->arena);
    bsp_indices near = {0};
    bsp_box_tree_find(self->arena, &self->near, box, &near);
    bool touches = false;
    for (uint32_t i = 0; !touches && i < near.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[near.items[i]];
        const bsp_polygon *const polygon = self->polygons[near.items[i]];
        if (polygon && scene->objects.items[surface->object].model == model)
            touches =
                (surface->brush != BSP_NONE && brush_holds(scene, surface->brush, box->min)) ||
                polygon_enters(self, polygon, box);
    }
    bsp_arena_rewind(self->arena, mark);
    return touches;
}
