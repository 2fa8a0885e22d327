#include "tree/leak.h"

#include "common/base/heap.h"

/* How a search first reached a leaf. */
typedef struct arrival {
    double distance;
    bsp_vec3 at;
    uint32_t link; /* From the leaf before, or BSP_NONE at a seed. */
    bool settled;
} arrival;

static double distance_between(bsp_vec3 a, bsp_vec3 b)
{
    return bsp_vec3_length(bsp_vec3_sub(a, b));
}

/* A point of the portal that is near `from` but clear of the edges, where walls may be. */
static bsp_vec3 crossing_point(const bsp_plane *planes, const bsp_polygon *portal, bsp_vec3 from)
{
    const double most_of_the_way = 0.75;
    const bsp_vec3 centre = bsp_polygon_centre(portal);
    const bsp_vec3 foot =
        bsp_vec3_sub(from, bsp_vec3_scale(bsp_plane_normal(planes, portal->plane),
                                          bsp_plane_height(planes, portal->plane, from)));
    double fraction = 1;
    for (uint32_t i = 0; i < portal->count; i++) {
        const double room = -bsp_plane_height(planes, portal->corners[i].edge, centre);
        const double reach = bsp_plane_height(planes, portal->corners[i].edge, foot) + room;
        if (reach > 0)
            fraction = fmin(fraction, fmax(0, most_of_the_way * room / reach));
    }
    return bsp_vec3_lerp(centre, foot, fraction);
}

/* Where to leave an outer leaf: the nearest place where one of its portals meets the frame. */
static bsp_vec3 exit_point(const bsp_flood *flood, uint32_t leaf, bsp_vec3 from)
{
    const bsp_scene *const scene = flood->job->scene;
    bsp_vec3 best = from;
    best.v[scene->up] += 64 / scene->precision.step; /* If nothing is there at all, go up. */
    double least = HUGE_VAL;
    for (uint32_t i = flood->graph.starts[leaf]; i < flood->graph.starts[leaf + 1]; i++) {
        const bsp_polygon *const portal = flood->portals.items[flood->graph.links[i] / 2].polygon;
        for (uint32_t j = 0; j < portal->count; j++) {
            const bsp_corner *const start = &portal->corners[j];
            const bsp_vec3 end = portal->corners[bsp_ring_next(j, portal->count)].at;
            const bsp_vec3 point = bsp_nearest_on_segment(start->at, end, from);
            const double distance = distance_between(point, from);
            if (bsp_frame_has_wall(flood->frame, flood->job->planes, start->edge) && distance > 0 &&
                distance < least) {
                least = distance;
                best = point;
            }
        }
    }
    return best;
}

static bsp_vec3 seed_point(const bsp_seed *seed)
{
    return bsp_corner_on_grid(seed->at, 0).at;
}

static const bsp_seed *nearest_seed(const bsp_flood *flood, uint32_t leaf, bsp_vec3 point)
{
    const bsp_seed *nearest = flood->seeds.items;
    double least = HUGE_VAL;
    for (const bsp_seed *seed = nearest; seed < flood->seeds.items + flood->seeds.count; seed++) {
        const double distance = distance_between(seed_point(seed), point);
        if (distance < least && bsp_flood_leaf_at(flood, seed->at) == leaf) {
            least = distance;
            nearest = seed;
        }
    }
    return nearest;
}

/* Dijkstra's search from all the seeds at once. Returns the first outer leaf. */
static uint32_t search_outward(const bsp_flood *flood, bsp_arena *arena, arrival *arrivals)
{
    bsp_heap heap = {0};
    for (uint32_t i = 0; i < flood->seeds.count; i++) {
        const uint32_t leaf = bsp_flood_leaf_at(flood, flood->seeds.items[i].at);
        arrivals[leaf] = (arrival){0, seed_point(&flood->seeds.items[i]), BSP_NONE, false};
        bsp_heap_push(arena, &heap, 0, leaf);
    }
    for (;;) {
        const uint32_t leaf = bsp_heap_pop(&heap);
        arrival *const here = &arrivals[leaf];
        if (flood->outer[leaf])
            return leaf;
        if (here->settled)
            continue;
        here->settled = true;
        for (uint32_t i = flood->graph.starts[leaf]; i < flood->graph.starts[leaf + 1]; i++) {
            const uint32_t link = flood->graph.links[i];
            const uint32_t next = bsp_leaf_across(&flood->graph, link);
            const bsp_polygon *const portal = flood->portals.items[link / 2].polygon;
            const bsp_vec3 from =
                here->link == BSP_NONE
                    ? seed_point(nearest_seed(flood, leaf, bsp_polygon_centre(portal)))
                    : here->at;
            const bsp_vec3 at = crossing_point(flood->job->planes, portal, from);
            const double distance = here->distance + distance_between(at, from);
            if (!flood->narrow[link / 2] && distance < arrivals[next].distance) {
                arrivals[next] = (arrival){distance, at, link, false};
                bsp_heap_push(arena, &heap, distance, next);
            }
        }
    }
}

/* For each leaf, the width of the widest thing that could reach it from the outside. */
static double *find_clearances(const bsp_flood *flood, bsp_arena *arena)
{
    const double unbounded = 1024 / flood->job->scene->precision.step;
    double *const clearances = BSP_NEW_ZEROED(arena, double, flood->tree.leaves.count);
    bsp_heap heap = {0};
    for (uint32_t leaf = 0; leaf < flood->tree.leaves.count; leaf++) {
        if (flood->outer[leaf]) {
            clearances[leaf] = unbounded;
            bsp_heap_push(arena, &heap, -unbounded, leaf);
        }
    }
    while (heap.count > 0) {
        const uint32_t leaf = bsp_heap_pop(&heap);
        for (uint32_t i = flood->graph.starts[leaf]; i < flood->graph.starts[leaf + 1]; i++) {
            const uint32_t link = flood->graph.links[i];
            const uint32_t next = bsp_leaf_across(&flood->graph, link);
            const bsp_polygon *const portal = flood->portals.items[link / 2].polygon;
            const double width =
                fmin(clearances[leaf], bsp_polygon_width(flood->job->planes, portal));
            if (width > clearances[next]) {
                clearances[next] = width;
                bsp_heap_push(arena, &heap, -width, next);
            }
        }
    }
    return clearances;
}

/* Whether a ray leaves the level without meeting a brush that seals. It goes from cell to cell. */
static bool escapes(const bsp_flood *flood, bsp_vec3 at, bsp_vec3 direction)
{
    const bsp_work_tree *const tree = &flood->tree;
    for (uint32_t i = 0; i < tree->leaves.count; i++) {
        const uint32_t leaf = bsp_tree_leaf_near(&tree->view, bsp_work_tree_root(tree), at);
        if (!bsp_contents_is_open(tree->leaves.items[leaf]->contents))
            return false;
        double reach = HUGE_VAL;
        for (uint32_t link = tree->view.leaf_parents[leaf]; link != BSP_NONE;
             link = tree->view.node_parents[link / 2]) {
            const bsp_plane_ref wall = bsp_tree_parent_plane(&tree->view, link);
            const double rate = bsp_vec3_dot(bsp_plane_normal(tree->view.planes, wall), direction);
            if (rate > 0)
                reach = fmin(reach, -bsp_plane_height(tree->view.planes, wall, at) / rate);
        }
        if (reach == HUGE_VAL)
            break;
        at = bsp_vec3_add(at, bsp_vec3_scale(direction, fmax(reach, 0) + 1));
    }
    return true;
}

static bool has_sealed_player(const bsp_flood *flood, const double *clearances)
{
    const bsp_scene *const scene = flood->job->scene;
    const double crack = scene->precision.crack / scene->precision.step;
    for (uint32_t i = 0; i < flood->seeds.count; i++) {
        const bsp_seed *const seed = &flood->seeds.items[i];
        if (scene->entities.items[seed->entity].flags & BSP_ENTITY_PLAYER &&
            clearances[bsp_flood_leaf_at(flood, seed->at)] <= crack)
            return true;
    }
    return false;
}

/* A room that lacks a wall or a roof is still shut on most of its six sides. */
static bsp_leak_cause find_cause(const bsp_flood *flood, const bsp_seed *seed,
                                 const double *clearances)
{
    int open_sides = 0;
    for (int side = 0; side < 6; side++) {
        bsp_vec3 direction = {0};
        direction.v[side / 2] = side % 2 ? 1 : -1;
        open_sides += escapes(flood, seed_point(seed), direction);
    }
    if (!has_sealed_player(flood, clearances))
        return open_sides > 3 ? BSP_LEAK_STRAY_ENTITY : BSP_LEAK_GAP;
    return open_sides > 1 ? BSP_LEAK_STRAY_ENTITY : BSP_LEAK_EITHER;
}

bsp_leak bsp_trace_leak(const bsp_flood *flood, bsp_arena *arena)
{
    arrival *const arrivals = BSP_NEW(arena, arrival, flood->tree.leaves.count);
    for (uint32_t i = 0; i < flood->tree.leaves.count; i++)
        arrivals[i] = (arrival){.distance = HUGE_VAL};
    const uint32_t last = search_outward(flood, arena, arrivals);
    bsp_indices leaves = {0};
    BSP_PUSH(arena, leaves, last);
    for (uint32_t link; (link = arrivals[BSP_LAST(leaves)].link) != BSP_NONE;)
        BSP_PUSH(arena, leaves, flood->portals.items[link / 2].leaves[link % 2]);

    const uint32_t first = BSP_LAST(leaves);
    const bsp_vec3 heading = arrivals[leaves.items[leaves.count > 1 ? leaves.count - 2 : 0]].at;
    const bsp_seed *const seed = nearest_seed(flood, first, heading);
    arrivals[first].at = seed_point(seed);

    /* No leaf inside has more clearance than the hole, so the hole is where clearance rises most.
     */
    const double *const clearances = find_clearances(flood, arena);
    bsp_leak leak = {.cause = find_cause(flood, seed, clearances),
                     .entity = seed->entity,
                     .gap = arrivals[last].at};
    double widest = clearances[first];
    double greatest_ratio = 1;
    while (leaves.count > 0) {
        const uint32_t leaf = BSP_POP(leaves);
        BSP_PUSH(arena, leak.path, arrivals[leaf].at);
        if (clearances[leaf] > widest * greatest_ratio) {
            greatest_ratio = clearances[leaf] / widest;
            leak.gap = arrivals[leaf].at;
        }
        widest = fmax(widest, clearances[leaf]);
    }
    BSP_PUSH(arena, leak.path, exit_point(flood, last, arrivals[last].at));
    return leak;
}
