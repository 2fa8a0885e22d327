/* Whether a portal file and a .bsp came from the same run of a compiler. */
#include "targets/quake/visibility.h"

/* In units; more than compilers and floats move a portal from its place. */
#define TOLERANCE 0.5

typedef struct prt_check {
    const bsp_quake_file *file;
    const bsp_prt *prt;
    bsp_arena *scratch;
    bsp_indices pending;
} prt_check;

static uint32_t cluster_of(const prt_check *self, uint32_t leaf)
{
    if (bsp_quake_is_quake2(self->file->dialect))
        return bsp_quake_leaf_cluster(self->file, leaf);
    return leaf == 0 ? BSP_NONE : self->prt->leaf_clusters[leaf - 1];
}

static bsp_vec3 centre_of(const bsp_portal_graph *graph, const bsp_graph_portal *portal)
{
    bsp_vec3 sum = bsp_vec3_of(0, 0, 0);
    for (uint32_t i = portal->corners.first; i < bsp_range_end(portal->corners); i++)
        sum = bsp_vec3_add(sum, graph->corners.items[i]);
    return bsp_vec3_scale(sum, 1.0 / portal->corners.count);
}

typedef enum placement { MISPLACED, IN_SOLID, IN_PLACE } placement;

/* Looks for the portal's two clusters around its centre. Detail may have filled the place. */
static placement locate_portal(prt_check *self, const bsp_graph_portal *portal)
{
    const bsp_quake_file *const file = self->file;
    const bsp_vec3 centre = centre_of(&self->prt->graph, portal);
    bool found[2] = {false, false};
    bool solid = false;
    BSP_PUSH(self->scratch, self->pending, 0);
    while (self->pending.count > 0) {
        const uint32_t node = BSP_POP(self->pending);
        const double height = bsp_quake_height(file, node, centre);
        for (uint32_t side = 0; side < 2; side++) {
            const int32_t child = bsp_quake_child(file, node, side);
            if ((side == BSP_FRONT ? height : -height) < -TOLERANCE)
                continue;
            if (child >= 0) {
                BSP_PUSH(self->scratch, self->pending, (uint32_t)child);
                continue;
            }
            const uint32_t leaf = (uint32_t)(-1 - child);
            solid |= bsp_quake_leaf_is_solid(file, leaf);
            for (int end = 0; end < 2; end++)
                found[end] |= cluster_of(self, leaf) == portal->clusters[end];
        }
    }
    return found[0] && found[1] ? IN_PLACE : solid ? IN_SOLID : MISPLACED;
}

static const char *fault_in_counts(const prt_check *self)
{
    const bsp_prt *const prt = self->prt;
    if (!bsp_quake_is_quake2(self->file->dialect)) {
        const uint32_t leaves = bsp_quake_last_world_leaf(self->scratch, self->file);
        return leaves == prt->leaf_count
                   ? NULL
                   : bsp_alloc_printf(self->scratch, "it has %u leaves, and the .bsp has %u",
                                      prt->leaf_count, leaves);
    }
    for (uint32_t leaf = 0; leaf < bsp_quake_count(self->file, BSP_QUAKE_LEAVES); leaf++) {
        const uint32_t cluster = cluster_of(self, leaf);
        if (cluster != BSP_NONE && cluster >= prt->graph.cluster_count)
            return bsp_alloc_printf(self->scratch, "it has %u clusters, and the .bsp has more",
                                    prt->graph.cluster_count);
    }
    return NULL;
}

static const char *fault_in_places(prt_check *self)
{
    const bsp_portal_graph *const graph = &self->prt->graph;
    bool confirmed = graph->portals.count == 0;
    for (uint32_t i = 0; i < graph->portals.count; i++) {
        const placement found = locate_portal(self, &graph->portals.items[i]);
        if (found == MISPLACED)
            return bsp_alloc_printf(self->scratch,
                                    "portal %u is not where its leaves meet in the .bsp", i);
        confirmed |= found == IN_PLACE;
    }
    return confirmed ? NULL : "all its portals lie in the .bsp's solid";
}

bsp_status bsp_quake_check_portals(bsp_arena *scratch, const bsp_quake_file *file,
                                   const bsp_prt *prt, bsp_error *err)
{
    prt_check self = {file, prt, scratch, {0}};
    const char *fault = fault_in_counts(&self);
    if (!fault)
        fault = fault_in_places(&self);
    return fault ? bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                            "this portal file belongs to another map: %s", fault)
                 : BSP_OK;
}
