#include "vis/graph.h"

#include <string.h>

#include "vis/octagon.h"

/* In steps of the graph's grid. */
enum {
    CLEARANCE_STEPS = 32, /* Sight that clears every edge by so much is never lost. */
    /* Past narrow things, whole pairs may depend on lines with less clearance than that. So a
     * portal or a cluster this thin is a sliver, and all lines near it count. */
    SLIVER_STEPS = 768
};

/* From the graph's units into the maze's cube. */
typedef struct fitting {
    bsp_vec3 centre;
    double scale;
    float margin;
    float sliver; /* A width. */
} fitting;

/* The scale is a power of two and the centre a round number, so whole coordinates stay exact. */
static fitting fit_cube(const bsp_portal_graph *graph)
{
    enum { CENTRE_BITS = 6 };
    bsp_box box = bsp_box_empty();
    bsp_box_add(&box, graph->corners.count > 0 ? graph->corners.items[0] : bsp_vec3_of(0, 0, 0));
    for (uint32_t i = 1; i < graph->corners.count; i++)
        bsp_box_add(&box, graph->corners.items[i]);
    const bsp_vec3 size = bsp_vec3_sub(box.max, box.min);
    int bits = 0;
    frexp(fmax(size.v[bsp_vec3_major_axis(size)] / 2, graph->step), &bits);

    fitting fit = {.scale = ldexp(1, -bits)};
    const double grain = ldexp(1, bits - CENTRE_BITS);
    for (int axis = 0; axis < 3; axis++)
        fit.centre.v[axis] = grain * floor((box.min.v[axis] + box.max.v[axis]) / 2 / grain);
    /* In a world so large that rounding comes near the clearance, every door is lenient. */
    const float step = (float)(graph->step * fit.scale);
    fit.margin = BSP_MIN(1.5f * MAZE_ROUNDING, CLEARANCE_STEPS * step + MAZE_LENIENT);
    fit.sliver = SLIVER_STEPS * step;
    return fit;
}

/* Twice the area, with the sign of the turn about the normal. */
static double turn_about(const bsp_vec3 *corners, uint32_t count, bsp_vec3 normal)
{
    double sum = 0;
    for (uint32_t i = 2; i < count; i++)
        sum += bsp_vec3_dot(normal, bsp_vec3_cross(bsp_vec3_sub(corners[i - 1], corners[0]),
                                                   bsp_vec3_sub(corners[i], corners[0])));
    return sum;
}

static double perimeter_of(const bsp_vec3 *corners, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += bsp_vec3_length(bsp_vec3_sub(corners[bsp_ring_next(i, count)], corners[i]));
    return sum;
}

/* The portal's corners in the cube, counter-clockwise from its front and no more than fit. */
static uint32_t fit_corners(bsp_arena *scratch, const bsp_portal_graph *graph,
                            const bsp_graph_portal *portal, const fitting *fit,
                            bsp_vec3 fitted[LANES])
{
    const bsp_vec3 *const given = graph->corners.items + portal->corners.first;
    const uint32_t count = portal->corners.count;
    const bool reversed = turn_about(given, count, portal->normal) < 0;
    bsp_vec3 *const corners = count > LANES ? BSP_NEW(scratch, bsp_vec3, count) : fitted;
    for (uint32_t i = 0; i < count; i++)
        corners[reversed ? count - 1 - i : i] =
            bsp_vec3_scale(bsp_vec3_sub(given[i], fit->centre), fit->scale);
    return count > LANES ? bsp_octagon_around(corners, count, portal->normal, fitted) : count;
}

static void shape_door(door *way, const bsp_vec3 *corners, uint32_t count, bsp_vec3 normal,
                       bool leads_to_front)
{
    if (!leads_to_front)
        normal = bsp_vec3_scale(normal, -1);
    way->plane = (plane){(float)normal.x, (float)normal.y, (float)normal.z,
                         (float)bsp_vec3_dot(normal, corners[0])};
    way->corner_count = count;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t i = BSP_MIN(lane, count - 1);
        const bsp_vec3 corner = corners[leads_to_front ? i : count - 1 - i];
        way->shape.x[lane] = (float)corner.x;
        way->shape.y[lane] = (float)corner.y;
        way->shape.z[lane] = (float)corner.z;
    }
}

static bool is_passage(const bsp_graph_portal *portal)
{
    return portal->flags != 0 && portal->clusters[BSP_FRONT] != portal->clusters[BSP_BACK];
}

static bool lets_sight_from(const bsp_graph_portal *portal, uint32_t side)
{
    return portal->flags &
           (side == BSP_FRONT ? BSP_PORTAL_OPEN_FROM_FRONT : BSP_PORTAL_OPEN_FROM_BACK);
}

typedef struct layout {
    room *rooms;
    door *doors;
    door_block *blocks;
    uint32_t door_count;
    uint32_t block_count;
} layout;

/* Leaves each room with space for its doors, and none in it yet. */
static layout lay_out(bsp_arena *arena, const bsp_portal_graph *graph)
{
    layout plan = {.rooms = BSP_NEW_ZEROED(arena, room, graph->cluster_count)};
    for (uint32_t i = 0; i < graph->portals.count; i++) {
        const bsp_graph_portal *const portal = &graph->portals.items[i];
        for (uint32_t side = 0; side < 2; side++)
            plan.rooms[portal->clusters[side]].doors.count += is_passage(portal);
    }
    for (room *here = plan.rooms; here < plan.rooms + graph->cluster_count; here++) {
        const uint32_t doors = here->doors.count;
        *here = (room){{plan.door_count, 0}, {plan.block_count, (doors + LANES - 1) / LANES}};
        plan.door_count += doors;
        plan.block_count += here->blocks.count;
    }
    plan.doors = bsp_alloc_lines(arena, plan.door_count, sizeof(door));
    plan.blocks = bsp_alloc_lines(arena, plan.block_count, sizeof(door_block));
    return plan;
}

static void hang_doors(bsp_arena *scratch, const bsp_portal_graph *graph,
                       const bsp_graph_portal *portal, const fitting *fit, const layout *plan)
{
    bsp_vec3 corners[LANES];
    const uint32_t count = fit_corners(scratch, graph, portal, fit, corners);
    const bool is_sliver = turn_about(corners, count, portal->normal) <=
                           (double)fit->sliver * perimeter_of(corners, count);
    room *const rooms[2] = {&plan->rooms[portal->clusters[0]], &plan->rooms[portal->clusters[1]]};
    const uint32_t numbers[2] = {bsp_range_end(rooms[0]->doors), bsp_range_end(rooms[1]->doors)};
    for (uint32_t side = 0; side < 2; side++) {
        door *const way = &plan->doors[numbers[side]];
        shape_door(way, corners, count, portal->normal, side == BSP_BACK);
        way->margin = is_sliver ? MAZE_LENIENT : fit->margin;
        way->to = portal->clusters[!side];
        way->twin = numbers[!side];

        const uint32_t position = rooms[side]->doors.count++;
        door_block *const block = &plan->blocks[rooms[side]->blocks.first + position / LANES];
        block->open[OUTWARD] |= (uint32_t)lets_sight_from(portal, side) << position % LANES;
        block->open[INWARD] |= (uint32_t)lets_sight_from(portal, !side) << position % LANES;
    }
}

/* Whether all of b, in another wall of the room, lies less than `depth` behind a. */
static bool crowds(const door *b, const door *a, float depth)
{
    const float same_wall = 0.99f; /* A cosine. */
    const plane *const wall = &a->plane;
    if (wall->x * b->plane.x + wall->y * b->plane.y + wall->z * b->plane.z > same_wall)
        return false;
    for (uint32_t i = 0; i < b->corner_count; i++)
        if (wall->x * b->shape.x[i] + wall->y * b->shape.y[i] + wall->z * b->shape.z[i] <
            wall->offset - depth)
            return false;
    return true;
}

/* A large portal is lenient too if a line through it has no room to spare before the next: in a
 * thin cluster, or beside a sliver. */
static void spare_thin_room(const room *here, door *doors, float sliver)
{
    for (door *a = doors + here->doors.first; a < doors + bsp_range_end(here->doors); a++)
        for (door *b = doors + here->doors.first; b < doors + bsp_range_end(here->doors); b++)
            if (crowds(b, a, sliver))
                a->margin = b->margin = doors[a->twin].margin = doors[b->twin].margin =
                    MAZE_LENIENT;
}

static void fill_blocks(const room *here, const layout *plan)
{
    for (uint32_t i = 0; i < here->doors.count; i++) {
        const door *const way = &plan->doors[here->doors.first + i];
        door_block *const block = &plan->blocks[here->blocks.first + i / LANES];
        const uint32_t lane = i % LANES;
        block->first_door = here->doors.first + i - lane;
        block->planes.x[lane] = way->plane.x;
        block->planes.y[lane] = way->plane.y;
        block->planes.z[lane] = way->plane.z;
        block->planes.offset[lane] = way->plane.offset;
        block->margins[lane] = way->margin;
    }
}

bsp_vis_layout bsp_vis_layout_of(bsp_arena *arena, const bsp_portal_graph *graph)
{
    const fitting fit = fit_cube(graph);
    const layout plan = lay_out(arena, graph);
    bsp_arena *const scratch = bsp_arena_child(arena);
    bool two_way = true;
    for (uint32_t i = 0; i < graph->portals.count; i++) {
        const bsp_graph_portal *const portal = &graph->portals.items[i];
        if (is_passage(portal)) {
            hang_doors(scratch, graph, portal, &fit, &plan);
            two_way &= lets_sight_from(portal, BSP_FRONT) && lets_sight_from(portal, BSP_BACK);
        }
    }
    bsp_arena_free(scratch);
    for (uint32_t i = 0; i < graph->cluster_count; i++)
        spare_thin_room(&plan.rooms[i], plan.doors, fit.sliver);
    for (uint32_t i = 0; i < graph->cluster_count; i++)
        fill_blocks(&plan.rooms[i], &plan);
    return (bsp_vis_layout){graph->cluster_count, plan.door_count, two_way,
                            plan.rooms,           plan.doors,      plan.blocks};
}
