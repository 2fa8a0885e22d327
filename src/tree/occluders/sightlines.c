#include "tree/occluders/sightlines.h"

#include "common/base/parallel.h"
#include "common/base/random.h"
#include "common/geometry/box_tree.h"

enum { TRIES_A_TASK = 1024 };

/* In steps. An end of a line must be this far in front of the polygon at the other. */
#define CLEARANCE 64.0

typedef struct sampler {
    const bsp_scene *scene;
    const bsp_plane *planes;
    const bsp_regions *regions;
    bsp_box_tree blockers;
    double *area_sums;       /* By surface: the area up to and including it. */
    bsp_sightlines *results; /* By task. */
} sampler;

static void index_surfaces(sampler *self, bsp_arena *arena)
{
    const bsp_scene *const scene = self->scene;
    bsp_bounds *const bounds = BSP_NEW(arena, bsp_bounds, scene->surfaces.count);
    self->area_sums = BSP_NEW(arena, double, scene->surfaces.count);
    double sum = 0;
    for (uint32_t i = 0; i < scene->surfaces.count; i++) {
        const bsp_surface *const surface = &scene->surfaces.items[i];
        bsp_box box = bsp_box_empty();
        for (uint32_t j = 0; self->regions->of_surface[i] != BSP_NONE && j < surface->points.count;
             j++)
            bsp_box_add(&box, bsp_surface_corner(scene, surface, j));
        bounds[i] = bsp_bounds_around(&box);
        self->area_sums[i] = sum += bsp_surface_area(scene, surface);
    }
    self->blockers = bsp_box_tree_build(arena, bounds, scene->surfaces.count);
}

static const bsp_surface *surface_by_area(const sampler *self, bsp_random *random)
{
    uint32_t low = 0;
    uint32_t high = self->scene->surfaces.count - 1;
    const double area = bsp_random_between(random, 0, self->area_sums[high]);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (self->area_sums[middle] < area)
            low = middle + 1;
        else
            high = middle;
    }
    return &self->scene->surfaces.items[low];
}

static bsp_vec3 point_on(const sampler *self, const bsp_surface *surface, bsp_random *random)
{
    const uint32_t last = 2 + bsp_random_below(random, surface->points.count - 2);
    const bsp_vec3 on_edge = bsp_vec3_lerp(bsp_surface_corner(self->scene, surface, last - 1),
                                           bsp_surface_corner(self->scene, surface, last),
                                           bsp_random_between(random, 0, 1));
    return bsp_vec3_lerp(bsp_surface_corner(self->scene, surface, 0), on_edge,
                         sqrt(bsp_random_between(random, 0, 1)));
}

static bool faces(const sampler *self, const bsp_surface *surface, bsp_vec3 point)
{
    const double height = bsp_plane_height(self->planes, surface->plane, point);
    return (surface->flags & BSP_SURFACE_TWO_SIDED ? fabs(height) : height) > CLEARANCE;
}

static bool blocks(const sampler *self, const bsp_surface *surface, bsp_vec3 from, bsp_vec3 to)
{
    const double start = bsp_plane_height(self->planes, surface->plane, from);
    const double end = bsp_plane_height(self->planes, surface->plane, to);
    if (start * end >= 0 || fmin(fabs(start), fabs(end)) <= CLEARANCE ||
        (start < 0 && !(surface->flags & BSP_SURFACE_BLOCKS_BOTH_WAYS)))
        return false;
    const bsp_vec3 crossing = bsp_vec3_lerp(from, to, start / (start - end));
    const bsp_plane_ref *const edges = self->scene->edges.items + surface->first_edge;
    for (uint32_t i = 0; i < surface->points.count; i++)
        if (bsp_plane_height(self->planes, edges[i], crossing) > 0)
            return false;
    return true;
}

static bsp_sightline follow(const sampler *self, const bsp_worker *worker, bsp_vec3 from,
                            bsp_vec3 to)
{
    const bsp_arena_mark mark = bsp_arena_here(worker->scratch);
    bsp_indices near = {0};
    bsp_box_tree_find_along(worker->scratch, &self->blockers, from, to, 1, &near);
    uint32_t count = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const uint32_t surface = near.items[i];
        if (blocks(self, &self->scene->surfaces.items[surface], from, to))
            near.items[count++] = self->regions->of_surface[surface];
    }
    const bsp_sightline line = {bsp_alloc_copy(worker->keep, near.items, count, sizeof(uint32_t)),
                                count};
    bsp_arena_rewind(worker->scratch, mark);
    return line;
}

static void sample_some(void *context, uint32_t task, const bsp_worker *worker)
{
    const sampler *const self = context;
    const bsp_scene *const scene = self->scene;
    bsp_random random = {bsp_hash_mix(0, task)};
    for (int i = 0; i < TRIES_A_TASK; i++) {
        const bsp_surface *const source = surface_by_area(self, &random);
        const bsp_surface *const target =
            &scene->surfaces.items[bsp_random_below(&random, scene->surfaces.count)];
        const bsp_vec3 from = point_on(self, source, &random);
        const bsp_vec3 to = point_on(self, target, &random);
        if (faces(self, source, to) && faces(self, target, from)) {
            const bsp_sightline line = follow(self, worker, from, to);
            BSP_PUSH(worker->keep, self->results[task], line);
        }
    }
}

bsp_sightlines bsp_sample_sightlines(bsp_arena *arena, const bsp_scene *scene,
                                     const bsp_regions *regions, uint32_t tries, uint32_t workers)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    const uint32_t tasks = tries / TRIES_A_TASK;
    sampler self = {.scene = scene,
                    .planes = scene->planes.list.items,
                    .regions = regions,
                    .results = BSP_NEW_ZEROED(scratch, bsp_sightlines, tasks)};
    index_surfaces(&self, scratch);
    bsp_parallel_for(arena, workers, tasks, sample_some, &self);
    bsp_sightlines all = {0};
    for (uint32_t i = 0; i < tasks; i++)
        for (uint32_t j = 0; j < self.results[i].count; j++)
            BSP_PUSH(arena, all, self.results[i].items[j]);
    bsp_arena_free(scratch);
    return all;
}
