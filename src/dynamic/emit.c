#include "dynamic/emit.h"

#include "common/base/sort.h"
#include "tree/faces.h"
#include "tree/output.h"

static void append_face(const bsp_merged *merged, bsp_level *level)
{
    bsp_arena *const arena = level->scene.arena;
    const bsp_polygon *const outline = merged->polygon;
    bsp_add_face(merged, level);
    BSP_LAST(level->faces).corners = (bsp_range){level->face_corners.count, outline->count};
    for (uint32_t i = 0; i < outline->count; i++) {
        BSP_PUSH(arena, level->face_corners, level->vertices.count);
        BSP_PUSH(arena, level->vertices,
                 (bsp_vertex){.at = bsp_scene_to_units(&level->scene, outline->corners[i].at),
                              .exact = bsp_polygon_triple(outline, i)});
    }
}

bsp_polygons bsp_append_faces(const bsp_job *job, const bsp_worker *worker, bsp_pieces pieces,
                              uint32_t first_mobile, bsp_level *level)
{
    const bsp_arena_mark mark = bsp_arena_here(worker->scratch);
    BSP_ARRAY(bsp_piece) copies = {0};
    BSP_ARRAY(bsp_keyed) order = {0};
    for (const bsp_piece *piece = pieces.first; piece; piece = piece->next) {
        const bool is_mobile = piece->surface != BSP_NONE && piece->surface >= first_mobile;
        const uint32_t owner =
            is_mobile ? job->scene->surfaces.items[piece->surface].object + 1 : 0;
        const uint32_t facing = bsp_plane_is_flipped(piece->polygon->plane);
        BSP_PUSH(worker->scratch, order, (bsp_keyed){facing << 31 | owner, copies.count});
        BSP_PUSH(worker->scratch, copies, *piece);
    }
    bsp_sort(worker->scratch, order.items, order.count);

    bsp_polygons outlines = {0};
    for (uint32_t i = 0; i < order.count;) {
        bsp_pieces alike = {0};
        for (const uint32_t key = order.items[i].key; i < order.count && order.items[i].key == key;)
            bsp_pieces_add(&alike, &copies.items[order.items[i++].item]);
        uint32_t count = 0;
        const bsp_merged *const faces = bsp_merge_pieces(job, worker, alike, &count);
        for (uint32_t j = 0; j < count; j++) {
            append_face(&faces[j], level);
            BSP_PUSH(worker->keep, outlines, faces[j].polygon);
        }
    }
    bsp_arena_rewind(worker->scratch, mark);
    return outlines;
}

typedef struct emitter {
    bsp_update_context *update;
    bsp_level *level;
    bsp_leaf static_leaf; /* The leaf that the nodes divide. */
    uint32_t first_mobile;
} emitter;

/* A node, with the faces from above it that look into its cell. */
typedef struct visit {
    bsp_dyn_node *node;
    bsp_face_parts face_parts;
} visit;

static bsp_polygons replace_faces(const emitter *self, bsp_dyn_node *node, bsp_pieces pieces)
{
    bsp_update_context *const update = self->update;
    bsp_dyn_node_drop_faces(update, node);
    const bsp_polygons outlines =
        bsp_append_faces(&update->job, &update->worker, pieces, self->first_mobile, self->level);
    node->faces = (bsp_range){self->level->faces.count - outlines.count, outlines.count};
    return outlines;
}

/* Every wall lies in the boundary of the cell, with nothing behind it. */
static void list_sector(const emitter *self, const visit *at, bsp_leaf *leaf)
{
    bsp_level *const level = self->level;
    bsp_pieces pieces = {0};
    for (uint32_t i = 0; i < at->face_parts.count; i++) {
        const bsp_face_part face_part = at->face_parts.items[i];
        bsp_pieces_add_like(self->update->worker.keep, &pieces,
                            &(bsp_piece){.surface = face_part.number, .roles = BSP_ROLE_FACE},
                            face_part.polygon);
    }
    replace_faces(self, at->node, pieces);
    for (uint32_t face = at->node->faces.first; face < bsp_range_end(at->node->faces); face++) {
        BSP_PUSH(level->scene.arena, level->leaf_faces, face);
        const bsp_plane_ref plane = level->faces.items[face].plane;
        uint32_t wall = leaf->walls.first;
        while (wall < level->walls.count && level->walls.items[wall].plane != plane)
            wall++;
        if (wall == level->walls.count)
            BSP_PUSH(level->scene.arena, level->walls,
                     (bsp_wall){.plane = plane, .behind = leaf->contents});
    }
}

static void emit_leaf(const emitter *self, const visit *at)
{
    bsp_level *const level = self->level;
    bsp_dyn_node *const node = at->node;
    bsp_leaf leaf = self->static_leaf;
    leaf.contents = node->contents;
    leaf.cluster = bsp_contents_is_open(node->static_contents) ? leaf.cluster : BSP_NONE;
    leaf.faces.first = level->leaf_faces.count;
    leaf.walls.first = level->walls.count;
    if (level->tree == BSP_TREE_SECTOR) {
        list_sector(self, at, &leaf);
    } else {
        const bsp_face_part *const face_parts = at->face_parts.items;
        for (uint32_t i = 0; i < at->face_parts.count; i++)
            if (i == 0 || face_parts[i].number != face_parts[i - 1].number)
                BSP_PUSH(level->scene.arena, level->leaf_faces, face_parts[i].number);
    }
    leaf.faces.count = level->leaf_faces.count - leaf.faces.first;
    leaf.walls.count = level->walls.count - leaf.walls.first;

    if (node->record == BSP_NONE) {
        node->record = level->leaves.count | BSP_LEAF_BIT;
        BSP_PUSH(level->scene.arena, level->leaves, leaf);
    }
    level->leaves.items[bsp_leaf_index(node->record)] = leaf;
}

/* Its children's records are not known yet. */
static void emit_node(const emitter *self, bsp_dyn_node *node)
{
    bsp_level *const level = self->level;
    if (node->record == BSP_NONE) {
        node->record = level->nodes.count;
        BSP_PUSH(level->scene.arena, level->nodes, (bsp_node){.plane = node->plane});
        BSP_PUSH(level->scene.arena, level->node_bounds, (bsp_node_bounds){0});
    }
    if (level->tree == BSP_TREE_SECTOR || !node->altered)
        return;

    const bsp_polygons outlines = replace_faces(self, node, node->pieces);
    const bsp_polygon **const kept =
        BSP_NEW(self->update->keep, const bsp_polygon *, outlines.count);
    bsp_node record = {.plane = node->plane, .first_face = node->faces.first};
    for (uint32_t i = 0; i < outlines.count; i++) {
        kept[i] = bsp_polygon_copy(self->update->keep, outlines.items[i]);
        record.face_counts[bsp_plane_is_flipped(kept[i]->plane)]++;
    }
    node->outlines = kept;
    level->nodes.items[node->record] = record;
}

static void split_to_children(const emitter *self, const bsp_dyn_node *node,
                              bsp_face_part face_part, visit halves[2])
{
    bsp_arena *const arena = self->update->worker.keep;
    const bsp_polygon *parts[2];
    if (bsp_polygon_split(arena, self->update->job.planes, face_part.polygon, node->plane, parts) ==
        BSP_SIDE_ON)
        parts[face_part.polygon->plane != node->plane] = face_part.polygon;
    for (uint32_t half = 0; half < 2; half++)
        if (parts[half] && halves[half].node->reached)
            BSP_PUSH(arena, halves[half].face_parts,
                     (bsp_face_part){parts[half], face_part.number});
}

static void divide_face_parts(const emitter *self, const visit *at, visit halves[2])
{
    const bsp_dyn_node *const node = at->node;
    for (uint32_t i = 0; i < at->face_parts.count; i++)
        split_to_children(self, node, at->face_parts.items[i], halves);
    for (uint32_t i = 0; i < node->faces.count; i++)
        split_to_children(self, node, (bsp_face_part){node->outlines[i], node->faces.first + i},
                          halves);
    if (self->level->tree == BSP_TREE_SECTOR)
        for (const bsp_piece *piece = node->pieces.first; piece; piece = piece->next)
            if (piece->roles & BSP_ROLE_FACE)
                split_to_children(self, node, (bsp_face_part){piece->polygon, piece->surface},
                                  halves);
}

void bsp_emit_subtree(bsp_update_context *update, const bsp_static_tree *static_tree,
                      bsp_host_leaf *host, bsp_level *level, bsp_rewritten *rewritten)
{
    bsp_arena *const arena = update->worker.keep;
    const emitter self = {update, level, static_tree->level->leaves.items[host->leaf],
                          static_tree->level->scene.surfaces.count};
    BSP_ARRAY(visit) visits = {0};
    BSP_PUSH(arena, visits,
             (visit){&host->root, bsp_host_leaf_face_parts(update, static_tree, host)});
    for (uint32_t i = 0; i < visits.count; i++) {
        const visit at = visits.items[i];
        if (!at.node->children) {
            emit_leaf(&self, &at);
            BSP_PUSH(arena, rewritten->leaves, bsp_leaf_index(at.node->record));
            continue;
        }
        emit_node(&self, at.node);
        visit halves[2] = {{.node = &at.node->children[0]}, {.node = &at.node->children[1]}};
        divide_face_parts(&self, &at, halves);
        for (uint32_t half = 0; half < 2; half++)
            if (halves[half].node->reached)
                BSP_PUSH(arena, visits, halves[half]);
    }

    while (visits.count > 0) {
        bsp_dyn_node *const node = BSP_POP(visits).node;
        node->reached = node->altered = false;
        if (!node->children)
            continue;
        for (uint32_t half = 0; half < 2; half++) {
            const bsp_child child = node->children[half].record;
            level->nodes.items[node->record].children[half] = child;
            level->node_bounds.items[node->record].children[half] = bsp_bounds_below(level, child);
        }
        BSP_PUSH(arena, rewritten->nodes, node->record);
    }
}
