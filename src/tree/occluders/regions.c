#include "tree/occluders/regions.h"

double bsp_surface_area(const bsp_scene *scene, const bsp_surface *surface)
{
    const bsp_vec3 first = bsp_surface_corner(scene, surface, 0);
    bsp_vec3 doubled = {0};
    bsp_vec3 last = {0};
    for (uint32_t i = 1; i < surface->points.count; i++) {
        const bsp_vec3 next = bsp_vec3_sub(bsp_surface_corner(scene, surface, i), first);
        doubled = bsp_vec3_add(doubled, bsp_vec3_cross(last, next));
        last = next;
    }
    return bsp_vec3_length(doubled) / 2;
}

/* Links lead to earlier surfaces, and end at the first of the region. */
static uint32_t first_of_region(uint32_t *links, uint32_t surface)
{
    while (links[surface] != surface)
        surface = links[surface] = links[links[surface]];
    return surface;
}

static uint64_t hash_corner(const bsp_scene *scene, const bsp_surface *surface, uint32_t corner)
{
    const bsp_vec3 at = bsp_surface_corner(scene, surface, corner);
    uint64_t hash = bsp_hash_mix(0, surface->plane);
    for (int axis = 0; axis < 3; axis++)
        hash = bsp_hash_mix(hash, (uint64_t)llround(at.v[axis]));
    return hash;
}

/* Where two corners only hash alike, two regions of one plane become one, which does no harm. */
static void link_at_corners(bsp_arena *scratch, const bsp_scene *scene, uint32_t number,
                            bsp_hash_index *corners, uint32_t *links)
{
    const bsp_surface *const surface = &scene->surfaces.items[number];
    for (uint32_t i = 0; i < surface->points.count; i++) {
        bsp_hash_probe probe = bsp_hash_find(corners, hash_corner(scene, surface, i));
        uint32_t other = bsp_hash_next(&probe);
        while (other != BSP_NONE && scene->surfaces.items[other].plane != surface->plane)
            other = bsp_hash_next(&probe);
        if (other == BSP_NONE) {
            bsp_hash_add(scratch, corners, probe.hash, number);
            continue;
        }
        const uint32_t theirs = first_of_region(links, other);
        const uint32_t own = first_of_region(links, number);
        links[BSP_MAX(own, theirs)] = BSP_MIN(own, theirs);
    }
}

bsp_regions bsp_find_regions(bsp_arena *arena, const bsp_scene *scene, const bool *wanted)
{
    const uint32_t count = scene->surfaces.count;
    bsp_arena *const scratch = bsp_arena_child(arena);
    uint32_t *const links = BSP_NEW(scratch, uint32_t, count);
    bsp_hash_index corners = {0};
    for (uint32_t i = 0; i < count; i++) {
        links[i] = i;
        if (wanted[i])
            link_at_corners(scratch, scene, i, &corners, links);
    }

    bsp_regions regions = {
        .of_surface = bsp_alloc_nones(arena, count),
        .areas = {.items = BSP_NEW_ZEROED(arena, double, count), .capacity = count}};
    for (uint32_t i = 0; i < count; i++) {
        if (!wanted[i])
            continue;
        const uint32_t first = first_of_region(links, i);
        regions.of_surface[i] = first == i ? regions.areas.count : regions.of_surface[first];
        regions.areas.count += first == i;
        regions.areas.items[regions.of_surface[i]] +=
            bsp_surface_area(scene, &scene->surfaces.items[i]);
    }
    bsp_arena_free(scratch);
    return regions;
}
