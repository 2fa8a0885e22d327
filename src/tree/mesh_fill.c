#include "tree/mesh_fill.h"

#include "tree/classify_sides.h"
#include "tree/flood.h"
#include "tree/partition.h"
#include "tree/portals.h"

typedef struct reach {
    const bsp_job *job;
    bsp_work_tree tree;
    bsp_level coarse; /* Has the tree's clusters and portals, and nothing more. */
    bool *reached;    /* By cluster. */
    int32_t *filled;  /* By leaf. */
} reach;

/* Solid must begin at a face, so a back that only blocks sight stops nobody. */
static bool stops_viewer(const bsp_scene *scene, const bsp_piece *piece)
{
    const bsp_surface *const surface = &scene->surfaces.items[piece->surface];
    return piece->roles & (BSP_ROLE_SCREEN | BSP_ROLE_STRUCTURE_BORDER) &&
           (piece->polygon->plane == surface->plane || surface->flags & BSP_SURFACE_TWO_SIDED);
}

static bsp_status add_seed(const reach *self, bsp_vec3 viewpoint, bsp_level *level,
                           uint32_t *cluster, bsp_error *err)
{
    const bsp_vec3 steps = bsp_scene_to_steps(&level->scene, viewpoint);
    const bsp_frame *const frame = &level->models.items[0].frame;
    const char *fault = NULL;
    for (int wall = 0; wall < 6; wall++)
        if (bsp_plane_height(self->job->planes, frame->walls[wall / 2][wall % 2], steps) > -1)
            fault = "far outside the mesh";
    if (!fault) {
        const bsp_grid_point at = bsp_nearest_grid_point(steps);
        const uint32_t leaf =
            bsp_tree_leaf_at(&self->tree.view, bsp_work_tree_root(&self->tree), at);
        *cluster = self->tree.leaves.items[leaf]->cluster;
        BSP_PUSH(level->scene.arena, level->seeds, (bsp_seed){BSP_NONE, at});
        fault = *cluster == BSP_NONE ? "in solid" : NULL;
    }
    return fault ? bsp_fail(err, BSP_BAD_INPUT, BSP_NOWHERE, "the viewpoint (%g %g %g) is %s",
                            viewpoint.x, viewpoint.y, viewpoint.z, fault)
                 : BSP_OK;
}

static bool meets_frame(const reach *self, const bsp_portal *portal)
{
    for (uint32_t i = portal->ring.edges.first; i < bsp_range_end(portal->ring.edges); i++)
        if (bsp_frame_has_wall(&self->coarse.models.items[0].frame, self->job->planes,
                               self->coarse.edges.items[i]))
            return true;
    return false;
}

/* Returns false if the flood comes to the frame. */
static bool flood_from(const reach *self, bsp_arena *scratch, bsp_indices pending)
{
    const bsp_portal *const portals = self->coarse.portals.items;
    bsp_leaf_portals links = {0};
    for (const bsp_portal *portal = portals; portal < portals + self->coarse.portals.count;
         portal++)
        BSP_PUSH(scratch, links,
                 (bsp_leaf_portal){.leaves = {portal->clusters[0], portal->clusters[1]}});
    const bsp_leaf_graph graph = bsp_leaf_graph_of(scratch, &links, self->coarse.clusters.count);

    bool enclosed = links.count > 0;
    while (pending.count > 0) {
        const uint32_t cluster = BSP_POP(pending);
        if (self->reached[cluster])
            continue;
        self->reached[cluster] = true;
        for (uint32_t i = graph.starts[cluster]; i < graph.starts[cluster + 1]; i++) {
            const uint32_t link = graph.links[i];
            enclosed &= !meets_frame(self, &portals[link / 2]);
            if (portals[link / 2].flags & (uint32_t)BSP_PORTAL_OPEN_FROM_FRONT << link % 2)
                BSP_PUSH(scratch, pending, bsp_leaf_across(&graph, link));
        }
    }
    return enclosed;
}

static void keep_reached(const void *context, bsp_piece *piece, const bsp_worker *worker,
                         bsp_pieces *out)
{
    const reach *const self = context;
    const bsp_classified_parts parts =
        bsp_classify_sides(worker->scratch, &self->tree, self->filled, piece->polygon, true);
    for (const bsp_classified *part = parts.items; part < parts.items + parts.count; part++) {
        if (part->values[BSP_FRONT])
            continue;
        bsp_piece *const kept = bsp_pieces_add_like(
            worker->keep, out, piece,
            parts.count == 1 ? piece->polygon : bsp_polygon_copy(worker->keep, part->polygon));
        if (part->values[BSP_BACK])
            bsp_piece_back_with_solid(kept);
    }
}

static bsp_status flood_and_fill(reach *self, bsp_arena *scratch, const bsp_build_options *options,
                                 bsp_level *level, bsp_error *err)
{
    bsp_indices starts = {0};
    for (uint32_t i = 0; i < options->viewpoint_count; i++)
        if (add_seed(self, options->viewpoints[i], level, BSP_EXTEND(scratch, starts, 1), err))
            return BSP_BAD_INPUT;
    self->reached = BSP_NEW_ZEROED(scratch, bool, self->coarse.clusters.count);
    level->models.items[0].flags =
        BSP_MODEL_FILLED | (flood_from(self, scratch, starts) ? BSP_MODEL_SEALED : 0);

    self->filled = BSP_NEW(scratch, int32_t, self->tree.leaves.count);
    for (uint32_t i = 0; i < self->tree.leaves.count; i++) {
        const uint32_t cluster = self->tree.leaves.items[i]->cluster;
        self->filled[i] = cluster == BSP_NONE || !self->reached[cluster];
    }
    return BSP_OK;
}

bsp_status bsp_fill_unreached(const bsp_job *job, bsp_arena *arena,
                              const bsp_build_options *options, bsp_pieces *pieces,
                              bsp_level *level, bsp_error *err)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    reach self = {.job = job,
                  .tree = bsp_temp_tree(job, scratch, *pieces, stops_viewer),
                  .coarse = {.scene = level->scene, .models = level->models}};
    self.coarse.scene.arena = scratch;
    bsp_work_tree_find_contents(&self.tree, scratch, BSP_ROLE_STRUCTURE_BORDER, BSP_CONTENTS_EMPTY);
    bsp_add_clusters(job, bsp_arena_child(scratch), &self.tree, &self.coarse);

    const bsp_status status = flood_and_fill(&self, scratch, options, level, err);
    if (status == BSP_OK)
        *pieces = bsp_pieces_map(job, arena, *pieces, keep_reached, &self);
    bsp_arena_free(scratch);
    return status;
}
