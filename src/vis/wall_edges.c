#include "vis/wall_edges.h"

#define TOUCHING (16 * VIS_ROUNDING)

/* A bit for each portal of the block whose plane and box hold the point. One that is open only one
 * way is a wall seen from behind, and does not count. */
static inline uint32_t portals_at(const vis_portal_block *block, const float point[3])
{
    const vis_planes *const planes = &block->planes;
    lanes distance = lanes_abs(planes->x * point[0] + planes->y * point[1] + planes->z * point[2] -
                               planes->offset);
    for (int axis = 0; axis < 3; axis++)
        distance = lanes_max(
            distance, lanes_max(block->min[axis] - point[axis], point[axis] - block->max[axis]));
    return lanes_above(lanes_of(TOUCHING), distance) & block->open[OUTWARD] & block->open[INWARD];
}

/* For the point that lies a share of the way along the edge that arrives at a corner. */
static bool is_shared(const vis_cluster *cluster, const vis_portal_block *blocks,
                      const vis_portal *portal, uint32_t corner, float share)
{
    const vis_winding *const shape = &portal->shape;
    const uint32_t from = bsp_ring_previous(corner, portal->corner_count);
    const float point[3] = {shape->x[from] + (shape->x[corner] - shape->x[from]) * share,
                            shape->y[from] + (shape->y[corner] - shape->y[from]) * share,
                            shape->z[from] + (shape->z[corner] - shape->z[from]) * share};
    bool has_one = false;
    for (uint32_t i = cluster->blocks.first; i < bsp_range_end(cluster->blocks); i++) {
        const uint32_t holders = portals_at(&blocks[i], point);
        if (holders & (holders - !has_one))
            return true;
        has_one |= holders != 0;
    }
    return false;
}

void bsp_vis_find_wall_edges(const vis_cluster *cluster, const vis_portal_block *blocks,
                             vis_portal *portals)
{
    for (uint32_t i = cluster->portals.first; i < bsp_range_end(cluster->portals); i++) {
        vis_portal *const portal = &portals[i];
        const uint32_t count = portal->corner_count;
        for (uint32_t corner = 0; corner < count; corner++) {
            if (portal->wall_edges >> corner & 1 ||
                (is_shared(cluster, blocks, portal, corner, 0.1f) &&
                 is_shared(cluster, blocks, portal, corner, 0.9f)))
                continue;
            portal->wall_edges |= (uint16_t)(1 << corner);
            portals[portal->twin].wall_edges |= (uint16_t)(1 << (count - corner) % count);
        }
    }
}
