#include "dynamic/stitch.h"

#include "common/base/sort.h"
#include "common/scene/outlines.h"
#include "tree/occluders/regions.h"

static bsp_grid_point snapped_corner(const bsp_scene *scene, const bsp_surface *polygon,
                                     uint32_t corner)
{
    return bsp_nearest_grid_point(bsp_surface_corner(scene, polygon, corner));
}

static bsp_vec3 in_steps(bsp_grid_point point)
{
    return bsp_vec3_of(point.v[0], point.v[1], point.v[2]);
}

bsp_stitcher bsp_stitcher_of(bsp_arena *arena, const bsp_source_geometry *geometry)
{
    const bsp_scene *const scene = geometry->scene;
    bsp_stitcher self = {.arena = arena, .scene = scene};
    bsp_hash_index known = {0};
    BSP_ARRAY(bsp_bounds) bounds = {0};
    for (uint32_t i = 0; i < geometry->count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[geometry->surfaces[i]];
        for (uint32_t j = 0; surface->brush == BSP_NONE && j < surface->points.count; j++) {
            const bsp_grid_point at = snapped_corner(scene, surface, j);
            if (BSP_INTERN(arena, self.snapped, &known, &at) < self.given.count)
                continue;
            BSP_PUSH(arena, self.given, scene->points.items[surface->points.first + j]);
            BSP_PUSH(arena, bounds, bsp_bounds_around(&(bsp_box){in_steps(at), in_steps(at)}));
        }
    }
    self.tree = bsp_box_tree_build(arena, bounds.items, bounds.count);
    return self;
}

/* Takes the corner at the start of the edge, but not the one at its end. */
static void stitch_edge(const bsp_stitcher *self, bsp_grid_point from, bsp_grid_point until,
                        bsp_scene *to)
{
    const bsp_arena_mark mark = bsp_arena_here(self->arena);
    bsp_indices near = {0};
    bsp_box_tree_find_along(self->arena, &self->tree, in_steps(from), in_steps(until), 1, &near);

    const bsp_vec3 edge = bsp_vec3_sub(in_steps(until), in_steps(from));
    const uint32_t axis = bsp_vec3_major_axis(edge);
    const int32_t sense = edge.v[axis] < 0 ? -1 : 1;
    BSP_ARRAY(bsp_keyed) passed = {0};
    for (uint32_t i = 0; i < near.count; i++) {
        const bsp_grid_point at = self->snapped.items[near.items[i]];
        const int32_t along = sense * (at.v[axis] - from.v[axis]);
        if (along >= 0 && along < fabs(edge.v[axis]) && bsp_points_in_line(from, until, at))
            BSP_PUSH(self->arena, passed, (bsp_keyed){(uint32_t)along, near.items[i]});
    }
    bsp_sort(self->arena, passed.items, passed.count);
    for (uint32_t i = 0; i < passed.count; i++)
        BSP_PUSH(to->arena, to->outline_corners,
                 (bsp_outline_corner){.at = self->given.items[passed.items[i].item]});
    bsp_arena_rewind(self->arena, mark);
}

void bsp_stitch(const bsp_stitcher *self, const bsp_surface *polygon, bsp_scene *to)
{
    const uint32_t count = polygon->points.count;
    for (uint32_t i = 0; i < count; i++)
        stitch_edge(self, snapped_corner(self->scene, polygon, i),
                    snapped_corner(self->scene, polygon, bsp_ring_next(i, count)), to);
}
