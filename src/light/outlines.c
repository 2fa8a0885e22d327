#include "light/outlines.h"

static bool cast_alike(const light_job *job, uint32_t a, uint32_t b)
{
    const bsp_quake_face *const stored = job->file->faces.items;
    const light_face *const faces = job->faces;
    return faces[a].is_opaque && faces[b].is_opaque && faces[a].model == faces[b].model &&
           stored[a].plane == stored[b].plane && stored[a].side == stored[b].side &&
           (stored[a].texinfo == stored[b].texinfo || (!faces[a].is_sky && !faces[b].is_sky));
}

static bool is_convex(light_winding winding, bsp_vec3 normal)
{
    for (uint32_t i = 0; i < winding.count; i++) {
        const bsp_vec3 at = winding.items[i];
        const bsp_vec3 back = bsp_vec3_sub(winding.items[bsp_ring_previous(i, winding.count)], at);
        const bsp_vec3 on = bsp_vec3_sub(winding.items[bsp_ring_next(i, winding.count)], at);
        if (bsp_vec3_dot(bsp_vec3_cross(back, on), normal) <= 0)
            return false;
    }
    return true;
}

static bool coincide(bsp_vec3 a, bsp_vec3 b)
{
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z);
}

/* Finds an edge that the two run along in opposite directions, and sets where it ends in each. */
static bool find_shared_edge(light_winding a, light_winding b, uint32_t ends[2])
{
    for (ends[0] = 0; ends[0] < a.count; ends[0]++)
        for (ends[1] = 0; ends[1] < b.count; ends[1]++)
            if (coincide(a.items[ends[0]], b.items[bsp_ring_previous(ends[1], b.count)]) &&
                coincide(b.items[ends[1]], a.items[bsp_ring_previous(ends[0], a.count)]))
                return true;
    return false;
}

/* Moves the second into the first, if together they fit one occluder. */
static bool join(bsp_arena *arena, light_winding *first, light_winding *second, bsp_vec3 normal)
{
    const light_winding parts[2] = {*first, *second};
    uint32_t ends[2];
    if (BSP_MAX(first->count, second->count) > LIGHT_MOST_EDGES ||
        !find_shared_edge(*first, *second, ends))
        return false;
    bsp_vec3 corners[2 * LIGHT_MOST_EDGES];
    light_winding whole = {.items = corners};
    for (int i = 0; i < 2; i++)
        for (uint32_t left = parts[i].count, at = ends[i]; left > 1;
             left--, at = bsp_ring_next(at, parts[i].count))
            corners[whole.count++] = parts[i].items[at];
    light_drop_straight_corners(&whole);
    if (whole.count < 3 || whole.count > LIGHT_MOST_EDGES || !is_convex(whole, normal))
        return false;
    BSP_DETACH(arena, whole);
    *first = whole;
    *second = (light_winding){0};
    return true;
}

static uint32_t owner_of(const uint32_t *joined_to, uint32_t face)
{
    while (joined_to[face] != BSP_NONE)
        face = joined_to[face];
    return face;
}

light_winding *light_join_outlines(bsp_arena *arena, const light_job *job)
{
    const uint32_t count = job->file->faces.count;
    light_winding *const outlines = BSP_NEW_ZEROED(arena, light_winding, count);
    for (uint32_t face = 0; face < count; face++)
        if (job->faces[face].model != BSP_NONE)
            outlines[face] = light_face_winding(arena, job, &job->faces[face]);
    uint32_t *const joined_to = bsp_alloc_nones(arena, count);
    for (uint32_t face = 0; face < count; face++) {
        const light_face *const own = &job->faces[face];
        for (uint32_t i = own->corners.first; own->is_opaque && i < bsp_range_end(own->corners);
             i++) {
            const uint32_t other = job->corners[i].neighbour;
            if (other == BSP_NONE || !cast_alike(job, face, other))
                continue;
            const uint32_t owners[2] = {owner_of(joined_to, face), owner_of(joined_to, other)};
            const uint32_t first = BSP_MIN(owners[0], owners[1]);
            const uint32_t second = BSP_MAX(owners[0], owners[1]);
            if (first != second &&
                join(arena, &outlines[first], &outlines[second], light_vec3(own->normal)))
                joined_to[second] = first;
        }
    }
    return outlines;
}
