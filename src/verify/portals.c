/* Checks that every facet of every cluster is covered by barriers and by portals that lead out of
 * it, and each portal lies in a facet of both its clusters. */
#include "verify/proof.h"

/* A barrier, or one side of a portal. */
typedef struct boundary_part {
    uint32_t cluster;
    const bsp_polygon *polygon;
    bsp_plane_ref inward;
    uint32_t portal_side; /* Twice the portal plus the side; BSP_NONE for a barrier. */
} boundary_part;

typedef struct boundaries {
    const bsp_polygon **portals;
    atomic_bool *in_facet; /* By portal and side. */
    BSP_ARRAY(boundary_part) parts;
    verify_groups by_cluster; /* Each in the order of the inward planes. */
} boundaries;

static void shape_portal(const verify_task *task, uint32_t index)
{
    const boundaries *const self = task->context;
    const bsp_level *const level = task->proof->level;
    self->portals[index] = bsp_ring_polygon(task->keep, level, &level->portals.items[index].ring);
}

static void gather_parts(const verify_proof *proof, boundaries *self)
{
    const bsp_level *const level = proof->level;
    for (uint32_t i = 0; i < level->scene.surfaces.count + level->plugs.count; i++) {
        for (uint32_t j = 0; j < proof->barriers[i].count; j++) {
            const verify_barrier *const barrier = &proof->barriers[i].items[j];
            BSP_PUSH(proof->arena, self->parts,
                     (boundary_part){barrier->cluster, barrier->polygon, barrier->polygon->plane,
                                     BSP_NONE});
        }
    }
    for (uint32_t i = 0; i < 2 * level->portals.count; i++) {
        const bsp_polygon *const portal = self->portals[i / 2];
        if (portal)
            BSP_PUSH(proof->arena, self->parts,
                     (boundary_part){level->portals.items[i / 2].clusters[i % 2], portal,
                                     portal->plane ^ i % 2, i});
    }

    verify_members order = {0};
    BSP_RESERVE(proof->arena, order, self->parts.count);
    for (uint32_t i = 0; i < self->parts.count; i++)
        BSP_PUSH(proof->arena, order, (bsp_keyed){self->parts.items[i].inward, i});
    bsp_sort(proof->arena, order.items, order.count);
    for (uint32_t i = 0; i < order.count; i++)
        order.items[i].key = self->parts.items[order.items[i].item].cluster;
    self->by_cluster = verify_group(proof->arena, &order, level->clusters.count);
}

static const boundary_part *part_at(const boundaries *self, uint32_t position)
{
    return &self->parts.items[self->by_cluster.items[position]];
}

/* The first position whose plane is not before `inward`. */
static uint32_t search(const boundaries *self, bsp_range range, bsp_plane_ref inward)
{
    while (range.count > 0) {
        const uint32_t half = range.count / 2;
        if (part_at(self, range.first + half)->inward < inward)
            range = (bsp_range){range.first + half + 1, range.count - half - 1};
        else
            range.count = half;
    }
    return range.first;
}

static void fail_opening(const verify_task *task, uint32_t cluster, const bsp_polygon *opening,
                         uint32_t side)
{
    const verify_proof *const proof = task->proof;
    bsp_tree_filter filter = verify_filter_to_clusters(task, opening, side ^ 1);
    bsp_filtered_polygon beyond;
    bsp_tree_filter_next(&filter, &beyond);
    const verify_location location = verify_location_of(proof, BSP_NONE, beyond.polygon);
    const double width =
        bsp_polygon_width(proof->planes, beyond.polygon) * proof->level->scene.precision.step;
    if (verify_cluster_of(proof, beyond) != BSP_NONE)
        verify_fail(task, BSP_CHECK_PORTALS, location,
                    "no portal leads from cluster %u to cluster %u through an opening %g wide",
                    cluster, verify_cluster_of(proof, beyond), width);
    else
        verify_fail(task, proof->filled ? BSP_CHECK_FILL : BSP_CHECK_CLUSTERS, location,
                    "cluster %u ends at an opening %g wide, with no surface or plug there", cluster,
                    width);
}

/* The cluster is on the given side of the facet. */
static void check_facet(const verify_task *task, uint32_t cluster, const bsp_polygon *facet,
                        uint32_t side)
{
    const verify_proof *const proof = task->proof;
    const boundaries *const self = task->context;
    const bsp_plane_ref inward = facet->plane ^ side;
    const bsp_range own = verify_group_range(&self->by_cluster, cluster);
    verify_covers covers = {0};
    for (uint32_t i = search(self, own, inward);
         i < bsp_range_end(own) && part_at(self, i)->inward == inward; i++) {
        const boundary_part *const found = part_at(self, i);
        if (found->portal_side != BSP_NONE) {
            if (verify_lies_within(proof->planes, found->polygon, facet))
                atomic_store_explicit(&self->in_facet[found->portal_side], true,
                                      memory_order_relaxed);
            const uint32_t way_out = found->portal_side % 2 == BSP_FRONT
                                         ? BSP_PORTAL_OPEN_FROM_FRONT
                                         : BSP_PORTAL_OPEN_FROM_BACK;
            if (!(proof->level->portals.items[found->portal_side / 2].flags & way_out))
                continue;
        }
        BSP_PUSH(task->scratch, covers, verify_cover_of(task->scratch, found->polygon, 1));
    }
    const bsp_polygon *const opening =
        verify_find_uncovered(task->scratch, proof->planes, facet, &covers);
    if (opening)
        fail_opening(task, cluster, opening, side);
}

/* The facets in a node's plane are the parts of its section that reach each cluster. */
static void check_node(const verify_task *task, uint32_t index)
{
    const verify_proof *const proof = task->proof;
    const bsp_tree_view *const tree = &proof->coarse.tree;
    const bsp_node *const node = &tree->nodes[index];
    const bsp_polygon *const section = bsp_tree_section(task->scratch, tree, index, node->plane,
                                                        &proof->level->models.items[0].frame);
    for (uint32_t side = 0; section && side < 2; side++) {
        bsp_tree_filter filter =
            bsp_tree_filter_start(task->scratch, tree, node->children[side], section, side);
        for (bsp_filtered_polygon facet; bsp_tree_filter_next(&filter, &facet);) {
            const bsp_arena_mark mark = bsp_arena_here(task->scratch);
            if (verify_cluster_of(proof, facet) != BSP_NONE)
                check_facet(task, verify_cluster_of(proof, facet), facet.polygon, side);
            bsp_arena_rewind(task->scratch, mark);
        }
    }
}

static void check_portal(const verify_task *task, uint32_t index)
{
    const boundaries *const self = task->context;
    const bsp_polygon *const polygon = self->portals[index];
    if (!polygon)
        verify_fail(task, BSP_CHECK_PORTALS, VERIFY_NOWHERE,
                    "the planes of portal %u enclose no convex shape", index);
    for (uint32_t side = 0; polygon && side < 2; side++)
        if (!self->in_facet[2 * index + side])
            verify_fail(task, BSP_CHECK_PORTALS, verify_location_of(task->proof, BSP_NONE, polygon),
                        "portal %u reaches beyond the boundary of cluster %u", index,
                        task->proof->level->portals.items[index].clusters[side]);
}

void verify_portals(verify_proof *proof)
{
    const uint32_t count = proof->level->portals.count;
    boundaries self = {
        .portals = BSP_NEW(proof->arena, const bsp_polygon *, count),
        .in_facet = BSP_NEW_ZEROED(proof->arena, atomic_bool, 2 * (size_t)count),
    };
    verify_each(proof, count, shape_portal, &self);
    gather_parts(proof, &self);
    verify_each(proof, proof->coarse.nodes.count, check_node, &self);
    verify_each(proof, count, check_portal, &self);
}
