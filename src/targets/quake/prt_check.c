/* Whether a portal file fits a .bsp: each portal lies where its clusters meet, and the portals
 * cover every opening of the .bsp's tree. A PVS from too small a portal would hide what is in view.
 */
#include "common/base/hash.h"
#include "formats/bsp/entities.h"
#include "formats/bsp/faces.h"
#include "formats/bsp/pvs.h"
#include "formats/bsp/tree.h"
#include "targets/quake/openings.h"
#include "targets/quake/visibility.h"

/* In units; more than compilers and floats move a portal from its place. */
#define TOLERANCE 0.5

typedef struct prt_check {
    const bsp_quake_file *file;
    const bsp_prt *prt;
    bsp_arena *scratch;
    bsp_indices pending;
    bsp_hash_index portals; /* By their two clusters. */
    uint32_t *regions;      /* A union-find forest of the clusters that portals join. */
    bool *has_entity;       /* By the root of a region. */
} prt_check;

static uint32_t cluster_of(const prt_check *self, uint32_t leaf)
{
    const uint32_t cluster = bsp_quake_cluster_of(self->file, leaf);
    return cluster == BSP_NONE || bsp_quake_is_quake2(self->file->dialect)
               ? cluster
               : self->prt->leaf_clusters[cluster];
}

static bsp_vec3 centre_of(const bsp_vec3 *corners, uint32_t count)
{
    bsp_vec3 sum = bsp_vec3_of(0, 0, 0);
    for (uint32_t i = 0; i < count; i++)
        sum = bsp_vec3_add(sum, corners[i]);
    return bsp_vec3_scale(sum, 1.0 / count);
}

typedef enum placement { MISPLACED, IN_SOLID, IN_PLACE } placement;

/* Looks for the portal's two clusters around its centre. Detail may have filled the place. */
static placement locate_portal(prt_check *self, const bsp_graph_portal *portal)
{
    const bsp_quake_file *const file = self->file;
    const bsp_vec3 centre =
        centre_of(self->prt->graph.corners.items + portal->corners.first, portal->corners.count);
    bool found[2] = {false, false};
    bool solid = false;
    if (file->models.items[0].heads[0] >= 0)
        BSP_PUSH(self->scratch, self->pending, (uint32_t)file->models.items[0].heads[0]);
    while (self->pending.count > 0) {
        const bsp_quake_node *const node = &file->nodes.items[BSP_POP(self->pending)];
        const double height = bsp_quake_plane_height(&file->planes.items[node->plane], centre);
        for (uint32_t side = 0; side < 2; side++) {
            const int32_t child = node->children[side];
            if ((side == BSP_FRONT ? height : -height) < -TOLERANCE)
                continue;
            if (child >= 0) {
                BSP_PUSH(self->scratch, self->pending, (uint32_t)child);
                continue;
            }
            const uint32_t leaf = bsp_quake_child_leaf(child);
            solid |= bsp_quake_leaf_blocks_sight(file, leaf);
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
        const uint32_t leaves = bsp_quake_cluster_count(self->file);
        return leaves == prt->leaf_count
                   ? NULL
                   : bsp_alloc_printf(self->scratch, "it has %u leaves, and the .bsp has %u",
                                      prt->leaf_count, leaves);
    }
    for (uint32_t leaf = 0; leaf < self->file->leaves.count; leaf++) {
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

static uint64_t hash_of_pair(const uint32_t clusters[2])
{
    return bsp_hash_mix(bsp_hash_mix(0, BSP_MIN(clusters[0], clusters[1])),
                        BSP_MAX(clusters[0], clusters[1]));
}

static uint32_t region_of(const prt_check *self, uint32_t cluster)
{
    while (self->regions[cluster] != cluster)
        cluster = self->regions[cluster] = self->regions[self->regions[cluster]];
    return cluster;
}

static void index_portals(prt_check *self)
{
    const bsp_portal_graph *const graph = &self->prt->graph;
    self->regions = BSP_NEW(self->scratch, uint32_t, graph->cluster_count);
    for (uint32_t i = 0; i < graph->cluster_count; i++)
        self->regions[i] = i;
    for (uint32_t i = 0; i < graph->portals.count; i++) {
        const uint32_t *const clusters = graph->portals.items[i].clusters;
        bsp_hash_add(self->scratch, &self->portals, hash_of_pair(clusters), i);
        const uint32_t region = region_of(self, clusters[0]);
        self->regions[region] = region_of(self, clusters[1]);
    }
}

static void locate_entities(prt_check *self)
{
    self->has_entity = BSP_NEW_ZEROED(self->scratch, bool, self->prt->graph.cluster_count);
    bsp_quake_entities entities;
    bsp_error ignored; /* Vis needs no entities, so those before any damage will do. */
    bsp_quake_parse_entities(self->scratch, self->file->entity_text, &entities, &ignored);
    for (uint32_t i = 0; i < entities.count; i++) {
        bsp_vec3 origin;
        if (!bsp_quake_entity_origin(&entities.items[i], &origin))
            continue;
        const uint32_t cluster = cluster_of(self, bsp_quake_leaf_at(self->file, 0, origin));
        if (cluster != BSP_NONE)
            self->has_entity[region_of(self, cluster)] = true;
    }
}

static bool portal_holds(const bsp_portal_graph *graph, const bsp_graph_portal *portal,
                         bsp_vec3 point)
{
    const bsp_vec3 *const corners = graph->corners.items + portal->corners.first;
    if (fabs(bsp_vec3_dot(portal->normal, bsp_vec3_sub(point, corners[0]))) > TOLERANCE)
        return false;
    /* The corners may run either way round. The ends of a short edge say little of its direction.
     */
    bool beyond[2] = {false, false};
    for (uint32_t i = 0; i < portal->corners.count; i++) {
        const bsp_vec3 edge =
            bsp_vec3_sub(corners[bsp_ring_next(i, portal->corners.count)], corners[i]);
        const double height = bsp_vec3_dot(bsp_vec3_unit(bsp_vec3_cross(edge, portal->normal)),
                                           bsp_vec3_sub(point, corners[i]));
        beyond[height > 0] |= fabs(height) > TOLERANCE && bsp_vec3_length(edge) > TOLERANCE;
    }
    return !(beyond[0] && beyond[1]);
}

static bool is_covered(const prt_check *self, const uint32_t clusters[2], bsp_vec3 point)
{
    const bsp_portal_graph *const graph = &self->prt->graph;
    bsp_hash_probe probe = bsp_hash_find(&self->portals, hash_of_pair(clusters));
    for (uint32_t i; (i = bsp_hash_next(&probe)) != BSP_NONE;)
        if (portal_holds(graph, &graph->portals.items[i], point))
            return true;
    return false;
}

static bool has_face_at(const bsp_quake_file *file, uint32_t node, bsp_vec3 point)
{
    const bsp_range faces = file->nodes.items[node].faces;
    for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
        const bsp_box box =
            bsp_box_grown(bsp_quake_face_box(file, &file->faces.items[i]), TOLERANCE);
        if (bsp_box_overlaps(&box, &(bsp_box){point, point}))
            return true;
    }
    return false;
}

/* Compilers leave out the portals in an opaque liquid's surface and around a vis blocker. An
 * undrawn blocker shows only as a region that the fill kept although no entity is in it. */
static bool may_be_opaque(const prt_check *self, const bsp_quake_opening *opening,
                          const uint32_t clusters[2])
{
    const bsp_quake_leaf *const leaves = self->file->leaves.items;
    const uint32_t regions[2] = {region_of(self, clusters[0]), region_of(self, clusters[1])};
    return leaves[opening->leaves[0]].contents != leaves[opening->leaves[1]].contents ||
           (regions[0] != regions[1] &&
            !(self->has_entity[regions[0]] && self->has_entity[regions[1]])) ||
           has_face_at(self->file, opening->node, centre_of(opening->corners, opening->count));
}

static const char *fault_in_opening(const prt_check *self, const bsp_quake_opening *opening)
{
    const uint32_t clusters[2] = {cluster_of(self, opening->leaves[0]),
                                  cluster_of(self, opening->leaves[1])};
    if (clusters[0] == clusters[1] || clusters[0] == BSP_NONE || clusters[1] == BSP_NONE)
        return NULL;
    for (uint32_t i = 0; i <= opening->count; i++) {
        const bsp_vec3 point =
            i == 0 ? centre_of(opening->corners, opening->count) : opening->corners[i - 1];
        if (is_covered(self, clusters, point))
            continue;
        if (i == 0 && may_be_opaque(self, opening, clusters))
            break;
        return bsp_alloc_printf(self->scratch,
                                "no portal covers the opening at (%.0f %.0f %.0f) in the .bsp",
                                point.x, point.y, point.z);
    }
    return NULL;
}

static const char *fault_in_cover(prt_check *self)
{
    index_portals(self);
    locate_entities(self);
    const bsp_quake_openings openings =
        bsp_quake_find_openings(self->scratch, self->file, TOLERANCE / 2);
    const char *fault = NULL;
    for (uint32_t i = 0; i < openings.count && !fault; i++)
        fault = fault_in_opening(self, &openings.items[i]);
    return fault;
}

bsp_status bsp_quake_check_portals(bsp_arena *scratch, const bsp_quake_file *file,
                                   const bsp_prt *prt, bsp_error *err)
{
    prt_check self = {file, prt, .scratch = bsp_arena_child(scratch)};
    const char *fault = fault_in_counts(&self);
    if (!fault)
        fault = fault_in_places(&self);
    if (!fault)
        fault = fault_in_cover(&self);
    if (fault)
        bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE,
                 "this portal file belongs to another map or an earlier build: %s; compile the map "
                 "again",
                 fault);
    bsp_arena_free(self.scratch);
    return fault ? BSP_BAD_INPUT : BSP_OK;
}
