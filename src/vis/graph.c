#include "vis/graph.h"

#include <string.h>

#include "vis/octagon.h"
#include "vis/wall_edges.h"

/* In steps of the graph's grid. */
enum {
    CLEARANCE_STEPS = 32, /* Sight that clears every edge by so much is never lost. */
    /* Past narrow things, whole pairs may depend on lines with less clearance than that. So a
     * portal or a cluster this thin is a sliver, and all lines near it count. */
    SLIVER_STEPS = 768
};

/* From the source's units into the cube from -1 to 1. */
typedef struct cube_transform {
    bsp_vec3 centre;
    double scale;
    float margin;
    float sliver; /* A width. */
} cube_transform;

/* The scale is a power of two and the centre a round number, so whole coordinates stay exact. */
static cube_transform fit_cube(const bsp_portal_graph *source)
{
    enum { CENTRE_BITS = 6 };
    bsp_box box = bsp_box_empty();
    bsp_box_add(&box, source->corners.count > 0 ? source->corners.items[0] : bsp_vec3_of(0, 0, 0));
    for (uint32_t i = 1; i < source->corners.count; i++)
        bsp_box_add(&box, source->corners.items[i]);
    const bsp_vec3 size = bsp_vec3_sub(box.max, box.min);
    int bits = 0;
    frexp(fmax(size.v[bsp_vec3_major_axis(size)] / 2, source->step), &bits);

    cube_transform fit = {.scale = ldexp(1, -bits)};
    const double grain = ldexp(1, bits - CENTRE_BITS);
    for (int axis = 0; axis < 3; axis++)
        fit.centre.v[axis] = grain * floor((box.min.v[axis] + box.max.v[axis]) / 2 / grain);
    /* In a world so large that rounding comes near the clearance, every portal is lenient. */
    const float step = (float)(source->step * fit.scale);
    fit.margin = BSP_MIN(1.5f * VIS_ROUNDING, CLEARANCE_STEPS * step + VIS_LENIENT);
    fit.sliver = SLIVER_STEPS * step;
    return fit;
}

/* Twice the area, with the sign of the turn about the normal. */
static double signed_area(const bsp_vec3 *corners, uint32_t count, bsp_vec3 normal)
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
static uint32_t fit_corners(bsp_arena *scratch, const bsp_portal_graph *source,
                            const bsp_graph_portal *portal, const cube_transform *fit,
                            bsp_vec3 fitted[LANES])
{
    const bsp_vec3 *const given = source->corners.items + portal->corners.first;
    const uint32_t count = portal->corners.count;
    const bool reversed = signed_area(given, count, portal->normal) < 0;
    bsp_vec3 *const corners = count > LANES ? BSP_NEW(scratch, bsp_vec3, count) : fitted;
    for (uint32_t i = 0; i < count; i++)
        corners[reversed ? count - 1 - i : i] =
            bsp_vec3_scale(bsp_vec3_sub(given[i], fit->centre), fit->scale);
    return count > LANES ? bsp_octagon_around(corners, count, portal->normal, fitted) : count;
}

static void set_winding(vis_portal *directed, const bsp_vec3 *corners, uint32_t count,
                        bsp_vec3 normal, bool leads_to_front)
{
    if (!leads_to_front)
        normal = bsp_vec3_scale(normal, -1);
    directed->plane = (vis_plane){(float)normal.x, (float)normal.y, (float)normal.z,
                                  (float)bsp_vec3_dot(normal, corners[0])};
    directed->corner_count = (uint16_t)count;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t i = BSP_MIN(lane, count - 1);
        const bsp_vec3 corner = corners[leads_to_front ? i : count - 1 - i];
        directed->shape.x[lane] = (float)corner.x;
        directed->shape.y[lane] = (float)corner.y;
        directed->shape.z[lane] = (float)corner.z;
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
    vis_cluster *clusters;
    vis_portal *portals;
    vis_portal_block *blocks;
    uint32_t portal_count;
    uint32_t block_count;
} layout;

/* Reserves space for each cluster's portals, and leaves its count at zero. */
static layout allocate_layout(bsp_arena *arena, const bsp_portal_graph *source)
{
    layout arrays = {.clusters = BSP_NEW_ZEROED(arena, vis_cluster, source->cluster_count)};
    for (uint32_t i = 0; i < source->portals.count; i++) {
        const bsp_graph_portal *const portal = &source->portals.items[i];
        for (uint32_t side = 0; side < 2; side++)
            arrays.clusters[portal->clusters[side]].portals.count += is_passage(portal);
    }
    for (vis_cluster *cluster = arrays.clusters; cluster < arrays.clusters + source->cluster_count;
         cluster++) {
        const uint32_t portals = cluster->portals.count;
        *cluster = (vis_cluster){{arrays.portal_count, 0},
                                 {arrays.block_count, (portals + LANES - 1) / LANES}};
        arrays.portal_count += portals;
        arrays.block_count += cluster->blocks.count;
    }
    arrays.portals = bsp_alloc_lines(arena, arrays.portal_count, sizeof(vis_portal));
    arrays.blocks = bsp_alloc_lines(arena, arrays.block_count, sizeof(vis_portal_block));
    return arrays;
}

static void add_both_directions(bsp_arena *scratch, const bsp_portal_graph *source,
                                const bsp_graph_portal *portal, const cube_transform *fit,
                                const layout *arrays)
{
    bsp_vec3 corners[LANES];
    const uint32_t count = fit_corners(scratch, source, portal, fit, corners);
    const bool is_sliver = signed_area(corners, count, portal->normal) <=
                           (double)fit->sliver * perimeter_of(corners, count);
    vis_cluster *const clusters[2] = {&arrays->clusters[portal->clusters[0]],
                                      &arrays->clusters[portal->clusters[1]]};
    const uint32_t numbers[2] = {bsp_range_end(clusters[0]->portals),
                                 bsp_range_end(clusters[1]->portals)};
    for (uint32_t side = 0; side < 2; side++) {
        vis_portal *const directed = &arrays->portals[numbers[side]];
        set_winding(directed, corners, count, portal->normal, side == BSP_BACK);
        directed->margin = is_sliver ? VIS_LENIENT : fit->margin;
        directed->to = portal->clusters[!side];
        directed->twin = numbers[!side];

        const uint32_t position = clusters[side]->portals.count++;
        vis_portal_block *const block =
            &arrays->blocks[clusters[side]->blocks.first + position / LANES];
        block->open[OUTWARD] |= (uint32_t)lets_sight_from(portal, side) << position % LANES;
        block->open[INWARD] |= (uint32_t)lets_sight_from(portal, !side) << position % LANES;
    }
}

/* Whether all of b, in another side of the cluster, lies less than `depth` behind a. */
static bool is_close_behind(const vis_portal *b, const vis_portal *a, float depth)
{
    const float same_plane = 0.99f; /* A cosine. */
    const vis_plane *const plane = &a->plane;
    if (plane->x * b->plane.x + plane->y * b->plane.y + plane->z * b->plane.z > same_plane)
        return false;
    for (uint32_t i = 0; i < b->corner_count; i++)
        if (plane->x * b->shape.x[i] + plane->y * b->shape.y[i] + plane->z * b->shape.z[i] <
            plane->offset - depth)
            return false;
    return true;
}

/* A large portal is lenient too if the next portal along a line may be very near: in a thin
 * cluster, or beside a sliver. */
static void relax_thin_cluster(const vis_cluster *cluster, vis_portal *portals, float sliver)
{
    for (vis_portal *a = portals + cluster->portals.first;
         a < portals + bsp_range_end(cluster->portals); a++)
        for (vis_portal *b = portals + cluster->portals.first;
             b < portals + bsp_range_end(cluster->portals); b++)
            if (is_close_behind(b, a, sliver))
                a->margin = b->margin = portals[a->twin].margin = portals[b->twin].margin =
                    VIS_LENIENT;
}

/* Returns the portal's box. */
static bsp_box fill_lane(vis_portal_block *block, uint32_t lane, const vis_portal *portal)
{
    block->planes.x[lane] = portal->plane.x;
    block->planes.y[lane] = portal->plane.y;
    block->planes.z[lane] = portal->plane.z;
    block->planes.offset[lane] = portal->plane.offset;
    block->margins[lane] = portal->margin;
    block->to[lane] = portal->to;

    bsp_box box = bsp_box_empty();
    for (uint32_t i = 0; i < portal->corner_count; i++)
        bsp_box_add(&box, vis_portal_corner(portal, i));
    if (portal->margin == VIS_LENIENT)
        box = bsp_box_grown(box, (double)(-4 * VIS_LENIENT));
    for (int axis = 0; axis < 3; axis++) {
        block->min[axis][lane] = (float)box.min.v[axis];
        block->max[axis][lane] = (float)box.max.v[axis];
    }
    return box;
}

static void fill_blocks(const vis_cluster *cluster, const layout *arrays)
{
    for (uint32_t i = 0; i < cluster->blocks.count; i++) {
        vis_portal_block *const block = &arrays->blocks[cluster->blocks.first + i];
        const uint32_t count = BSP_MIN(cluster->portals.count - i * LANES, (uint32_t)LANES);
        block->first_portal = cluster->portals.first + i * LANES;
        bsp_box all = bsp_box_empty();
        for (uint32_t lane = 0; lane < count; lane++) {
            const bsp_box box =
                fill_lane(block, lane, &arrays->portals[block->first_portal + lane]);
            bsp_box_add_box(&all, &box);
        }
        block->bounds = bsp_bounds_around(&all);
    }
}

vis_graph bsp_vis_graph_new(bsp_arena *arena, const bsp_portal_graph *source)
{
    const cube_transform fit = fit_cube(source);
    const layout arrays = allocate_layout(arena, source);
    bsp_arena *const scratch = bsp_arena_child(arena);
    bool two_way = true;
    for (uint32_t i = 0; i < source->portals.count; i++) {
        const bsp_graph_portal *const portal = &source->portals.items[i];
        if (is_passage(portal)) {
            add_both_directions(scratch, source, portal, &fit, &arrays);
            two_way &= lets_sight_from(portal, BSP_FRONT) && lets_sight_from(portal, BSP_BACK);
        }
    }
    bsp_arena_free(scratch);
    for (uint32_t i = 0; i < source->cluster_count; i++)
        relax_thin_cluster(&arrays.clusters[i], arrays.portals, fit.sliver);
    for (uint32_t i = 0; i < source->cluster_count; i++)
        fill_blocks(&arrays.clusters[i], &arrays);
    for (uint32_t i = 0; i < source->cluster_count; i++)
        bsp_vis_find_wall_edges(&arrays.clusters[i], arrays.blocks, arrays.portals);
    return (vis_graph){source->cluster_count, arrays.portal_count, two_way,
                       arrays.clusters,       arrays.portals,      arrays.blocks};
}
