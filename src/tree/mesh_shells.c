#include "tree/mesh_shells.h"

#include "common/geometry/box_tree.h"
#include "tree/classify_sides.h"
#include "tree/leaf_portals.h"
#include "tree/partition.h"

typedef struct winding_search {
    const bsp_job *job;
    bsp_work_tree tree;
    int32_t *windings; /* By leaf. */

    BSP_ARRAY(bsp_piece) closed;
    bsp_box_tree closed_boxes;
    bool solid_is_structure; /* Else it is all detail. */
} winding_search;

static bool is_closed(const bsp_scene *scene, const bsp_piece *piece)
{
    return scene->surfaces.items[piece->surface].flags & BSP_SURFACE_CLOSED &&
           piece->roles & BSP_ROLE_FACE;
}

static void index_closed_pieces(winding_search *self, bsp_arena *arena, bsp_pieces pieces)
{
    BSP_ARRAY(bsp_bounds) bounds = {0};
    for (const bsp_piece *piece = pieces.first; piece; piece = piece->next) {
        if (is_closed(self->job->scene, piece)) {
            const bsp_box box = bsp_box_grown(bsp_polygon_box(piece->polygon), 2 * BSP_ROUNDING);
            const uint32_t flags = self->job->scene->surfaces.items[piece->surface].flags;
            self->solid_is_structure |= !(flags & BSP_SURFACE_DETAIL);
            BSP_PUSH(arena, self->closed, *piece);
            BSP_PUSH(arena, bounds, bsp_bounds_around(&box));
        }
    }
    self->closed_boxes = bsp_box_tree_build(arena, bounds.items, bounds.count);
}

static bsp_indices closed_pieces_near(const winding_search *self, bsp_arena *scratch,
                                      const bsp_polygon *polygon)
{
    const bsp_box box = bsp_polygon_box(polygon);
    bsp_indices near = {0};
    bsp_box_tree_find(scratch, &self->closed_boxes, &box, &near);
    return near;
}

/* How much the winding number rises from the front of a portal to its back. It does so by the
 * same amount everywhere, so any part will do that each polygon either covers or misses. */
static int32_t rise_across(const winding_search *self, bsp_arena *scratch, const bsp_polygon *probe)
{
    const bsp_arena_mark mark = bsp_arena_here(scratch);
    const bsp_indices near = closed_pieces_near(self, scratch, probe);
    int32_t rise = 0;
    for (uint32_t i = 0; i < near.count; i++) {
        const bsp_polygon *const other = self->closed.items[near.items[i]].polygon;
        if (!bsp_plane_same(other->plane, probe->plane))
            continue;
        const bsp_polygon *const shared =
            bsp_polygon_overlap(scratch, self->job->planes, probe, other);
        if (shared) {
            rise += other->plane == probe->plane ? 1 : -1;
            probe = shared;
        }
    }
    bsp_arena_rewind(scratch, mark);
    return rise;
}

/* A leaf that reaches beyond every shell: one that touches the frame. */
static uint32_t outer_leaf(const winding_search *self, bsp_arena *scratch, const bsp_frame *frame)
{
    const bsp_polygon *const wall =
        bsp_polygon_spanning(scratch, self->job->planes, bsp_plane_flip(frame->walls[0][0]), frame);
    bsp_tree_filter filter = bsp_tree_filter_start(
        scratch, &self->tree.view, bsp_work_tree_root(&self->tree), wall, BSP_FRONT);
    bsp_filtered_polygon filtered;
    bsp_tree_filter_next(&filter, &filtered);
    return bsp_leaf_index(filtered.child);
}

static void spread_windings(winding_search *self, bsp_arena *scratch, const bsp_frame *frame,
                            int32_t outside)
{
    const uint32_t leaf_count = self->tree.leaves.count;
    const bsp_leaf_portals portals =
        bsp_find_spanning_portals(self->job, scratch, &self->tree, frame);
    const bsp_leaf_graph graph = bsp_leaf_graph_of(scratch, &portals, leaf_count);
    bool *const reached = BSP_NEW_ZEROED(scratch, bool, leaf_count);
    uint32_t *const queue = BSP_NEW(scratch, uint32_t, leaf_count);
    queue[0] = outer_leaf(self, scratch, frame);
    reached[queue[0]] = true;
    self->windings[queue[0]] = outside;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        const uint32_t leaf = queue[head];
        for (uint32_t i = graph.starts[leaf]; i < graph.starts[leaf + 1]; i++) {
            const uint32_t link = graph.links[i];
            const uint32_t next = bsp_leaf_across(&graph, link);
            if (reached[next])
                continue;
            const int32_t rise = rise_across(self, scratch, portals.items[link / 2].polygon);
            self->windings[next] = self->windings[leaf] + (link % 2 == BSP_FRONT ? rise : -rise);
            reached[next] = true;
            queue[tail++] = next;
        }
    }
}

/* Where closed polygons coincide, the latest is the one that shows. */
static bsp_polygons without_later_coincident(const winding_search *self, bsp_arena *scratch,
                                             const bsp_piece *piece, const bsp_polygon *part)
{
    bsp_polygons left = {0};
    BSP_PUSH(scratch, left, part);
    if (!is_closed(self->job->scene, piece))
        return left;
    const bsp_indices near = closed_pieces_near(self, scratch, part);
    for (uint32_t i = 0; i < near.count; i++) {
        const bsp_piece *const other = &self->closed.items[near.items[i]];
        if (other->polygon->plane != part->plane || other->surface <= piece->surface)
            continue;
        bsp_polygons rest = {0};
        for (uint32_t j = 0; j < left.count; j++)
            bsp_polygon_subtract(scratch, self->job->planes, left.items[j], other->polygon, &rest);
        left = rest;
    }
    return left;
}

static void keep_visible(const void *context, bsp_piece *piece, const bsp_worker *worker,
                         bsp_pieces *out)
{
    const winding_search *const self = context;
    if (!self->solid_is_structure && piece->roles & BSP_ROLE_STRUCTURE) {
        /* A floor goes on blocking sight beneath a crate. */
        bsp_pieces_add_like(worker->keep, out, piece, piece->polygon)->roles &=
            BSP_ROLES_OF_FIRST_ROUND;
        piece->roles &= BSP_ROLES_OF_SECOND_ROUND;
        if (!piece->roles)
            return;
    }
    const bsp_classified_parts parts =
        bsp_classify_sides(worker->scratch, &self->tree, self->windings, piece->polygon, true);
    for (const bsp_classified *part = parts.items; part < parts.items + parts.count; part++) {
        if (part->values[BSP_FRONT])
            continue;
        bsp_piece model = *piece;
        if (part->values[BSP_BACK] && is_closed(self->job->scene, piece))
            bsp_piece_back_with_solid(&model);
        const bsp_polygons left =
            without_later_coincident(self, worker->scratch, piece, part->polygon);
        for (uint32_t i = 0; i < left.count; i++)
            bsp_pieces_add_like(worker->keep, out, &model,
                                left.items[i] == piece->polygon
                                    ? piece->polygon
                                    : bsp_polygon_copy(worker->keep, left.items[i]));
    }
}

bsp_pieces bsp_resolve_shells(const bsp_job *job, bsp_arena *arena, bsp_pieces pieces,
                              const bsp_frame *frame, bsp_contents outside)
{
    bsp_arena *const scratch = bsp_arena_child(arena);
    winding_search self = {.job = job};
    index_closed_pieces(&self, scratch, pieces);
    if (self.closed.count > 0) {
        self.tree = bsp_temp_tree(job, scratch, pieces, is_closed);
        self.windings = BSP_NEW_ZEROED(scratch, int32_t, self.tree.leaves.count);
        spread_windings(&self, scratch, frame, outside == BSP_CONTENTS_SOLID);
        /* From here on it only matters whether a leaf is solid. */
        for (uint32_t i = 0; i < self.tree.leaves.count; i++)
            self.windings[i] = self.windings[i] > 0;
        pieces = bsp_pieces_map(job, arena, pieces, keep_visible, &self);
    }
    bsp_arena_free(scratch);
    return pieces;
}
