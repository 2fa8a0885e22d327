#include "targets/quake/tree.h"

#include "common/base/sort.h"
#include "common/geometry/box_clip.h"
#include "targets/quake/thin_leaves.h"

/* In units; more than rounding to floats moves a face. */
#define TOUCH 0.125

typedef struct tree_builder {
    bsp_quake_tables *tables;
    const bsp_level *level;
    const bsp_quake_numbering *numbering;
    const uint32_t *face_starts;
    bsp_arena *scratch;
    bsp_box *cells;                    /* By leaf of the level: a box around it. */
    bsp_box *leaf_boxes, *node_boxes;  /* Of the .bsp, before rounding. */
    BSP_ARRAY(bsp_keyed) marksurfaces; /* A leaf of the .bsp, and a face. */
} tree_builder;

/* A box around the part of a box that lies in front of a plane. */
static bsp_box box_in_front(const bsp_level *level, const bsp_box *box, bsp_plane_ref plane)
{
    const bsp_vec3 normal = bsp_plane_normal(bsp_level_planes(level), plane);
    const double offset =
        bsp_plane_offset(bsp_level_planes(level), plane) * level->scene.precision.step;
    return bsp_box_in_front(box, normal, offset);
}

static bsp_box box_of_frame(const bsp_level *level, const bsp_frame *frame)
{
    const double step = level->scene.precision.step;
    bsp_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min.v[axis] = -step * bsp_plane_offset(bsp_level_planes(level), frame->walls[axis][0]);
        box.max.v[axis] = step * bsp_plane_offset(bsp_level_planes(level), frame->walls[axis][1]);
    }
    return box;
}

static void find_cells(tree_builder *self)
{
    const bsp_level *const level = self->level;
    bsp_box *const nodes = BSP_NEW(self->scratch, bsp_box, level->nodes.count);
    self->cells = BSP_NEW(self->scratch, bsp_box, level->leaves.count);
    for (uint32_t i = 0; i < level->models.count; i++) {
        const bsp_model *const model = &level->models.items[i];
        (bsp_is_leaf(model->root) ? self->cells : nodes)[bsp_leaf_index(model->root)] =
            box_of_frame(level, &model->frame);
    }
    for (uint32_t i = 0; i < level->nodes.count; i++) {
        for (uint32_t side = 0; side < 2; side++) {
            const bsp_child child = level->nodes.items[i].children[side];
            (bsp_is_leaf(child) ? self->cells : nodes)[bsp_leaf_index(child)] =
                box_in_front(level, &nodes[i], level->nodes.items[i].plane ^ side);
        }
    }
}

/* Has `marking_leaf` mark the parts of a face that touch `leaf`. All three are the level's. */
static void mark_face(tree_builder *self, uint32_t face, uint32_t leaf, uint32_t marking_leaf)
{
    const bsp_box cell = bsp_box_grown(self->cells[leaf], TOUCH);
    const uint32_t number = self->numbering->leaves[marking_leaf];
    for (uint32_t part = self->face_starts[face]; part < self->face_starts[face + 1]; part++) {
        const bsp_box *const box = &self->tables->face_boxes.items[part];
        if (!bsp_box_overlaps(box, &cell))
            continue;
        BSP_PUSH(self->scratch, self->marksurfaces, (bsp_keyed){number, part});
        if (marking_leaf != leaf)
            bsp_box_add_box(&self->leaf_boxes[number], box);
    }
}

/* The same for all the faces that look into `leaf`. */
static void mark_faces(tree_builder *self, uint32_t leaf, uint32_t marking_leaf)
{
    const bsp_range faces = self->level->leaves.items[leaf].faces;
    for (uint32_t i = faces.first; i < bsp_range_end(faces); i++)
        mark_face(self, self->level->leaf_faces.items[i], leaf, marking_leaf);
}

/* Marks the leaf's faces in the nearest open leaves before and after `start` in its cluster. If
 * any open leaf of the cluster lies below a face's node, one of these two does. */
static bool mark_in_cluster(tree_builder *self, uint32_t leaf, uint32_t start)
{
    const bsp_leaf *const leaves = self->level->leaves.items;
    bool found = false;
    for (int direction = -1; direction <= 1; direction += 2) {
        for (uint32_t i = start;
             i < self->level->leaves.count && leaves[i].cluster == leaves[start].cluster;
             i += (uint32_t)direction) {
            if (bsp_contents_is_open(leaves[i].contents)) {
                mark_faces(self, leaf, i);
                found = true;
                break;
            }
        }
    }
    return found;
}

static uint32_t first_leaf_below(const bsp_level *level, bsp_child child)
{
    while (!bsp_is_leaf(child))
        child = level->nodes.items[child].children[BSP_FRONT];
    return bsp_leaf_index(child);
}

/* Engines pass over solid leaves, so a leaf that is visible whenever this one is must mark its
 * faces: one of the same cluster, or failing that, one in each open cluster around. */
static void mark_from_neighbours(tree_builder *self, uint32_t leaf, uint32_t *reached_from)
{
    const bsp_level *const level = self->level;
    if (level->leaves.items[leaf].cluster == BSP_NONE || mark_in_cluster(self, leaf, leaf))
        return;
    bsp_indices closed = {0};
    BSP_PUSH(self->scratch, closed, level->leaves.items[leaf].cluster);
    reached_from[closed.items[0]] = leaf;
    while (closed.count > 0) {
        const uint32_t cluster = BSP_POP(closed);
        for (uint32_t link = 0; link < 2 * level->portals.count; link++) {
            const uint32_t *const ends = level->portals.items[link / 2].clusters;
            const uint32_t next = ends[link % 2];
            if (ends[link % 2 ^ 1] != cluster || reached_from[next] == leaf)
                continue;
            reached_from[next] = leaf;
            if (!mark_in_cluster(self, leaf,
                                 first_leaf_below(level, level->clusters.items[next].root)))
                BSP_PUSH(self->scratch, closed, next);
        }
    }
}

static void mark_beyond_thin_leaves(tree_builder *self)
{
    const bsp_level *const level = self->level;
    const bsp_tree_view view = bsp_level_view(self->scratch, level);
    bool *const is_behind_thin_leaf = BSP_NEW_ZEROED(self->scratch, bool, level->faces.count);
    for (uint32_t leaf = 0; leaf < level->models.items[0].leaves.count; leaf++) {
        const bsp_range faces = level->leaves.items[leaf].faces;
        for (uint32_t i = faces.first; i < bsp_range_end(faces); i++) {
            const uint32_t face = level->leaf_faces.items[i];
            is_behind_thin_leaf[face] |= bsp_leaf_is_thin_at(level, &view, leaf, face);
        }
    }
    for (uint32_t face = 0; face < level->faces.count; face++) {
        if (!is_behind_thin_leaf[face])
            continue;
        const bsp_indices leaves = bsp_leaves_just_in_front(self->scratch, level, face);
        for (uint32_t i = 0; i < leaves.count; i++)
            if (bsp_contents_is_open(level->leaves.items[leaves.items[i]].contents))
                mark_face(self, face, leaves.items[i], leaves.items[i]);
    }
}

static void add_marksurfaces(tree_builder *self)
{
    bsp_quake_tables *const tables = self->tables;
    uint32_t *const last_marker = bsp_alloc_nones(self->scratch, tables->file.faces.count);
    bsp_sort(self->scratch, self->marksurfaces.items, self->marksurfaces.count);
    for (uint32_t i = 0; i < self->marksurfaces.count; i++) {
        const bsp_keyed mark = self->marksurfaces.items[i];
        if (last_marker[mark.item] == mark.key)
            continue;
        last_marker[mark.item] = mark.key;
        bsp_range *const marksurfaces = &tables->file.leaves.items[mark.key].marksurfaces;
        if (marksurfaces->count++ == 0)
            marksurfaces->first = tables->file.marksurfaces.count;
        BSP_PUSH(tables->arena, tables->file.marksurfaces, mark.item);
    }
}

/* Rounded outward to whole units. */
static bsp_bounds whole_bounds(const bsp_box *box)
{
    bsp_bounds bounds = {0};
    for (int axis = 0; axis < 3 && !bsp_box_is_empty(box); axis++) {
        bounds.min[axis] = (float)floor(box->min.v[axis]);
        bounds.max[axis] = (float)ceil(box->max.v[axis]);
    }
    return bounds;
}

static void add_leaf(tree_builder *self, int32_t contents, bsp_box box)
{
    bsp_quake_file *const file = &self->tables->file;
    self->leaf_boxes[file->leaves.count] = box;
    BSP_PUSH(self->tables->arena, file->leaves,
             (bsp_quake_leaf){.contents = contents, .visibility = BSP_NONE});
}

static void add_leaves(tree_builder *self)
{
    bsp_quake_tables *const tables = self->tables;
    const bsp_leaf *const leaves = self->level->leaves.items;
    add_leaf(self, BSP_QUAKE_SOLID, bsp_box_empty());
    for (uint32_t i = 0; i < self->level->leaves.count; i++)
        if (self->numbering->leaves[i] > 0)
            add_leaf(self, bsp_quake_contents_of(leaves[i].contents), self->cells[i]);

    uint32_t *const reached_from = bsp_alloc_nones(self->scratch, self->level->clusters.count);
    for (uint32_t i = 0; i < self->level->leaves.count; i++) {
        if (leaves[i].contents != BSP_CONTENTS_SOLID)
            mark_faces(self, i, i);
        else if (self->numbering->leaves[i] > 0)
            mark_from_neighbours(self, i, reached_from);
    }
    mark_beyond_thin_leaves(self);
    add_marksurfaces(self);
    for (uint32_t i = 0; i < tables->file.leaves.count; i++)
        tables->file.leaves.items[i].bounds = whole_bounds(&self->leaf_boxes[i]);
}

static bsp_range faces_from(const tree_builder *self, uint32_t first, uint32_t count)
{
    const uint32_t *const starts = self->face_starts + first;
    return (bsp_range){starts[0], starts[count] - starts[0]};
}

/* Its children must have their boxes already. */
static void set_node(const tree_builder *self, int32_t number, bsp_quake_node node)
{
    const bsp_quake_tables *const tables = self->tables;
    bsp_box box = bsp_box_empty();
    for (int side = 0; side < 2; side++) {
        const int32_t child = node.children[side];
        bsp_box_add_box(&box,
                        child >= 0 ? &self->node_boxes[child] : &self->leaf_boxes[-1 - child]);
    }
    for (uint32_t i = node.faces.first; i < bsp_range_end(node.faces); i++)
        bsp_box_add_box(&box, &tables->face_boxes.items[i]);
    self->node_boxes[number] = box;
    node.bounds = whole_bounds(&box);
    tables->file.nodes.items[number] = node;
}

static void add_nodes(const tree_builder *self)
{
    bsp_quake_tables *const tables = self->tables;
    const bsp_quake_numbering *const numbering = self->numbering;
    (void)BSP_EXTEND(tables->arena, tables->file.nodes, numbering->node_count);
    for (uint32_t i = self->level->nodes.count; i-- > 0;) {
        const bsp_node *const node = &self->level->nodes.items[i];
        if (numbering->nodes[i] < 0)
            continue;
        const uint32_t face_count = node->face_counts[0] + node->face_counts[1];
        set_node(
            self, numbering->nodes[i],
            (bsp_quake_node){.plane = bsp_quake_plane_of(tables, &self->level->scene, node->plane),
                             .children = {bsp_quake_number_of(numbering, node->children[BSP_FRONT]),
                                          bsp_quake_number_of(numbering, node->children[BSP_BACK])},
                             .faces = faces_from(self, node->first_face, face_count)});
    }
}

static void add_model(const tree_builder *self, uint32_t number)
{
    /* A headnode must be a node, with two different children. */
    const double far_below = -1e9;
    const bsp_model *const model = &self->level->models.items[number];
    const int32_t headnode = self->numbering->headnodes[number];
    if (bsp_is_leaf(model->root))
        set_node(self, headnode,
                 (bsp_quake_node){
                     .plane = bsp_quake_plane_at(self->tables, bsp_vec3_of(0, 0, 1), far_below),
                     .children = {bsp_quake_number_of(self->numbering, model->root), -1}});

    bsp_quake_model out = {.heads = {headnode},
                           .faces = faces_from(self, model->faces.first, model->faces.count)};
    for (uint32_t i = model->leaves.first; i < bsp_range_end(model->leaves); i++)
        out.visleafs += self->numbering->leaves[i] > 0;
    BSP_PUSH(self->tables->arena, self->tables->file.models, out);
    self->tables->model_boxes[number] = bsp_box_of_bounds(&model->bounds);
}

void bsp_quake_add_trees(bsp_quake_tables *tables, const bsp_quake_numbering *numbering,
                         const uint32_t *face_starts)
{
    tree_builder self = {tables, tables->level, numbering, face_starts,
                         .scratch = bsp_arena_child(tables->arena)};
    self.leaf_boxes = BSP_NEW(self.scratch, bsp_box, numbering->leaf_count);
    self.node_boxes = BSP_NEW(self.scratch, bsp_box, numbering->node_count);
    find_cells(&self);
    add_leaves(&self);
    add_nodes(&self);
    tables->model_boxes = BSP_NEW(tables->arena, bsp_box, tables->level->models.count);
    for (uint32_t i = 0; i < tables->level->models.count; i++)
        add_model(&self, i);
    bsp_arena_free(self.scratch);
}
