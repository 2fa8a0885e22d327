#include "tests/vis/graph_rays.h"

#include "common/base/random.h"

typedef struct caster {
    const bsp_portal_graph *graph;
    bsp_indices *sides; /* By cluster: twice each portal's number, plus the cluster's side. */
    bsp_random random;
    bsp_vec3 origin, direction;
} caster;

static const bsp_graph_portal *portal_of(const caster *self, uint32_t side)
{
    return &self->graph->portals.items[side / 2];
}

/* Often near the rim, but never on it. */
static bsp_vec3 point_on(caster *self, const bsp_graph_portal *portal)
{
    bsp_vec3 sum = bsp_vec3_of(0, 0, 0);
    double total = 0;
    for (uint32_t i = portal->corners.first; i < bsp_range_end(portal->corners); i++) {
        const double draw = bsp_random_between(&self->random, 0.1, 1);
        const double weight = draw * draw * draw;
        sum = bsp_vec3_add(sum, bsp_vec3_scale(self->graph->corners.items[i], weight));
        total += weight;
    }
    return bsp_vec3_scale(sum, 1 / total);
}

static bool pierces(const caster *self, const bsp_graph_portal *portal)
{
    const bsp_vec3 *const corners = self->graph->corners.items + portal->corners.first;
    uint32_t turns = 0;
    for (uint32_t i = 0; i < portal->corners.count && turns != 3; i++) {
        const bsp_vec3 edge =
            bsp_vec3_sub(corners[bsp_ring_next(i, portal->corners.count)], corners[i]);
        const double turn = bsp_vec3_dot(
            bsp_vec3_cross(bsp_vec3_sub(corners[i], self->origin), edge), self->direction);
        turns |= (uint32_t)(turn > 0) | (uint32_t)(turn < 0) << 1;
    }
    return turns == 1 || turns == 2;
}

/* The side from which the line comes to a portal. */
static uint32_t near_side(const caster *self, const bsp_graph_portal *portal)
{
    return bsp_vec3_dot(portal->normal, self->direction) > 0 ? BSP_BACK : BSP_FRONT;
}

static bool is_open(const caster *self, const bsp_graph_portal *portal)
{
    return portal->flags & (near_side(self, portal) == BSP_FRONT ? BSP_PORTAL_OPEN_FROM_FRONT
                                                                 : BSP_PORTAL_OPEN_FROM_BACK);
}

/* The cluster that the line passes after this one, or before it; BSP_NONE if it is stopped. */
static uint32_t neighbour(const caster *self, uint32_t cluster, bool after)
{
    const bsp_indices *const sides = &self->sides[cluster];
    for (uint32_t i = 0; i < sides->count; i++) {
        const bsp_graph_portal *const portal = portal_of(self, sides->items[i]);
        const uint32_t side = sides->items[i] % 2;
        if ((near_side(self, portal) == side) == after && pierces(self, portal))
            return is_open(self, portal) ? portal->clusters[!side] : BSP_NONE;
    }
    return BSP_NONE;
}

/* Lists in order the clusters on the line, which pierces the portal. Returns how many they are. */
static uint32_t follow(const caster *self, const bsp_graph_portal *portal, uint32_t *chain)
{
    const uint32_t limit = self->graph->cluster_count;
    uint32_t first = portal->clusters[near_side(self, portal)];
    for (uint32_t i = 0, before; i < limit && (before = neighbour(self, first, false)) != BSP_NONE;
         i++)
        first = before;
    uint32_t count = 0;
    for (uint32_t at = first; at != BSP_NONE && count < limit; at = neighbour(self, at, true))
        chain[count++] = at;
    return count;
}

/* A line toward a portal at the end of the last one is likely to be longer than a random one. */
static void aim(caster *self, const bsp_graph_portal *from, uint32_t last)
{
    const bsp_indices *const sides = &self->sides[last];
    const bsp_graph_portal *const to =
        portal_of(self, sides->items[bsp_random_below(&self->random, sides->count)]);
    self->origin = point_on(self, from);
    self->direction = bsp_vec3_unit(bsp_vec3_sub(point_on(self, to), self->origin));
    /* Portals in one plane would give a line that lies in it. */
    while (fabs(bsp_vec3_dot(self->direction, from->normal)) < 1e-4 &&
           bsp_vec3_length(from->normal) > 0)
        for (int axis = 0; axis < 3; axis++)
            self->direction.v[axis] = bsp_random_between(&self->random, -1, 1);
}

uint8_t *graph_rays_cast(bsp_arena *arena, const bsp_portal_graph *graph, uint32_t line_count)
{
    enum { LINES_FROM_A_PORTAL = 16 };
    const size_t row_size = bsp_pvs_row_size(graph->cluster_count);
    uint8_t *const rows = bsp_alloc_zeroed(arena, graph->cluster_count, row_size);
    caster self = {graph, BSP_NEW_ZEROED(arena, bsp_indices, graph->cluster_count), .random = {1}};
    for (uint32_t side = 0; side < 2 * graph->portals.count; side++)
        BSP_PUSH(arena, self.sides[portal_of(&self, side)->clusters[side % 2]], side);

    uint32_t *const chain = BSP_NEW(arena, uint32_t, graph->cluster_count);
    uint32_t count = 0;
    for (uint32_t line = 0; line < line_count && graph->portals.count > 0; line++) {
        const bsp_graph_portal *const portal =
            &graph->portals.items[line / LINES_FROM_A_PORTAL % graph->portals.count];
        aim(&self, portal, line % LINES_FROM_A_PORTAL ? chain[count - 1] : portal->clusters[0]);
        count = follow(&self, portal, chain);
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t j = i; j < count; j++)
                rows[chain[i] * row_size + chain[j] / 8] |= (uint8_t)(1 << chain[j] % 8);
    }
    return rows;
}
