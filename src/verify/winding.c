#include "verify/winding.h"

#include <stdlib.h>

/* A point on a line, and the balance of the edges along that line that start and end there. Edges
 * cancel, however they are divided, just when every balance is zero. */
typedef struct junction {
    struct {
        int32_t at[3];
        int32_t direction[3];
        uint32_t detail;
    } key;
    int64_t balance;
    uint32_t surface; /* The first to meet it. */
} junction;

typedef struct junction_table {
    bsp_arena *arena;
    BSP_ARRAY(junction) junctions;
    bsp_hash_index index;
} junction_table;

static void add_junction(junction_table *table, junction entry, bsp_vec3 at)
{
    for (int axis = 0; axis < 3; axis++)
        entry.key.at[axis] = (int32_t)at.v[axis];
    const uint64_t hash = bsp_hash_bytes(&entry.key, sizeof entry.key);
    bsp_hash_probe probe = bsp_hash_find(&table->index, hash);
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;) {
        if (memcmp(&table->junctions.items[i].key, &entry.key, sizeof entry.key) == 0) {
            table->junctions.items[i].balance += entry.balance;
            return;
        }
    }
    bsp_hash_add(table->arena, &table->index, hash, table->junctions.count);
    BSP_PUSH(table->arena, table->junctions, entry);
}

/* The same for every pair of distinct grid points on a line, in either order. */
static void line_direction(bsp_vec3 from, bsp_vec3 to, int32_t direction[3])
{
    const bsp_vec3 run = bsp_vec3_sub(to, from);
    int32_t factor = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int32_t other = abs((int32_t)run.v[axis]); other != 0;) {
            const int32_t remainder = factor % other;
            factor = other;
            other = remainder;
        }
    }
    const double divisor = copysign(factor, run.v[bsp_vec3_major_axis(run)]);
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = (int32_t)(run.v[axis] / divisor);
}

/* Whether an edge of a plan's wall lies in the bottom or the top of the frame. */
static bool is_frame_edge(const bsp_level *level, bsp_plane_ref edge)
{
    const bsp_plane_ref *const limits = level->models.items[0].frame.walls[level->scene.up];
    return bsp_scene_is_plan(&level->scene) && (edge == limits[0] || edge == limits[1]);
}

static void add_edges(const verify_task *task, junction_table *table, uint32_t surface)
{
    const bsp_polygon *const shape = task->proof->shapes[surface];
    junction entry = {.surface = surface};
    entry.key.detail = task->proof->level->scene.surfaces.items[surface].flags & BSP_SURFACE_DETAIL;
    for (uint32_t i = 0; i < shape->count; i++) {
        const bsp_corner *const from = &shape->corners[i];
        const bsp_corner *const to = &shape->corners[bsp_ring_next(i, shape->count)];
        if (from->denominator != 1 || to->denominator != 1) {
            verify_fail(task, BSP_CHECK_SCENE, verify_location_of(task->proof, surface, shape),
                        "a closed polygon has a corner that is not on the grid");
            return;
        }
        if (is_frame_edge(task->proof->level, from->edge))
            continue;
        line_direction(from->at, to->at, entry.key.direction);
        entry.balance = 1;
        add_junction(table, entry, from->at);
        entry.balance = -1;
        add_junction(table, entry, to->at);
    }
}

void verify_shells_are_closed(const verify_task *task, uint32_t layer)
{
    const verify_bvh *const shells = &task->proof->shells[layer];
    junction_table table = {.arena = task->scratch};
    for (uint32_t i = 0; i < shells->count; i++)
        add_edges(task, &table, shells->items[i]);
    for (uint32_t i = 0; i < table.junctions.count; i++) {
        const junction *const open = &table.junctions.items[i];
        if (open->balance == 0)
            continue;
        verify_location location = verify_location_of(task->proof, open->surface, NULL);
        location.located = true;
        location.at = bsp_vec3_of(open->key.at[0], open->key.at[1], open->key.at[2]);
        verify_fail(task, BSP_CHECK_SCENE, location, "closed polygons leave an edge open");
    }
}

/* A ray that starts in a corner of the patch and leaves it along the line of an edge. It is
 * perturbed by three infinitesimals, each far smaller than the last: behind `previous_edge`, behind
 * `edge_plane`, and to one side of `support`. So it starts beside the inside of the patch, and
 * grazes nothing. */
typedef struct ray {
    const bsp_plane *planes;
    bsp_plane_ref support, edge_plane, previous_edge;
    int offset; /* 1 to the front of the support, -1 to its back. */
} ray;

static int handedness(const ray *line, bsp_plane_ref a, bsp_plane_ref b, bsp_plane_ref c)
{
    return bsp_triple_handedness(line->planes, (bsp_triple){{a, b, c}});
}

/* 1 if the ray comes out through the polygon's front, -1 if it goes in, and 0 if it misses. */
static int crossing(const ray *line, const bsp_polygon *polygon)
{
    const bsp_side offset_side = line->offset > 0 ? BSP_SIDE_FRONT : BSP_SIDE_BACK;
    if (!(bsp_polygon_side(line->planes, polygon, line->support) & offset_side) ||
        !(bsp_polygon_side(line->planes, polygon, line->edge_plane) & BSP_SIDE_BACK))
        return 0;

    const bsp_triple triple = {{line->support, line->edge_plane, polygon->plane}};
    const bsp_box box = bsp_box_grown(bsp_polygon_box(polygon), 1);
    bsp_corner hit = {0};
    if (!bsp_corner_meet(line->planes, triple, &hit) ||
        !bsp_box_overlaps(&box, &(bsp_box){hit.at, hit.at}) ||
        bsp_corner_side(line->planes, &hit, triple, line->previous_edge) < 0)
        return 0;

    /* On an edge, Cramer's rule says which way each perturbation moves the hit. */
    const int turn = bsp_triple_handedness(line->planes, triple);
    for (uint32_t i = 0; i < polygon->count; i++) {
        const bsp_plane_ref edge = polygon->corners[i].edge;
        int side = bsp_corner_side(line->planes, &hit, triple, edge);
        if (side == 0)
            side = -turn * handedness(line, line->support, edge, polygon->plane);
        if (side == 0)
            side = line->offset * turn * handedness(line, edge, line->edge_plane, polygon->plane);
        if (side > 0)
            return 0;
    }
    return -turn; /* The ray runs along edge_plane x support. */
}

/* From the integers, since the two planes may be all but parallel. */
static bsp_vec3 ray_direction(const ray *line)
{
    const int64_t *const a = line->planes[bsp_plane_index(line->edge_plane)].normal;
    const int64_t *const b = line->planes[bsp_plane_index(line->support)].normal;
    bsp_vec3 direction;
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        direction.v[axis] = bsp_int128_to_double((bsp_int128)a[u] * b[v] - (bsp_int128)a[v] * b[u]);
    }
    const bool reversed =
        bsp_plane_is_flipped(line->edge_plane) != bsp_plane_is_flipped(line->support);
    return bsp_vec3_scale(bsp_vec3_unit(direction), reversed ? -1 : 1);
}

/* The corner whose edge the ray is to follow. In a plan it must stay level: there is no ceiling. */
static uint32_t starting_corner(const verify_proof *proof, const bsp_polygon *patch)
{
    for (uint32_t i = 0; bsp_scene_is_plan(&proof->level->scene) && i < patch->count; i++) {
        const bsp_plane *const edge = &proof->planes[bsp_plane_index(patch->corners[i].edge)];
        if (edge->axial && edge->axis == proof->level->scene.up)
            return i;
    }
    return 0;
}

void verify_winding_beside(const verify_task *task, uint32_t layer, const bsp_polygon *patch,
                           verify_winding sides[2])
{
    const verify_proof *const proof = task->proof;
    const bsp_scene *const scene = &proof->level->scene;
    sides[BSP_FRONT] = sides[BSP_BACK] =
        (verify_winding){.all = layer == 0 && scene->outside == BSP_CONTENTS_SOLID,
                         .structure = layer == 0 && proof->structure_outside == BSP_CONTENTS_SOLID};
    const verify_bvh *const shells = &proof->shells[layer];
    if (shells->count == 0)
        return;

    const uint32_t first = starting_corner(proof, patch);
    ray line = {proof->planes, patch->plane, patch->corners[first].edge,
                patch->corners[bsp_ring_previous(first, patch->count)].edge, 0};
    const bsp_vec3 start = patch->corners[first].at;
    const bsp_vec3 reach = bsp_vec3_scale(ray_direction(&line), 4.0 * BSP_GRID_LIMIT);
    bsp_indices found = {0};
    bsp_box_tree_find_along(task->scratch, &shells->tree, start, bsp_vec3_add(start, reach), 1,
                            &found);
    for (uint32_t i = 0; i < found.count; i++) {
        const uint32_t surface = shells->items[found.items[i]];
        for (uint32_t side = 0; side < 2; side++) {
            line.offset = side == BSP_FRONT ? 1 : -1;
            const int turns = crossing(&line, proof->shapes[surface]);
            sides[side].all += turns;
            if (!(scene->surfaces.items[surface].flags & BSP_SURFACE_DETAIL))
                sides[side].structure += turns;
        }
    }
}
