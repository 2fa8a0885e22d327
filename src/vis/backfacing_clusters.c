/* A random walk leaves each cluster by a part of its boundary, chosen by area, until it comes to a
 * face. Its chance of ending at the back of one is found by relaxation. A hole in the mesh changes
 * that only in proportion to its size, whereas a flood fill would pour through it. */
#include "vis/backfacing_clusters.h"

enum { SWEEPS = 64 };

#define LEAST_CHANCE_OF_BACK 0.75

/* Areas, and then chances. */
typedef struct surroundings {
    double fronts, backs;
    double openings; /* Open both ways. */
} surroundings;

/* A face's area is shared evenly among the leaves that list it. */
static void measure_fronts(bsp_arena *scratch, const bsp_level *level, surroundings *around)
{
    double *const shares = BSP_NEW_ZEROED(scratch, double, level->faces.count);
    for (uint32_t i = 0; i < level->leaf_faces.count; i++)
        shares[level->leaf_faces.items[i]]++;
    BSP_ARRAY(bsp_vec3) corners = {0};
    for (uint32_t i = 0; i < level->faces.count; i++) {
        corners.count = 0;
        for (uint32_t j = 0; j < level->faces.items[i].corners.count; j++)
            BSP_PUSH(scratch, corners, bsp_face_point(level, &level->faces.items[i], j));
        shares[i] = bsp_loop_area(corners.items, corners.count) / fmax(shares[i], 1);
    }
    for (uint32_t i = 0; i < level->leaves.count; i++) {
        const bsp_leaf *const leaf = &level->leaves.items[i];
        for (uint32_t j = 0; leaf->cluster != BSP_NONE && j < leaf->faces.count; j++)
            around[leaf->cluster].fronts += shares[level->leaf_faces.items[leaf->faces.first + j]];
    }
}

/* Where two clusters touch, and the area through which sight passes from each to the other. */
typedef struct adjacency {
    uint32_t clusters[2];
    double open_from[2];
} adjacency;

typedef BSP_ARRAY(adjacency) adjacencies;

/* The portals between two clusters follow one another. */
static adjacencies find_adjacencies(bsp_arena *scratch, const bsp_portal_graph *graph)
{
    adjacencies found = {0};
    for (uint32_t i = 0; i < graph->portals.count; i++) {
        const bsp_graph_portal *const portal = &graph->portals.items[i];
        const uint32_t *const clusters = portal->clusters;
        if (i == 0 || clusters[0] != portal[-1].clusters[0] ||
            clusters[1] != portal[-1].clusters[1])
            BSP_PUSH(scratch, found, (adjacency){.clusters = {clusters[0], clusters[1]}});
        const double area =
            bsp_loop_area(graph->corners.items + portal->corners.first, portal->corners.count);
        for (uint32_t side = 0; side < 2; side++)
            if (portal->flags & (uint32_t)BSP_PORTAL_OPEN_FROM_FRONT << side)
                BSP_LAST(found).open_from[side] += area;
    }
    return found;
}

static double open_both_ways(const adjacency *between)
{
    return fmin(between->open_from[0], between->open_from[1]);
}

static void relax(const adjacencies *all, const surroundings *around, uint32_t count,
                  const surroundings *chances, surroundings *next)
{
    for (uint32_t i = 0; i < count; i++)
        next[i] = around[i];
    for (uint32_t i = 0; i < all->count; i++) {
        const adjacency *const between = &all->items[i];
        for (uint32_t side = 0; side < 2; side++) {
            const surroundings *const beyond = &chances[between->clusters[!side]];
            next[between->clusters[side]].fronts += open_both_ways(between) * beyond->fronts;
            next[between->clusters[side]].backs += open_both_ways(between) * beyond->backs;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const double whole = around[i].fronts + around[i].backs + around[i].openings;
        next[i].fronts = whole > 0 ? next[i].fronts / whole : 0;
        next[i].backs = whole > 0 ? next[i].backs / whole : 0;
    }
}

const bool *bsp_find_backfacing_clusters(bsp_arena *arena, const bsp_level *level,
                                         const bsp_portal_graph *graph)
{
    const uint32_t count = graph->cluster_count;
    bool *const backfacing = BSP_NEW(arena, bool, count);
    bsp_arena *const scratch = bsp_arena_child(arena);
    surroundings *const around = BSP_NEW_ZEROED(scratch, surroundings, count);
    measure_fronts(scratch, level, around);
    const adjacencies all = find_adjacencies(scratch, graph);
    for (uint32_t i = 0; i < all.count; i++) {
        const adjacency *const between = &all.items[i];
        for (uint32_t side = 0; side < 2; side++) {
            surroundings *const own = &around[between->clusters[side]];
            own->openings += open_both_ways(between);
            own->backs += between->open_from[side] - open_both_ways(between);
        }
    }

    surroundings *const chances[2] = {BSP_NEW_ZEROED(scratch, surroundings, count),
                                      BSP_NEW(scratch, surroundings, count)};
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        relax(&all, around, count, chances[sweep % 2], chances[!(sweep % 2)]);
    for (uint32_t i = 0; i < count; i++) {
        const surroundings *const chance = &chances[SWEEPS % 2][i];
        backfacing[i] = chance->backs > LEAST_CHANCE_OF_BACK * (chance->backs + chance->fronts);
    }
    bsp_arena_free(scratch);
    return backfacing;
}
