#include "query/order.h"

#include "query/locate.h"

typedef struct walk {
    const bsp_index *index;
    const bsp_view *view;
    bsp_halfspace ahead;
    bool has_planes;
    uint32_t *faces;
    uint32_t count, room;
} walk;

/* Positive if the eye is in front of the plane, and zero if it sees the plane edge on. */
static int eye_side(const walk *self, const bsp_halfspace *plane)
{
    if (self->view->parallel)
        return BSP_COMPARE(0, bsp_vec3_dot(plane->normal, self->view->forward));
    const double height = bsp_height(plane, self->view->eye);
    return (height > self->index->rounding) - (height < -self->index->rounding);
}

static bool box_reaches(const bsp_box *box, const bsp_halfspace *plane)
{
    double highest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double low = plane->normal.v[axis] * box->min.v[axis];
        const double high = plane->normal.v[axis] * box->max.v[axis];
        highest += BSP_MAX(low, high);
    }
    return highest >= plane->offset;
}

static bool box_in_view(const walk *self, const bsp_bounds *bounds)
{
    if (!self->has_planes)
        return true;
    const bsp_box box = bsp_box_of_bounds(bounds);
    bool inside = !bsp_box_is_empty(&box) && box_reaches(&box, &self->ahead);
    for (uint32_t i = 0; inside && i < self->view->plane_count; i++)
        inside = box_reaches(&box, &self->view->planes[i]);
    return inside;
}

static bool face_reaches(const bsp_trace_face *trace_face, const bsp_halfspace *plane)
{
    for (uint32_t i = 0; i < trace_face->count; i++)
        if (bsp_height(plane, trace_face->points[i]) >= 0)
            return true;
    return false;
}

static bool face_in_view(const walk *self, const bsp_trace_face *trace_face)
{
    if (!self->has_planes)
        return true;
    bool inside = face_reaches(trace_face, &self->ahead);
    for (uint32_t i = 0; inside && i < self->view->plane_count; i++)
        inside = face_reaches(trace_face, &self->view->planes[i]);
    return inside;
}

static bool face_in_pvs(const walk *self, uint32_t face)
{
    if (!self->view->pvs_row)
        return true;
    const bsp_range faced = self->index->trace_face_clusters[face];
    for (uint32_t i = faced.first; i < bsp_range_end(faced); i++)
        if (bsp_row_sees(self->view->pvs_row, self->index->clusters_faced[i]))
            return true;
    return false;
}

/* Clusters are numbered in the order of the tree, so those below a node are a run of bits. */
static bool node_in_pvs(const walk *self, uint32_t node)
{
    const uint8_t *const row = self->view->pvs_row;
    if (!row)
        return true;
    const bsp_cluster_span span = self->index->node_clusters[node];
    if (span.greatest == BSP_NONE)
        return true;
    for (uint32_t cluster = span.least; cluster <= span.greatest; cluster = (cluster | 7) + 1) {
        const unsigned rest = (unsigned)row[cluster / 8] >> (cluster % 8);
        if (rest)
            return cluster + (uint32_t)__builtin_ctz(rest) <= span.greatest;
    }
    return false;
}

static void emit_face(walk *self, uint32_t face)
{
    const bsp_trace_face *const trace_face = &self->index->trace_faces[face];
    const bool wanted = trace_face->number != BSP_NONE || (self->view->raw && trace_face->hides);
    if (wanted && self->count < self->room && face_in_pvs(self, face) &&
        face_in_view(self, trace_face))
        self->faces[self->count++] = self->view->raw ? face : trace_face->number;
}

/* Faces that overlap in one plane keep their order far to near, so that the later one shows. */
static uint32_t in_turn(const walk *self, bsp_range range, uint32_t i)
{
    return range.first + (self->view->near_first ? range.count - 1 - i : i);
}

static void emit_node(walk *self, const bsp_node *node, uint32_t side)
{
    const bsp_range faces = {node->first_face + (side == BSP_BACK ? node->face_counts[0] : 0),
                             node->face_counts[side]};
    for (uint32_t i = 0; i < faces.count; i++)
        emit_face(self, in_turn(self, faces, i));
}

/* A sight line leaves a convex sector once, so its walls need no order. */
static void emit_sector(walk *self, bsp_child child)
{
    const bsp_level *const level = self->index->level;
    const bsp_range listed = level->leaves.items[bsp_leaf_index(child)].faces;
    for (uint32_t i = 0; i < listed.count; i++) {
        const uint32_t face = level->leaf_faces.items[in_turn(self, listed, i)];
        if (eye_side(self, &self->index->trace_faces[face].plane) > 0)
            emit_face(self, face);
    }
}

/* Deals with a leaf at once. Returns true for a node that is worth entering. */
static bool visit(walk *self, bsp_child child, const bsp_bounds *bounds)
{
    if (!bsp_is_leaf(child))
        return node_in_pvs(self, child) && box_in_view(self, bounds);
    if (self->index->level->tree == BSP_TREE_SECTOR && box_in_view(self, bounds))
        emit_sector(self, child);
    return false;
}

uint32_t bsp_order(const bsp_index *index, uint32_t model, const bsp_view *view, uint32_t *faces,
                   uint32_t room)
{
    const bsp_level *const level = index->level;
    walk self = {.index = index, .view = view, .room = room};
    self.faces = faces;
    if (!view->parallel)
        self.ahead = (bsp_halfspace){view->forward, bsp_vec3_dot(view->forward, view->eye)};
    self.has_planes = view->plane_count > 0 || bsp_vec3_length(self.ahead.normal) > 0;

    /* Parent links take the place of a stack: the side that the walk comes up from says how much
     * of a node is done. */
    const bsp_child root = level->models.items[model].root;
    uint32_t node = visit(&self, root, &level->models.items[model].bounds) ? root : BSP_NONE;
    uint32_t came_from = BSP_NONE;
    while (node != BSP_NONE && self.count < room) {
        const bsp_node *const split = &level->nodes.items[node];
        const bsp_bounds *const bounds = level->node_bounds.items[node].children;
        const int facing = eye_side(&self, &index->planes[split->plane]);
        const uint32_t near = facing < 0;
        const uint32_t first = view->near_first ? near : !near;
        if (came_from == BSP_NONE && visit(&self, split->children[first], &bounds[first])) {
            node = split->children[first];
            continue;
        }
        if (came_from != !first) {
            if (facing != 0)
                emit_node(&self, split, near);
            if (visit(&self, split->children[!first], &bounds[!first])) {
                node = split->children[!first];
                came_from = BSP_NONE;
                continue;
            }
        }
        const uint32_t link = index->node_parents[node];
        came_from = link % 2;
        node = link == BSP_NONE ? BSP_NONE : link / 2;
    }
    return self.count;
}
