/* Checks that each face is where the tree says: in its node's plane and cell, in the lists of the
 * leaves that it looks into, and within the bounds by which engines cull it. */
#include "formats/bsp/pvs.h"
#include "verify/bsp/checks.h"
#include "verify/groups.h"

/* In units. Compilers cut the fractions off bounds, and shrink a model's by 1. */
#define BOUNDS_TOLERANCE (1 + VERIFY_NOTICEABLE)

typedef struct placement {
    const verify_file *subject;
    const bsp_quake_file *file;
    verify_hull world;
    uint32_t *parents;     /* By node of the world: twice the node above plus the side. */
    uint32_t *holders;     /* By face: its node in the world, or BSP_NONE. */
    uint32_t *leaf_uses;   /* By leaf: how many of the world's nodes have it as a child. */
    verify_groups listers; /* By face: the leaves that list it. */
} placement;

static void check_bounds(const verify_job *job, uint32_t face, verify_polygon part,
                         const bsp_bounds *bounds, const char *noun, uint32_t number)
{
    const bsp_box box = bsp_box_of_bounds(bounds);
    const bsp_box allowed = bsp_box_grown(box, BOUNDS_TOLERANCE);
    for (uint32_t i = 0; i < part.count; i++) {
        const bsp_box point = {part.points[i], part.points[i]};
        if (!bsp_box_overlaps(&point, &allowed))
            verify_report(job, BSP_FAULT, BSP_CHECK_BOUNDS, verify_at(point.min),
                          "face %u reaches %.4g units out of the bounds of %s %u", face,
                          verify_box_excess(&point, &box), noun, number);
    }
}

static void check_ancestors(const verify_job *job, uint32_t face, uint32_t holder)
{
    const placement *const self = job->context;
    const verify_polygon polygon = self->subject->faces[face].polygon;
    check_bounds(job, face, polygon, &self->file->nodes.items[holder].bounds, "node", holder);
    for (uint32_t link = self->parents[holder]; link != BSP_NONE; link = self->parents[link / 2]) {
        const bsp_quake_node *const node = &self->file->nodes.items[link / 2];
        const verify_plane plane = verify_file_plane(self->file, node->plane);
        check_bounds(job, face, polygon, &node->bounds, "node", link / 2);
        for (uint32_t i = 0; i < polygon.count; i++) {
            const double beyond = verify_height(plane, polygon.points[i]) * (link % 2 ? 1 : -1);
            if (beyond > VERIFY_TOLERANCE)
                verify_report(job, verify_severity_at(beyond), BSP_CHECK_CELLS,
                              verify_at(polygon.points[i]),
                              "face %u of node %u reaches %.3g units past the plane of node %u",
                              face, holder, beyond, link / 2);
        }
    }
}

static bool is_listed(const placement *self, uint32_t face, uint32_t leaf)
{
    bsp_range range = verify_group_range(&self->listers, face);
    while (range.count > 1) {
        const uint32_t half = range.count / 2;
        range = self->listers.items[range.first + half] <= leaf
                    ? (bsp_range){range.first + half, range.count - half}
                    : (bsp_range){range.first, half};
    }
    return range.count > 0 && self->listers.items[range.first] == leaf;
}

static void check_leaves(const verify_job *job, uint32_t index, int32_t child)
{
    const placement *const self = job->context;
    const verify_face *const face = &self->subject->faces[index];
    verify_filter filter = verify_filter_start(
        job->scratch, &self->world, (verify_piece){face->polygon, child}, face->plane.normal);
    for (verify_piece piece; verify_filter_next(&filter, &piece);) {
        const uint32_t leaf = bsp_quake_child_leaf(piece.child);
        if (!bsp_contents_is_open(verify_hull_contents(&self->world, piece.child)))
            continue;
        const double thickness = verify_polygon_thickness(piece.polygon);
        if (thickness <= VERIFY_TOLERANCE)
            continue;
        if (is_listed(self, index, leaf))
            check_bounds(job, index, piece.polygon, &self->file->leaves.items[leaf].bounds, "leaf",
                         leaf);
        else
            verify_report(job, verify_severity_at(thickness), BSP_CHECK_LEAF_FACES,
                          verify_at(verify_polygon_centre(piece.polygon)),
                          "face %u looks into leaf %u, which does not list it", index, leaf);
    }
}

static void check_face(const verify_job *job, uint32_t index)
{
    const placement *const self = job->context;
    const verify_face *const face = &self->subject->faces[index];
    const uint32_t holder = self->holders[index];
    if (face->polygon.count == 0)
        return;
    const verify_position centre = verify_at(verify_polygon_centre(face->polygon));
    if (face->model != BSP_NONE && face->model > 0) {
        /* Engines draw all the faces of a submodel, whatever its nodes say. */
        check_bounds(job, index, face->polygon, &self->file->models.items[face->model].bounds,
                     "model", face->model);
        return;
    }
    if (holder == BSP_NONE) {
        const bool is_wanted = face->model == 0 && verify_group_range(&self->listers, index).count;
        verify_report(job, is_wanted ? BSP_FAULT : BSP_NOTE, BSP_CHECK_CELLS, centre,
                      "no node of the world holds face %u", index);
        return;
    }

    const bsp_quake_node *const node = &self->file->nodes.items[holder];
    const verify_plane plane = verify_file_plane(self->file, node->plane);
    const bool is_behind = self->file->faces.items[index].side != 0;
    if (node->plane != self->file->faces.items[index].plane &&
        (verify_polygon_deviation(face->polygon, plane) > VERIFY_NOTICEABLE ||
         (bsp_vec3_dot(plane.normal, face->plane.normal) < 0) != is_behind)) {
        const bool is_sliver = verify_polygon_thickness(face->polygon) <= VERIFY_TOLERANCE;
        verify_report(job, is_sliver ? BSP_NOTE : BSP_FAULT, BSP_CHECK_CELLS, centre,
                      "face %u does not lie in the plane of its node, number %u", index, holder);
        return;
    }
    check_ancestors(job, index, holder);
    check_leaves(job, index, node->children[is_behind]);
}

static void check_leaf(const verify_job *job, uint32_t index)
{
    enum { LEAST_CONTENTS = -16 }; /* Half-Life's ladder. */
    const placement *const self = job->context;
    const bsp_quake_leaf *const leaf = &self->file->leaves.items[index];
    const bsp_box box = bsp_box_of_bounds(&leaf->bounds);
    const bsp_vec3 centre = bsp_vec3_lerp(box.min, box.max, 0.5);
    const verify_position position = {isfinite(bsp_vec3_length(centre)), .at = centre};
    const bool is_quake2 = bsp_quake_is_quake2(self->file->dialect);
    if (!is_quake2 && (leaf->contents >= 0 || leaf->contents < LEAST_CONTENTS))
        verify_report(job, BSP_FAULT, BSP_CHECK_CONTENTS, position,
                      "leaf %u has the unknown contents %d", index, leaf->contents);
    if (self->leaf_uses[index] == 0 ||
        !bsp_contents_is_open(verify_hull_contents(&self->world, -1 - (int32_t)index)))
        return;
    if (self->leaf_uses[index] > 1)
        verify_report(job, BSP_FAULT, BSP_CHECK_CELLS, position,
                      "leaf %u is open, and lies under %u nodes, so it need not be convex", index,
                      self->leaf_uses[index]);
    if (bsp_quake_cluster_of(self->file, index) == BSP_NONE && leaf->marksurfaces.count > 0)
        verify_report(job, BSP_FAULT, BSP_CHECK_CELLS, position,
                      "leaf %u is open, but has no bit in the PVS, so its faces are not drawn",
                      index);
}

/* Returns the number of open leaves. */
static uint32_t walk_world(bsp_arena *arena, const placement *self)
{
    uint32_t open_leaves = 0;
    BSP_ARRAY(int32_t) pending = {0};
    BSP_PUSH(arena, pending, self->world.root);
    while (pending.count > 0) {
        const int32_t child = BSP_POP(pending);
        if (child < 0) {
            self->leaf_uses[bsp_quake_child_leaf(child)]++;
            open_leaves += bsp_contents_is_open(verify_hull_contents(&self->world, child));
            continue;
        }
        const bsp_quake_node *const node = &self->file->nodes.items[child];
        for (uint32_t i = 0; i < node->faces.count; i++)
            self->holders[node->faces.first + i] = (uint32_t)child;
        for (uint32_t side = 0; side < 2; side++) {
            if (node->children[side] >= 0)
                self->parents[node->children[side]] = 2 * (uint32_t)child + side;
            BSP_PUSH(arena, pending, node->children[side]);
        }
    }
    return open_leaves;
}

void verify_file_placement(const verify_file *self)
{
    const bsp_quake_file *const file = self->file;
    bsp_arena *const arena = self->run.arena;
    verify_members listings = {0};
    for (uint32_t leaf = 0; leaf < file->leaves.count; leaf++) {
        const bsp_range marks = file->leaves.items[leaf].marksurfaces;
        for (uint32_t i = 0; i < marks.count; i++)
            BSP_PUSH(arena, listings, (bsp_keyed){file->marksurfaces.items[marks.first + i], leaf});
    }
    const placement check = {self,
                             file,
                             verify_hull_of(file, 0, 0),
                             bsp_alloc_nones(arena, file->nodes.count),
                             bsp_alloc_nones(arena, file->faces.count),
                             BSP_NEW_ZEROED(arena, uint32_t, file->leaves.count),
                             verify_group(arena, &listings, file->faces.count)};
    const uint32_t open_leaves = walk_world(arena, &check);
    verify_for_each(&self->run, file->leaves.count, check_leaf, &check);
    verify_for_each(&self->run, file->faces.count, check_face, &check);
    verify_tally(&self->run, BSP_CHECK_CELLS, "world faces in the plane and cell of their node",
                 file->models.items[0].faces.count);
    verify_tally(&self->run, BSP_CHECK_LEAF_FACES,
                 "convex, open leaves that list the faces looking in", open_leaves);
    verify_tally(&self->run, BSP_CHECK_BOUNDS, "faces within the bounds that cull them",
                 file->faces.count);
}
